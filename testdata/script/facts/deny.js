const fs = require("fs");
const event = JSON.parse(fs.readFileSync(0, "utf8"));
if (event.tool_input.command.includes("--force")) {
  console.log(JSON.stringify({ decision: "block", reason: "No forced pushes" }));
}

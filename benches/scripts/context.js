#!/usr/bin/env node
// Adds the notes that a prompt mentions to Claude's context.
const fs = require("fs");
const path = require("path");

const folder = path.join(process.env.CLAUDE_PROJECT_DIR || ".", "notes");

function notesFor(prompt) {
  if (!fs.existsSync(folder)) return [];
  const words = new Set(prompt.toLowerCase().split(/\W+/));
  return fs
    .readdirSync(folder)
    .filter((name) => name.endsWith(".md") && words.has(path.basename(name, ".md")))
    .map((name) => `## ${name}\n${fs.readFileSync(path.join(folder, name), "utf8").slice(0, 2000)}`);
}

let input = "";
process.stdin.on("data", (chunk) => (input += chunk));
process.stdin.on("end", () => {
  let event;
  try {
    event = JSON.parse(input);
  } catch (error) {
    console.error(`Unreadable event: ${error.message}`);
    process.exit(1);
  }
  const notes = notesFor(event.prompt ?? "");
  if (notes.length > 0) {
    const hookSpecificOutput = { hookEventName: "UserPromptSubmit", additionalContext: notes.join("\n\n") };
    console.log(JSON.stringify({ hookSpecificOutput }));
  }
});

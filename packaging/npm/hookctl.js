#!/usr/bin/env node
// Starts the binary of whichever optional dependency npm chose for this system.

const { spawn } = require("node:child_process");
const path = require("node:path");

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ["SIGTERM", "SIGHUP"];

/** @returns {string | undefined} */
function findBinary() {
  /** @type {{ name: string }} */
  const { name } = require(path.join(__dirname, "package.json"));
  // Windows on Arm runs the x64 binary.
  const file = process.platform === "win32" ? "win32-x64/hookctl.exe" : `${process.platform}-${process.arch}/hookctl`;
  try {
    return require.resolve(`${name}-${file}`);
  } catch {
    return undefined;
  }
}

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

const binary =
  findBinary() ??
  fail(
    `no hookctl binary is installed for ${process.platform} on ${process.arch}. ` +
      "Install again without --omit=optional; there are binaries for Linux, macOS and Windows on x64 and arm64",
  );
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
// The terminal sends Ctrl-C to hookctl too, which needs time to end its hooks.
process.on("SIGINT", () => {});
for (const signal of FORWARDED_SIGNALS) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot start ${binary}: ${error.message}`));
child.on("exit", (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  process.exitCode = status ?? 2;
});

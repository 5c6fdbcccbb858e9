// Runs the real command in a scratch folder.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { fixture } from "../support/corpus.js";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
export const scratch = mkdtempSync(join(tmpdir(), "tensorproto-cli-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const sample = (path) => fixture(`files/${path}`);

/** Writes a file in the scratch folder and gives its name. */
export function save(name, content) {
  writeFileSync(join(scratch, name), content);
  return name;
}

export function run(args, options = {}) {
  const settings = { cwd: scratch, maxBuffer: 1 << 28, ...options };
  const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...args], settings);
  return { status, bytes: stdout, out: String(stdout), err: String(stderr) };
}

/** Asserts success with nothing on standard error, and gives the output. */
export function succeed(...args) {
  const { status, out, err } = run(args);
  assert.deepEqual({ status, err }, { status: 0, err: "" });
  return out;
}

/** Asserts a failure of one line. */
export function assertFails(args, expectedStatus, pattern) {
  const { status, err } = run(args);
  assert.match(err, /^tensorproto: [^\n]+\n$/);
  assert.match(err, pattern);
  assert.equal(status, expectedStatus);
}

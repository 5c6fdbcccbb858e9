import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Runs a script of this folder, and gives the JSON file that it wrote. */
export function answerOf(script, args, answer, python = process.env.TENSORFLOW_PYTHON) {
  execFileSync(python, ["-B", join(import.meta.dirname, script), ...args], { stdio: "pipe" });
  return JSON.parse(readFileSync(answer, "utf8"));
}

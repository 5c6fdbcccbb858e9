// Installs the npm dependencies when they are missing or older than the lock file.
import { statSync } from "node:fs";
import { join } from "node:path";
import { root, setUp } from "./run.js";

/** @param {string[]} args */
export function npm(args) {
  setUp("npm", [...args, "--no-audit", "--no-fund", "--loglevel=error"], {
    shell: process.platform === "win32",
  });
}

/**
 * When a file of the project last changed, or 0 if it is missing.
 * @param {string} path
 */
export function modified(path) {
  return statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export function installDependencies() {
  if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
    npm(["ci", "--ignore-scripts", "--include=dev"]);
  }
}

/**
 * Runs the script of an installed package with this Node.
 * @param {string} script Relative to node_modules.
 * @param {string[]} args
 */
export function runInstalled(script, args) {
  setUp(process.execPath, [join(root, "node_modules", script), ...args]);
}

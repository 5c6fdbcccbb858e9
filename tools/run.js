// Process helpers shared by the project's scripts.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/**
 * Ends the script with a message and no stack trace.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a command in the project's root and ends the script if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (status !== 0)
    fail(`${[command, ...args].join(" ").slice(0, 200)} failed. ${error?.message ?? ""}`);
}

/**
 * Runs a set-up step. Its output goes to standard error, so that the main job's can be piped.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function setUp(command, args, options = {}) {
  run(command, args, { stdio: ["ignore", 2, 2], ...options });
}

/**
 * What a command prints, or "" if it cannot run.
 * @param {string} command
 * @param {string[]} args
 */
export function output(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout : "";
}

/**
 * The full path of a program on PATH.
 * @param {string} name
 * @param {string} [searchPath]
 */
export function which(name, searchPath = process.env.PATH ?? "") {
  const folders = searchPath.split(delimiter);
  return folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/**
 * The files at any depth in a folder of the project, as sorted paths from that folder.
 * @param {string} folder
 * @param {string} ending
 */
export function filesUnder(folder, ending) {
  const paths = readdirSync(join(root, folder), { recursive: true, encoding: "utf8" });
  return paths
    .filter((path) => path.endsWith(ending))
    .map((path) => path.replaceAll(sep, "/"))
    .sort();
}

/**
 * The project's files, committed or new, that match git pathspecs.
 * @param {...string} patterns
 */
export function projectFiles(...patterns) {
  const listed = output("git", ["ls-files", "-co", "--exclude-standard", "--", ...patterns]);
  return listed.split("\n").filter((path) => path && existsSync(join(root, path)));
}

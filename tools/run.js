// Process helpers shared by the project's scripts.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join, posix, relative, resolve, sep } from "node:path";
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

/** What .gitignore names, and git's own folder. */
const NOT_THE_PROJECTS = /^(\.git|node_modules|dist|build|__pycache__|.*\.tgz)$/;

/** @param {string} folder @returns {string[]} */
function walk(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !NOT_THE_PROJECTS.test(name))
    .flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      return entry.isDirectory() ? walk(path) : [path];
    });
}

/**
 * The project's files: all of them, or those that match a pattern. That is a file or a folder, in
 * which `*` stands for any characters. It needs no git, so that an unpacked archive can be tested.
 * @param {...string} patterns
 */
export function projectFiles(...patterns) {
  const expressions = patterns.map((pattern) => {
    const path = relative(root, resolve(root, pattern)).replaceAll(sep, "/");
    const escaped = path.replace(/[^\w/*-]/g, "\\$&").replaceAll("*", ".*");
    return new RegExp(`^${escaped}(/|$)`);
  });
  const matches = (/** @type {string} */ path) => expressions.some((each) => each.test(path));
  return walk("")
    .filter((path) => patterns.length === 0 || matches(path))
    .sort();
}

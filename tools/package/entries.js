import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "../run.js";

/** @type {{ exports: Record<string, { import?: { default: string } }>, dependencies: object, devDependencies: Record<string, string> }} */
export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const entries = Object.entries(manifest.exports).flatMap(([path, entry]) =>
  entry.import ? [{ path, file: entry.import.default }] : [],
);

/** Each entry point as it is imported. */
export const ENTRY_NAMES = entries.map(({ path }) => posix.join("tensorproto", path));

/** The file of each, from dist/. */
export const ENTRY_FILES = entries.map(({ file }) => posix.relative("dist", file));

/**
 * Whether a path from dist/ is the library's, rather than the command's, the inspector's or a copy.
 * @param {string} path
 */
export const isLibrary = (path) => !/^(cjs|cli|web|workerd)\//.test(path);

/**
 * The run-time libraries that a build leaves to be imported: all but those named.
 * @param {string[]} bundled
 */
export const dependenciesBut = (bundled) =>
  Object.keys(manifest.dependencies).filter((name) => !bundled.includes(name));

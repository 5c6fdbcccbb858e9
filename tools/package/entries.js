import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { filesUnder, root } from "../run.js";

/** @type {{ exports: Record<string, { import?: { default: string } }>, dependencies: object, devDependencies: object }} */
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

const sources = filesUnder("js", ".ts").map((path) => readFileSync(join(root, "js", path), "utf8"));

/** The packages that the source imports, and that the build puts into dist/. */
export const BUNDLED = Object.keys(manifest.devDependencies).filter((name) => {
  const imported = RegExp(`^(?:(?:im|ex)port (?!type )[^;]*from |.*await import\\()"${name}"`, "m");
  return sources.some((text) => imported.test(text));
});

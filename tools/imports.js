// Finds which of the project's files a source file imports or includes.
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "./run.js";

const INCLUDE = /^#include "(.*)"/gm;
const RELATIVE_IMPORT = /\b(?:from|import)[\s(]*"(\.[^"]*)"/g;

/**
 * @param {string} path From the project's root, as are the results.
 * @returns {string[]}
 */
export function importsOf(path) {
  const text = readFileSync(join(root, path), "utf8");
  const isCpp = /\.(cc|h|def)$/.test(path);
  return [...text.matchAll(isCpp ? INCLUDE : RELATIVE_IMPORT)].flatMap(([, name = ""]) => {
    const beside = posix.join(posix.dirname(path), name);
    const candidates = isCpp
      ? [beside, `src/${name}`]
      : [beside, beside.replace(/js$/, "ts"), beside.replace(/js$/, "tsx")];
    return candidates.find((each) => existsSync(join(root, each))) ?? [];
  });
}

/**
 * A file, and all that it imports at any remove.
 * @param {string} path
 */
export function withImports(path) {
  const found = new Set([path]);
  for (const each of found) {
    for (const imported of importsOf(each)) found.add(imported);
  }
  return [...found];
}

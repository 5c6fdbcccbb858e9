// Writes files that are derived from others.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "./run.js";

/**
 * Marks a file as generated, and leaves it untouched if it has not changed.
 * @param {string} path
 * @param {string} source
 * @param {string} body
 */
export function writeGenerated(path, source, body) {
  const file = join(root, path);
  const text = `// @generated from ${source} by \`npm run build\`. Do not edit.\n${body}`;
  mkdirSync(dirname(file), { recursive: true });
  if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileSync(file, text);
}

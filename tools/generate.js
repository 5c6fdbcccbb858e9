// Writes the TypeScript that is derived from the C++ tables.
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

/**
 * The arguments of each macro call in a .def file.
 * @param {string} path
 */
function rows(path) {
  const text = readFileSync(join(root, path), "utf8");
  return [...text.matchAll(/^TP_\w+\((.*)\)$/gm)].map(([, row = ""]) => row.split(", "));
}

export function generateTables() {
  const dtypes = rows("src/tensor/dtypes.def").map(
    ([, name, kindConstant = "", array = ""], index) => {
      const kind = kindConstant.replace(/^k(.)/, (_, first) => String(first).toLowerCase());
      const arrayName = ["string", "resource", "variant"].includes(kind)
        ? "null"
        : `"${array.slice(1).replace(/^(Int|Uint)64/, "Big$&")}Array"`;
      return `  ${name}: { number: ${index + 1}, kind: "${kind}", array: ${arrayName} },\n`;
    },
  );
  const codes = rows("src/base/error_codes.def").map(([, name]) => `\n  | ${name}`);
  writeGenerated(
    "js/generated/tables.ts",
    "src/**/*.def",
    `export const DTYPES = {\n${dtypes.join("")}} as const;\n\nexport type ErrorCode =${codes.join("")};\n`,
  );
}

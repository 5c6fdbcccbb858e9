// Turns the .def files into js/generated/tables.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeGenerated } from "../generate.js";
import { root } from "../run.js";
import { camelCase } from "./names.js";

/**
 * The arguments of each macro call in a .def file.
 * @param {string} path
 */
function rows(path) {
  const text = readFileSync(join(root, path), "utf8");
  return [...text.matchAll(/^TP_\w+\((.*)\)$/gm)].map(([, row = ""]) => row.split(", "));
}

/** @param {string[]} columns @param {number} index */
function dtypeRow(
  [, name, kind = "", array = "", field = "", bits, isQuantized, numpyKind = ""],
  index,
) {
  const arrayName = `${array.slice(1).replace(/^(Int|Uint)64/, "Big$&")}Array`;
  const traits = [
    `number: ${index + 1}`,
    `kind: "${camelCase(kind)}"`,
    `array: ${bits === "0" ? null : `"${arrayName}"`}`,
    `field: "${camelCase(field)}"`,
    `bits: ${bits}`,
    `isQuantized: ${isQuantized}`,
    `numpyKind: ${numpyKind === "0" ? null : numpyKind.replaceAll("'", '"')}`,
  ];
  return `  ${name}: { ${traits.join(", ")} },\n`;
}

export function generateTables() {
  const dtypes = rows("src/core/tensor/dtypes.def").map(dtypeRow);
  const codes = rows("src/core/base/error_codes.def").map(([, name]) => `\n  | ${name}`);
  writeGenerated(
    "js/generated/tables.ts",
    "src/**/*.def",
    `export const DTYPES = {\n${dtypes.join("")}} as const;\n\n/** What went wrong. docs/errors.md explains each code. */\nexport type ErrorCode =${codes.join("")};\n`,
  );
}

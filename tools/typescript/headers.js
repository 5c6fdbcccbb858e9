// Turns the declarations of src/PATH.h that follow a line "// @typescript" into js/generated/PATH.ts.
// docs/development.md lists the forms. Anything else after that line fails the build.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeGenerated } from "../generate.js";
import { fail, filesUnder, root } from "../run.js";
import { camelCase, upperCase, wordsOf } from "./names.js";

/** The mark's options, and the block or the run of constants after it. */
const MARKED = /^\/\/ @typescript(.*)\n((?:enum|struct) [^]*?\};$|(?:inline .+\n)+|.*)/gm;

/**
 * `enum class Source { kSimpleValue }` gives the names in order, and their union type.
 * @param {string} code @param {string[]} options
 */
function enumeration(code, [listName, style = "snake_case"]) {
  const [, name, body = ""] = /^enum class (\w+)[^{]*\{([^]*)\};$/.exec(code) ?? [];
  const separator = { snake_case: "_", "kebab-case": "-" }[style];
  if (!name || !listName || !separator) return undefined;
  const members = [];
  for (const line of body.split("\n")) {
    const [listed = "", comment = ""] = line.split("//");
    if (listed.includes("=")) return undefined;
    const spelled = /^ ("[^"]*")/.exec(comment)?.[1];
    for (const member of listed.match(/\w+/g) ?? []) {
      members.push(`  ${spelled ?? `"${wordsOf(member).join(separator)}"`},\n`);
    }
  }
  return (
    `export const ${listName} = [\n${members.join("")}] as const;\n` +
    `export type ${name} = (typeof ${listName})[number];\n`
  );
}

/**
 * A struct of members of one type gives the place of each, and their number.
 * @param {string} code
 */
function row(code) {
  const name = /^struct (\w+) \{/.exec(code)?.[1];
  const members = [...code.matchAll(/^ {2}(?!static|using)([\w:]+) (\w+)(?: = [^;]+)?;/gm)];
  const types = new Set(members.map(([, type]) => (type === "Handle" ? "int32_t" : type)));
  if (!name || types.size !== 1) return undefined;
  const places = members.map(([, , member = ""], place) => `  ${camelCase(member)}: ${place},\n`);
  return (
    `export const ${upperCase(name)} = {\n${places.join("")}} as const;\n` +
    `export const ${upperCase(name)}_LENGTH = ${members.length};\n`
  );
}

/**
 * Constants whose values are decimal numbers, up to the first line that is something else.
 * @param {string} code
 */
function constants(code) {
  const found = [...code.matchAll(/inline constexpr \w+ (k\w+) = (-?[\d']+);.*\n/gy)];
  const lines = found.map(
    ([, name = "", value = ""]) =>
      `export const ${upperCase(name)} = ${value.replaceAll("'", "_")};\n`,
  );
  return lines.length > 0 ? lines.join("") : undefined;
}

export function generateFromHeaders() {
  const written = ["tables.ts"];
  for (const path of filesUnder("src", ".h")) {
    const text = readFileSync(join(root, "src", path), "utf8");
    const parts = [...text.matchAll(MARKED)].map(([marked, options = "", code = ""]) => {
      const converted =
        enumeration(code, options.trim().split(" ")) ?? row(code) ?? constants(code);
      return converted ?? fail(`src/${path}: this has no TypeScript form:\n${marked}`);
    });
    if (parts.length === 0) continue;
    const target = path.replaceAll("_", "-").replace(/h$/, "ts");
    const body = parts.join("\n");
    writeGenerated(`js/generated/${target}`, `src/${path}`, body);
    written.push(target);
  }
  for (const path of filesUnder("js/generated", ".ts")) {
    if (!written.includes(path) && !path.endsWith(".d.ts"))
      rmSync(join(root, "js/generated", path));
  }
}

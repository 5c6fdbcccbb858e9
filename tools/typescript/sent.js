// The TypeScript that sends a struct to C++. src/bindings/bridge/arguments.h describes such structs.
import { posix } from "node:path";
import { fail } from "../run.js";
import { camelCase, upperCase } from "./names.js";

/**
 * The typed array for a HostList of each of these.
 * @type {Record<string, string | undefined>}
 */
const ARRAYS = {
  char: "Uint8Array",
  uint8_t: "Uint8Array",
  int32_t: "Int32Array",
  uint32_t: "Uint32Array",
  double: "Float64Array",
  ShortRange: "Uint32Array",
};

/**
 * A member's declaration, and the statement that writes it.
 * @param {string} type @param {string} name
 */
function member(type, name) {
  const value = `value.${name}`;
  if (type === "double") return [`${name}: number`, `out.number(${value})`];
  if (type === "HostArray") return [`${name}?: NumericArray`, `out.array(${value})`];
  const item = /^HostList<(\w+)>$/.exec(type)?.[1] ?? fail(`${type} cannot be sent.`);
  if (ARRAYS[item]) return [`${name}?: ${ARRAYS[item]}`, `out.array(${value})`];
  const itemType = item === "HostArray" ? "NumericArray" : item;
  return [`${name}?: readonly ${itemType}[]`, `out.list(${upperCase(item)}, ${value})`];
}

/**
 * `struct SentRows` gives the interface `SentRows` and its layout, `SENT_ROWS`.
 * @param {string} code
 */
export function sentStruct(code) {
  const name = /^struct (Sent\w+) \{/.exec(code)?.[1];
  if (!name) return undefined;
  const lines = code.replace(/ *\/\/.*/g, "").split("\n");
  const members = lines
    .slice(1, -1)
    .filter(Boolean)
    .map((line) => {
      const [, type = "", each = ""] =
        /^ {2}(\S+) (\w+);$/.exec(line) ?? fail(`${name} has a line that is no member: ${line}`);
      return member(type, camelCase(each));
    });
  return (
    `export interface ${name} {\n${members.map(([declared]) => `  ${declared};\n`).join("")}}\n` +
    `export const ${upperCase(name)} = /* @__PURE__ */ new Layout<${name}>((out, value) => {\n` +
    `${members.map(([, written]) => `  ${written};\n`).join("")}});\n`
  );
}

/**
 * What a generated file must import for the layouts in it.
 * @param {string} path Under js/generated. @param {string} body
 */
export function importsOfSent(path, body) {
  const js = posix.relative(posix.dirname(`generated/${path}`), ".");
  const uses = { HOST_ARRAY: "HOST_ARRAY", Layout: "new Layout<" };
  const values = Object.entries(uses).flatMap(([name, use]) => (body.includes(use) ? [name] : []));
  const lines = [
    values.length > 0 && `import { ${values.join(", ")} } from "${js}/records/arguments.js";\n`,
    body.includes("NumericArray") && `import type { NumericArray } from "${js}/base/types.js";\n`,
  ];
  return lines.filter(Boolean).join("");
}

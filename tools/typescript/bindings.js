// Declares a module's functions from their C++ definitions. embind's own --emit-tsd would need each
// parameter's name written a second time, and would put those names and the types in the module.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fail, root } from "../run.js";
import { camelCase } from "./names.js";

/** @type {Record<string, string | undefined>} */
const TYPES = {
  void: "void",
  bool: "boolean",
  int: "number",
  int32_t: "number",
  uint32_t: "number",
  size_t: "number",
  double: "number",
  Handle: "Handle",
};

/** js/wasm/instance.ts passes on no more than this. */
const MAX_PARAMETERS = 8;

const MARKED_BLOCK = /^\/\/ @typescript\nEMSCRIPTEN_BINDINGS\(\w+\) \{([^]*?)\}$/gm;
const BOUND = /function\(\s*"(\w+)",\s*&?([^)]*)\)/g;
const IMPORT = /^\/\/ @import \{(.*)\} from "js\/(.*)\.ts"$/gm;
/** A plain type, or Js<"..."> with a text that may be in several pieces. */
const TYPE = String.raw`Js<(?:\s*"[^"]*")+>|\w+`;

class Source {
  /** @param {string} path From the project's root. */
  constructor(path) {
    this.path = path;
    this.text = readFileSync(join(root, path), "utf8");
    /** @type {Map<string, string>} Each imported name, as a type that needs no import statement. */
    this.imports = new Map();
    for (const [, names = "", from = ""] of this.text.matchAll(IMPORT)) {
      const specifier = posix.join("..", `${from}.js`);
      for (const name of names.match(/\w+/g) ?? [])
        this.imports.set(name, `import("${specifier}").${name}`);
    }
  }

  /** @param {string} type */
  typeOf(type) {
    if (!type.startsWith("Js<")) {
      return (
        TYPES[type] ??
        fail(`${this.path}: ${type} has no TypeScript form. For a JsValue, use Js<"...">.`)
      );
    }
    const text = [...type.matchAll(/"([^"]*)"/g)].map(([, piece]) => piece).join("");
    return text.replace(/\w+/g, (word) => this.imports.get(word) ?? word);
  }

  /** @param {string} name In JavaScript. @param {string} definedAs In C++. */
  declare(name, definedAs) {
    const definition = new RegExp(
      String.raw`^(${TYPE})\s+${definedAs}\(((?:"[^"]*"|[^)"])*)\) \{`,
      "m",
    );
    const [, result, list = ""] = (/^\w+$/.test(definedAs) && definition.exec(this.text)) || [];
    if (!result) fail(`${this.path}: "${name}" must be a function that this file defines.`);
    const parameter = new RegExp(String.raw`\s*(?:const )?(${TYPE})&?\s+(\w+)(?:,|$)`, "gy");
    const found = [...list.matchAll(parameter)];
    if (found.map(([text]) => text).join("") !== list) {
      fail(`${this.path}: each parameter of ${definedAs} must have a plain type and a name.`);
    }
    if (found.length > MAX_PARAMETERS)
      fail(`${this.path}: ${definedAs} has more than ${MAX_PARAMETERS} parameters.`);
    const parameters = found.map(
      ([, type = "", each = ""]) => `${camelCase(each)}: ${this.typeOf(type)}`,
    );
    return `  ${name}(${parameters.join(", ")}): ${this.typeOf(result)};\n`;
  }

  declarations() {
    const blocks = [...this.text.matchAll(MARKED_BLOCK)].map(([, block = ""]) => block);
    const bound = blocks.flatMap((block) => [...block.matchAll(BOUND)]);
    return bound.map(([, name = "", definedAs = ""]) => this.declare(name, definedAs));
  }
}

/**
 * The declaration file of a module.
 * @param {string[]} sources Its own C++ files, from the project's root.
 */
export function declareModule(sources) {
  const functions = sources.toSorted().flatMap((path) => new Source(path).declarations());
  return (
    'import type { Handle } from "../wasm/host.js";\n' +
    'import type { Compile } from "../wasm/instance.js";\n\n' +
    `export interface Bindings {\n${functions.join("")}}\n\n` +
    "declare const compile: Compile<Bindings>;\nexport default compile;\n"
  );
}

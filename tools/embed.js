// Puts a module's WebAssembly inside its JavaScript, in the form that js/wasm/embedded.ts reads.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, root } from "./run.js";

const EMBEDDED = /^import \{ embedded \}.*\nconst compile = .*?embedded\((.*)\);$/m;

const CODE_SECTION = 10;

/** @typedef {typeof import("../js/wasm/embedded.js")} Reader */

/**
 * The package's own reader, which says how the text is laid out.
 * @param {typeof import("esbuild")} esbuild
 * @returns {Promise<Reader>}
 */
export async function loadReader(esbuild) {
  const source = readFileSync(join(root, "js/wasm/embedded.ts"), "utf8");
  const { code } = await esbuild.transform(source, { loader: "ts" });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

/**
 * Each section is its number, its size as a varint, and then its content.
 * @param {Uint8Array} wasm
 * @returns {[number, number]}
 */
function findCode(wasm) {
  for (let at = 8; at < wasm.length;) {
    const section = wasm[at++];
    let size = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7)
      size |= ((byte = wasm[at++] ?? 0) & 0x7f) << shift;
    if (section === CODE_SECTION) return [at, at + size];
    at += size;
  }
  return fail("A module has no code.");
}

/** @param {Uint8Array} wasm @param {Reader} reader */
function pack(wasm, { eachByte, FIRST_DIGIT, RADIX }) {
  const tally = Array.from({ length: 256 }, (_, byte) => ({ byte, count: 0 }));
  for (const byte of wasm) /** @type {{ count: number }} */ (tally[byte]).count++;
  const order = tally.sort((a, b) => b.count - a.count).map(({ byte }) => byte);
  const digit = (/** @type {number} */ value) => String.fromCharCode(FIRST_DIGIT + value);
  const spell = (/** @type {number} */ rank) =>
    (rank < RADIX ? "" : digit(RADIX + Math.floor(rank / RADIX) - 1)) + digit(rank % RADIX);
  const spellings = new Map(order.map((byte, rank) => [byte, spell(rank)]));

  const code = findCode(wasm);
  /** @type {string[]} */
  const runs = [];
  eachByte(wasm.length, code, (at, run) => {
    const byte = wasm[at] ?? 0;
    runs[run] = (runs[run] ?? "") + spellings.get(byte);
    return byte;
  });
  const starts = runs.map((_, run) => runs.slice(0, run).join("").length);
  const text = runs.join("");
  return { size: wasm.length, code, order: Buffer.from(order).toString("hex"), starts, text };
}

/**
 * The text of a module whose default export compiles the WebAssembly.
 * @param {Uint8Array} wasm
 * @param {Reader} reader
 */
export function embed(wasm, reader) {
  return [
    'import { embedded } from "../wasm/embedded.js";',
    `const compile = /* @__PURE__ */ embedded(${JSON.stringify(pack(wasm, reader))});`,
    "export default compile;\n",
  ].join("\n");
}

/**
 * Makes a module take its WebAssembly from a file. It gives undefined for any other text.
 * @param {string} text From `embed`.
 * @param {string} loader Code that defines `compile`, a function that gives the compiled module.
 */
export function unembed(text, loader) {
  return EMBEDDED.test(text) ? text.replace(EMBEDDED, () => loader) : undefined;
}

/**
 * The WebAssembly that a module carries.
 * @param {string} text From `embed`.
 * @param {Reader} reader
 */
export function wasmIn(text, { unpack }) {
  return unpack(JSON.parse(EMBEDDED.exec(text)?.[1] ?? ""));
}

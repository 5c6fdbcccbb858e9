// Puts a module's WebAssembly inside its JavaScript, in the form that js/wasm/embedded.ts reads.

const FIRST_DIGIT = 35;
const RADIX = 86;
const EMBEDDED = /^import \{ embedded \}.*\nconst compile = .*?embedded\((.*)\);$/m;

/** @param {number} rank */
function spell(rank) {
  const digit = String.fromCharCode(FIRST_DIGIT + (rank % RADIX));
  if (rank < RADIX) return digit;
  return String.fromCharCode(FIRST_DIGIT + RADIX + Math.floor(rank / RADIX) - 1) + digit;
}

/** @param {Uint8Array} wasm */
function pack(wasm) {
  const tally = Array.from({ length: 256 }, (_, byte) => ({ byte, count: 0 }));
  for (const byte of wasm) /** @type {{ count: number }} */ (tally[byte]).count++;
  const order = tally.sort((a, b) => b.count - a.count).map(({ byte }) => byte);
  const spellings = new Map(order.map((byte, rank) => [byte, spell(rank)]));
  return [
    Buffer.from(order).toString("hex"),
    Array.from(wasm, (byte) => spellings.get(byte)).join(""),
  ];
}

/**
 * The text of a module whose default export compiles the WebAssembly.
 * @param {Uint8Array} wasm
 */
export function embed(wasm) {
  return [
    'import { embedded } from "../wasm/embedded.js";',
    `const compile = /* @__PURE__ */ embedded(${JSON.stringify(pack(wasm)).slice(1, -1)});`,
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
 * The arguments with which `unpack` gives a module's WebAssembly.
 * @param {string} text From `embed`.
 * @returns {[string, string]}
 */
export function packedIn(text) {
  return JSON.parse(`[${EMBEDDED.exec(text)?.[1]}]`);
}

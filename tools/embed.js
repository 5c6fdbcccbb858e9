// Puts a module's WebAssembly inside its JavaScript, in the form that js/runtime/embedded.ts reads.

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
 * The text of a module whose default export makes an instance.
 * @param {string} glue From Emscripten.
 * @param {Uint8Array} wasm
 */
export function embed(glue, wasm) {
  return [
    'import { embedded } from "../runtime/embedded.js";',
    `const compile = /* @__PURE__ */ embedded(${JSON.stringify(pack(wasm)).slice(1, -1)});`,
    glue.replace("export default Module;", "").trim(),
    "export default (settings) => Module({ ...settings, compiled: compile() });\n",
  ].join("\n");
}

/**
 * Makes a module import its WebAssembly from a file beside it, for hosts that compile none at run
 * time. Gives the new text, and the arguments with which `unpack` makes that file.
 * @param {string} text From `embed`.
 * @param {string} fileName
 */
export function unembed(text, fileName) {
  const [lines, packed] = EMBEDDED.exec(text) ?? [];
  if (!lines) return undefined;
  const imported = `import compiled from "./${fileName}";\nconst compile = () => compiled;`;
  return {
    text: text.replace(EMBEDDED, imported),
    packed: /** @type {[string, string]} */ (JSON.parse(`[${packed}]`)),
  };
}

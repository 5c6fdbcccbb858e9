// Turns UTF-8 into text, and back. Messages repeat their names, and one call to the decoder or the
// encoder takes longer than all the rest of a small message, so the last short texts are remembered.

const MAX_REMEMBERED = 256;
const SLOTS = 1024;
/** Engines make an array of up to this many bytes cheaply. */
const MAX_CHEAP_BYTES = 64;

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const recent = /* @__PURE__ */ new Array<string>(SLOTS).fill("");
const encoder = /* @__PURE__ */ new TextEncoder();
const encoded = /* @__PURE__ */ new Map<string, Uint8Array>();

/** The module's own memory is never shared, so a long text need not be copied out of it first. */
export function heapText(heap: Uint8Array, offset: number, size: number): string {
  if (size <= MAX_REMEMBERED) return nameAt(heap, offset, size);
  return utf8.decode(heap.subarray(offset, offset + size));
}

export function nameAt(bytes: Uint8Array, offset: number, size: number): string {
  let hash = 0;
  for (let i = 0; i < size; i++) hash = (Math.imul(hash, 31) + (bytes[offset + i] as number)) | 0;
  const slot = hash & (SLOTS - 1);
  const known = recent[slot] as string;
  let isSame = known.length === size;
  for (let i = 0; isSame && i < size; i++) isSame = known.charCodeAt(i) === bytes[offset + i];
  if (isSame) return known;
  // This is a copy, as a browser's decoder refuses shared memory.
  const text = utf8.decode(new Uint8Array(bytes.subarray(offset, offset + size)));
  // Only in ASCII is each byte its character.
  if (text.length === size && size <= MAX_REMEMBERED) recent[slot] = text;
  return text;
}

/** Gives the number of bytes that it wrote, or a larger room if that one may be too small. */
export function writeText(text: string, heap: Uint8Array, to: number, room: number): number {
  // One UTF-16 unit takes at most three bytes.
  if (3 * text.length > room) return 3 * text.length;
  const known = text.length <= MAX_CHEAP_BYTES ? encoded.get(text) : undefined;
  if (known) {
    heap.set(known, to);
    return known.length;
  }
  const { written } = encoder.encodeInto(text, heap.subarray(to, to + room));
  if (encoded.size === SLOTS) encoded.clear();
  if (written <= MAX_CHEAP_BYTES) encoded.set(text, heap.slice(to, to + written));
  return written;
}

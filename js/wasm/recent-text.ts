// Turns UTF-8 into text. Messages repeat their names, and one call to the decoder takes longer than
// reading all the rest of a small message, so the short texts that were seen last are remembered.

const MAX_REMEMBERED = 256;

const utf8 = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const recent = /* @__PURE__ */ new Array<string>(1024).fill("");

/** The module's own memory is never shared, so a long text need not be copied out of it first. */
export function heapText(heap: Uint8Array, offset: number, size: number): string {
  if (size <= MAX_REMEMBERED) return nameAt(heap, offset, size);
  return utf8.decode(heap.subarray(offset, offset + size));
}

export function nameAt(bytes: Uint8Array, offset: number, size: number): string {
  let hash = 0;
  for (let i = 0; i < size; i++) hash = (Math.imul(hash, 31) + (bytes[offset + i] as number)) | 0;
  const slot = hash & (recent.length - 1);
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

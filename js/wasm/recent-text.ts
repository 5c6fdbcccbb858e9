// Turns UTF-8 into text, and back. Messages repeat their names, and one call to the decoder or the
// encoder takes longer than all the rest of a small message, so the last short texts are remembered.

/** Engines make an array of up to this many bytes cheaply. */
const MAX_REMEMBERED = 64;
const SLOTS = 4096;

const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = /* @__PURE__ */ new TextEncoder();
const decoded = /* @__PURE__ */ new Array<{ bytes: Uint8Array; text: string } | undefined>(SLOTS);
const encoded = /* @__PURE__ */ new Map<string, Uint8Array>();

/** The module's own memory is never shared, so a long text need not be copied out of it first. */
export function heapText(heap: Uint8Array, offset: number, size: number): string {
  if (size <= MAX_REMEMBERED) return nameAt(heap, offset, size);
  return decoder.decode(heap.subarray(offset, offset + size));
}

export function nameAt(bytes: Uint8Array, offset: number, size: number): string {
  let hash = 0;
  for (let at = offset, end = offset + size; at < end; at++)
    hash = ((hash << 5) - hash + (bytes[at] as number)) | 0;
  const known = decoded[hash & (SLOTS - 1)];
  if (known?.bytes.length === size) {
    let differs = 0;
    for (let i = 0, kept = known.bytes; i < size; i++)
      differs |= (kept[i] as number) ^ (bytes[offset + i] as number);
    if (differs === 0) return known.text;
  }
  // This is a copy, as a browser's decoder refuses shared memory.
  const copy = new Uint8Array(bytes.subarray(offset, offset + size));
  const text = decoder.decode(copy);
  if (size <= MAX_REMEMBERED) decoded[hash & (SLOTS - 1)] = { bytes: copy, text };
  return text;
}

/** Gives the number of bytes that it wrote, or a larger room if that one may be too small. */
export function writeText(text: string, heap: Uint8Array, to: number, room: number): number {
  // One UTF-16 unit takes at most three bytes.
  if (3 * text.length > room) return 3 * text.length;
  const known = text.length <= MAX_REMEMBERED ? encoded.get(text) : undefined;
  if (known) {
    heap.set(known, to);
    return known.length;
  }
  const { written } = encoder.encodeInto(text, heap.subarray(to, to + room));
  if (encoded.size === SLOTS) encoded.clear();
  if (written <= MAX_REMEMBERED) encoded.set(text, heap.slice(to, to + written));
  return written;
}

// Copies a few bytes in half the time of `TypedArray.set`, whose call costs more than the copying.

export const MAX_SHORT_COPY = 16;

function copyWord(from: Uint8Array, at: number, to: DataView, start: number): void {
  const low = (from[at] as number) | ((from[at + 1] as number) << 8);
  const high = (from[at + 2] as number) | ((from[at + 3] as number) << 8);
  to.setInt32(start + at, low | (high << 16), true);
}

/** The pieces overlap, as in a C library's memcpy, so that no loop depends on the size. */
export function copyShort(from: Uint8Array, size: number, to: DataView, start: number): void {
  if (size >= 4) {
    copyWord(from, 0, to, start);
    copyWord(from, size - 4, to, start);
    if (size <= 8) return;
    copyWord(from, 4, to, start);
    copyWord(from, size - 8, to, start);
  } else if (size > 0) {
    to.setUint8(start, from[0] as number);
    to.setUint8(start + (size >> 1), from[size >> 1] as number);
    to.setUint8(start + size - 1, from[size - 1] as number);
  }
}

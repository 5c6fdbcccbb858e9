// Reads the text in which a module carries its WebAssembly. Base64 would cut across the bytes, which
// hides their repeats from gzip and adds 30% to a download. Here a byte is always the same one or two
// characters: the commonest bytes take one, and the others one more before it.

/** The digits are the characters from "#" on. The two after them add one or two times RADIX. */
const FIRST_DIGIT = 35;
const RADIX = 86;

/** `order` has each byte's value as two hexadecimal digits, the commonest first. */
export function unpack(order: string, text: string): Uint8Array<ArrayBuffer> {
  const byRank = new Uint8Array(256).map((_, rank) =>
    parseInt(order.slice(2 * rank, 2 * rank + 2), 16),
  );
  const bytes = new Uint8Array(text.length);
  let size = 0;
  for (let at = 0; at < text.length; at++) {
    let rank = text.charCodeAt(at) - FIRST_DIGIT;
    if (rank >= RADIX) rank = (rank - RADIX + 1) * RADIX + text.charCodeAt(++at) - FIRST_DIGIT;
    bytes[size++] = byRank[rank] as number;
  }
  return bytes.subarray(0, size);
}

/** A function that compiles the module on its first call. */
export function embedded(order: string, text: string): () => WebAssembly.Module {
  let compiled: WebAssembly.Module | undefined;
  return () => (compiled ??= new WebAssembly.Module(unpack(order, text)));
}

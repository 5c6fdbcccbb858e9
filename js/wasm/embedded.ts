// Reads the text in which a module carries its WebAssembly. tools/embed.js writes it so that gzip and
// Brotli find as many repeats as they can:
//
// - The numbers of locals, the constants and the offsets each lie in a run of their own, apart from
//   the opcodes, whose patterns they would break up. That saves 7% of a download.
// - A byte is always the same one or two characters: the commonest bytes take one, and the others one
//   more before it. Base64 would cut across the bytes, and add 30%.

/** The digits are the characters from "#" on. The two after them add one or two times RADIX. */
export const FIRST_DIGIT = 35;
export const RADIX = 86;

export interface Packed {
  size: number;
  /** Each byte's value as two hexadecimal digits, the commonest first. */
  order: string;
  /** Where in the module its code starts and ends. */
  code: [number, number];
  /** Where in `text` each run starts. */
  starts: number[];
  text: string;
}

const [MAIN, LOCALS, CONSTANTS, OFFSETS] = [1, 2, 3, 4];

/** The runs that take an opcode's operands, as the digits of an octal number, the first lowest. */
function operandsOf(opcode: number): number {
  if (opcode >= 0x20 && opcode <= 0x22) return LOCALS;
  // A load or a store has an alignment and an offset.
  if (opcode >= 0x28 && opcode <= 0x3e) return MAIN + 8 * OFFSETS;
  if (opcode === 0x41) return CONSTANTS;
  return opcode === 0x10 || opcode === 0x42 ? MAIN : 0;
}

/**
 * Goes through a module's bytes. `move` gets the place and the run of each, and gives its value. The
 * operands of other opcodes pass for opcodes, which does no harm, as writer and reader agree.
 */
export function eachByte(
  size: number,
  [start, end]: Packed["code"],
  move: (at: number, run: number) => number,
): void {
  for (let at = 0, operands = 0; at < size; at++) {
    const byte = move(at, (operands & 7 || MAIN) - 1);
    if (operands === 0 && at >= start && at < end) operands = operandsOf(byte);
    else if (byte < 0x80) operands >>= 3;
  }
}

export function unpack({ size, code, order, starts, text }: Packed): Uint8Array<ArrayBuffer> {
  const byRank = new Uint8Array(256).map((_, rank) =>
    parseInt(order.slice(2 * rank, 2 * rank + 2), 16),
  );
  const next = Int32Array.from(starts);
  const wasm = new Uint8Array(size);
  eachByte(size, code, (at, run) => {
    let place = next[run] as number;
    let rank = text.charCodeAt(place++) - FIRST_DIGIT;
    if (rank >= RADIX) rank = (rank - RADIX + 1) * RADIX + text.charCodeAt(place++) - FIRST_DIGIT;
    next[run] = place;
    return (wasm[at] = byRank[rank] as number);
  });
  return wasm;
}

/** A function that compiles the module on its first call. */
export function embedded(packed: Packed): () => WebAssembly.Module {
  let compiled: WebAssembly.Module | undefined;
  return () => (compiled ??= new WebAssembly.Module(unpack(packed)));
}

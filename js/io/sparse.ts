import { TensorProtoError } from "../base/errors.js";
import type { Data } from "./data.js";

const MIN_STEP = 16 << 10;
const MAX_STEP = 8 << 20;

/** Room for a file of which little will be filled in. The rest takes no real memory. */
export function sparseBuffer(size: number): ArrayBuffer {
  try {
    return new ArrayBuffer(size);
  } catch (cause) {
    const message = `there is not enough memory to list a file of ${size} bytes`;
    throw new TensorProtoError("OUT_OF_MEMORY", message, { cause });
  }
}

/**
 * Loads a file for a parser that needs all of it in one buffer, but not the values in it. After each
 * piece, `resume` says where to go on. What is passed over stays zero.
 */
export async function loadSparsely(
  data: Data,
  resume: (buffer: ArrayBuffer, start: number, end: number) => number,
): Promise<ArrayBuffer> {
  const buffer = sparseBuffer(data.size);
  // Where a request is dear, as to a server, short stretches of values are read through.
  const leastStep = Math.max(MIN_STEP, Math.min(data.maxGap, MAX_STEP));
  for (let start = 0, step = leastStep; start < data.size;) {
    const end = Math.min(data.size, start + step);
    await data.fill(new Uint8Array(buffer, start, end - start), start);
    data.session.progress(end, data.size);
    start = resume(buffer, start, end);
    step = start > end ? leastStep : Math.min(2 * step, MAX_STEP);
  }
  return buffer;
}

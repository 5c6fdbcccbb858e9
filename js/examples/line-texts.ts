// A file of lines, in pieces that end where a line does.
import { checkInflatedSize } from "../io/compression.js";
import { allocate } from "../io/data.js";
import { Inflater } from "../io/inflater.js";
import type { SourceFile } from "../io/inputs.js";
import type { Stream } from "../io/stream.js";
import { openInflated } from "../records/scan.js";
import { startsRecord } from "../records/scanner.js";
import { TensorProtoError } from "../base/errors.js";

const PIECE_BYTES = 1 << 20;
const MAX_LINE_BYTES = 256 << 20;
/** A line may inflate to this from any number of bytes. A mask of 2048 x 2048 zeros takes 25 MB. */
const TRUSTED_LINE_BYTES = 32 << 20;
const LINE_BREAK = 0x0a;

function checkLineSize(size: number, stream: Stream): void {
  if (stream instanceof Inflater)
    checkInflatedSize({ size: stream.position }, size, TRUSTED_LINE_BYTES);
  if (size <= MAX_LINE_BYTES) return;
  throw new TensorProtoError("LIMIT_EXCEEDED", "a line is longer than the limit of 256 MiB");
}

/** Each piece is valid until the next is asked for. */
export async function* textsOf(input: SourceFile): AsyncGenerator<Uint8Array, void> {
  const stream = await openInflated(input);
  try {
    let buffer = allocate(2 * PIECE_BYTES);
    let begun = 0;
    for (let isFirst = true; ; isFirst = false) {
      if (begun + PIECE_BYTES > buffer.length) {
        const larger = allocate(Math.min(2 * buffer.length, MAX_LINE_BYTES + PIECE_BYTES));
        larger.set(buffer.subarray(0, begun));
        buffer = larger;
      }
      const room = buffer.subarray(begun, begun + PIECE_BYTES);
      const piece = room.subarray(0, await stream.fill(room));
      if (piece.length === 0) break;
      if (isFirst && startsRecord(piece)) {
        throw new TensorProtoError("WRONG_FORMAT", "expected JSON lines, found a TFRecord file");
      }
      const ended = piece.lastIndexOf(LINE_BREAK) + 1;
      if (ended > 0) {
        yield buffer.subarray(0, begun + ended);
        buffer.copyWithin(0, begun + ended, begun + piece.length);
      }
      begun = ended > 0 ? piece.length - ended : begun + piece.length;
      checkLineSize(begun, stream);
    }
    if (stream.fault) throw stream.fault;
    if (begun > 0) yield buffer.subarray(0, begun);
  } finally {
    await stream.close();
  }
}

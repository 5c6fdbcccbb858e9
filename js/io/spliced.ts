// A file with some of its ranges replaced, without copying it.
import { TensorProtoError } from "../base/errors.js";
import { allocate, type Data, type Range } from "./data.js";
import { joinData } from "./joined.js";

const PIECE_BYTES = 8 << 20;

/** A range of `data`, and what is to stand in its place. */
export interface Splice extends Range {
  data: Data;
  content: Data;
}

export const inOrder = (splices: readonly Splice[]): Splice[] =>
  splices.toSorted((a, b) => a.offset - b.offset);

export function spliced(data: Data, splices: readonly Splice[]): Data {
  const parts: Data[] = [];
  let end = 0;
  for (const { offset, size, content } of inOrder(splices)) {
    if (offset < end || offset + size > data.size) {
      const message = "the bytes of two weights overlap, or lie outside their file";
      throw new TensorProtoError("MALFORMED", message);
    }
    parts.push(data.part(data.name, end, offset - end), content);
    end = offset + size;
  }
  return joinData([...parts, data.part(data.name, end, data.size - end)]);
}

/** All the bytes of a file in turn. Each piece lasts only until the next is asked for. */
export async function* piecesOf(data: Data): AsyncGenerator<Uint8Array> {
  const buffer = allocate(Math.min(PIECE_BYTES, data.size));
  for (let at = 0; at < data.size; at += buffer.length) {
    const piece = buffer.subarray(0, data.size - at);
    await data.fill(piece, at);
    yield piece;
  }
}

/** A checksum as files store it. */
export const uint32Bytes = (number: number): Uint8Array =>
  new Uint8Array(Uint32Array.of(number).buffer);

// Files of JSON lines, as records.
import { type Input, listInputs } from "../io/inputs.js";
import { Session } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { openInflated, startsRecord } from "../records/scan.js";
import { quote, TensorProtoError, within } from "../runtime/errors.js";
import { LineReader } from "./line-reader.js";

const PIECE_BYTES = 1 << 20;
const MAX_LINE_LENGTH = 256 << 20;

async function* piecesOf(input: Input): AsyncGenerator<Uint8Array> {
  const stream = await openInflated(input);
  try {
    const piece = new Uint8Array(PIECE_BYTES);
    let size = await stream.fill(piece);
    if (startsRecord(piece.subarray(0, size))) {
      throw new TensorProtoError("WRONG_FORMAT", "expected JSON lines, found a TFRecord file");
    }
    for (; size > 0; size = await stream.fill(piece)) yield piece.subarray(0, size);
    if (stream.fault) throw stream.fault;
  } finally {
    await stream.close();
  }
}

async function* linesOf(input: Input): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (piece?: Uint8Array): string => {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw new TensorProtoError("WRONG_FORMAT", "expected JSON lines in UTF-8, found other bytes");
    }
  };
  let begun = "";
  for await (const piece of piecesOf(input)) {
    const lines = decode(piece).split("\n");
    lines[0] = begun + (lines[0] as string);
    begun = lines.pop() as string;
    if (begun.length > MAX_LINE_LENGTH) {
      throw new TensorProtoError("LIMIT_EXCEEDED", "a line is longer than the limit of 256 MiB");
    }
    yield* lines;
  }
  yield begun + decode();
}

async function* recordsOfLines(
  input: Input,
  reader: LineReader,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  let number = 0;
  for await (const line of linesOf(input)) {
    number++;
    if (line.trim() === "") continue;
    try {
      yield reader.recordOf(line) as Uint8Array<ArrayBuffer>;
    } catch (error) {
      throw within(`line ${number}`, error, null);
    }
  }
}

async function* recordsOf(
  source: FileSource,
  session: Session,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const reader = new LineReader();
  try {
    for (const input of await listInputs(session, source)) {
      try {
        yield* recordsOfLines(input, reader);
      } catch (error) {
        throw within(input.name && quote(input.name), error);
      }
    }
  } finally {
    await session.close();
  }
}

/** A record for each line of files of JSON, as `toJsonLine` writes them or with plain values. */
export function readJsonLines(
  source: FileSource,
  options?: { signal?: AbortSignal },
): AsyncIterable<Uint8Array<ArrayBuffer>> {
  return { [Symbol.asyncIterator]: () => recordsOf(source, new Session(options)) };
}

// Keeps the new bytes of a model in one temporary file, so that no more than one tensor is in memory
// and every refusal comes before anything is written.
import type { Data, Range } from "../../io/data.js";
import type { Session } from "../../io/session.js";
import { spool } from "../../io/spool.js";
import { ChunkStream } from "../../io/stream.js";

const NAME = "a temporary file";
/** The spool copies each chunk, so a large tensor goes in pieces. */
const MAX_CHUNK_BYTES = 8 << 20;

type Pieces = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Gives each item back with its bytes, which are read before the next item is asked for. */
export async function putAside<Item extends object>(
  session: Session,
  items: AsyncIterable<[Item, Pieces]>,
): Promise<(Item & { content: Data })[]> {
  const placed: [Item, Range][] = [];
  let failure: { error: unknown } | undefined;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      let end = 0;
      for await (const [item, pieces] of items) {
        const offset = end;
        for await (const piece of pieces) {
          for (let at = 0; at < piece.length; at += MAX_CHUNK_BYTES) {
            yield piece.subarray(at, at + MAX_CHUNK_BYTES);
          }
          end += piece.length;
        }
        placed.push([item, { offset, size: end - offset }]);
      }
    } catch (error) {
      // The spool would report it as a failure to read.
      failure = { error };
    }
  }
  const kept = await spool(session, NAME, new ChunkStream(session, NAME, chunks()));
  if (failure) throw failure.error;
  return placed.map(([item, { offset, size }]) => ({
    ...item,
    content: kept.part(NAME, offset, size),
  }));
}

// Keeps a stream for the readers that jump about: in memory if it is short, and otherwise in a
// temporary file or, in a browser, a Blob.
import { Data, ioError, joinBytes } from "./data.js";

import { findNode } from "./node.js";
import type { Session } from "./session.js";
import type { ChunkStream } from "./stream.js";

const PIECE_BYTES = 8 << 20;

/** A file that was never closed gives its descriptor back once nothing can read it. */
let forgotten: FinalizationRegistry<() => void> | undefined;

async function* piecesOf(session: Session, stream: ChunkStream): AsyncGenerator<Uint8Array> {
  let chunks: Uint8Array[] = [];
  let gathered = 0;
  let total = 0;
  for (let chunk; (chunk = await stream.next());) {
    // A producer may use its buffer again.
    chunks.push(new Uint8Array(chunk));
    gathered += chunk.length;
    total += chunk.length;
    session.progress(total, Infinity);
    if (gathered < PIECE_BYTES) continue;
    yield joinBytes(chunks);
    chunks = [];
    gathered = 0;
  }
  yield joinBytes(chunks);
}

function temporaryFile(node: NodeJS.Process): { descriptor: number; release: () => void } {
  const fs = node.getBuiltinModule("node:fs");
  const path = `${node.getBuiltinModule("node:os").tmpdir()}/tensorproto-${crypto.randomUUID()}`;
  const descriptor = fs.openSync(path, "wx+", 0o600);
  // With no name, the file goes when the process does, however that ends.
  fs.unlinkSync(path);
  let isOpen = true;
  const release = (): void => {
    if (isOpen) fs.closeSync(descriptor);
    isOpen = false;
  };
  return { descriptor, release };
}

async function toFile(
  node: NodeJS.Process,
  session: Session,
  name: string,
  first: Uint8Array,
  rest: AsyncIterable<Uint8Array>,
): Promise<Data> {
  const fs = node.getBuiltinModule("node:fs");
  const { descriptor, release } = temporaryFile(node);
  session.onClose(release);
  forgotten ??= new FinalizationRegistry((each) => each());
  forgotten.register(session, release);
  fs.writeFileSync(descriptor, first);
  for await (const piece of rest) fs.writeFileSync(descriptor, piece);
  return new Data(session, name, fs.fstatSync(descriptor).size, (target, offset) => {
    for (let at = 0; at < target.length;) {
      at += fs.readSync(descriptor, target, at, target.length - at, offset + at);
    }
    return Promise.resolve();
  });
}

export async function spool(session: Session, name: string, stream: ChunkStream): Promise<Data> {
  try {
    const pieces = piecesOf(session, stream);
    const first = (await pieces.next()).value as Uint8Array;
    if (first.length < PIECE_BYTES) return Data.ofBytes(session, name, first);
    const node = findNode();
    if (node) return await toFile(node, session, name, first, pieces);
    const blobs = [new Blob([first as BlobPart])];
    for await (const piece of pieces) blobs.push(new Blob([piece as BlobPart]));
    return Data.ofBlob(session, name, new Blob(blobs));
  } catch (cause) {
    session.check();
    throw ioError(name, cause);
  } finally {
    await stream.close();
  }
}

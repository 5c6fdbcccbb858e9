// Gathers a part of a dataset from the chunks that have some of it.
import { FILTERS, LAYOUTS } from "../../../generated/formats/hdf5/dataset.js";
import { checkInflatedSize, openStream } from "../../../io/compression.js";
import { allocate, Data } from "../../../io/data.js";
import { countOf } from "../../../base/arrays.js";
import { TensorProtoError } from "../../../base/errors.js";
import { checkInside } from "../../listing/manifest.js";
import { hdf5, readByPages } from "./module.js";
import type { Box, StoredChunk } from "./stored.js";
import type { Hdf5Dataset } from "./structure.js";

/** A filter may have been given a chunk with the checksums of other filters after it. */
const ROOM_FOR_CHECKSUMS = 128;
/** Chunks that lie close together are fetched at once, up to this size. */
const MAX_BATCH_BYTES = 8 << 20;

async function inflate(stored: Data, maxSize: number): Promise<Uint8Array> {
  const stream = await openStream(stored, true);
  const buffer = allocate(maxSize);
  const size = await stream.fill(buffer).finally(() => stream.close());
  if (stream.fault) throw stream.fault;
  return buffer.subarray(0, size);
}

function filledWith(element: Uint8Array, size: number): Uint8Array {
  const bytes = allocate(size);
  if (element.length === 0 || size === 0) return bytes.fill(0);
  bytes.set(element);
  for (let done = element.length; done < size; done *= 2) bytes.copyWithin(done, 0, done);
  return bytes;
}

function batchesOf(chunks: StoredChunk[], maxGap: number): StoredChunk[][] {
  const batches: StoredChunk[][] = [];
  let [start, end] = [0, -Infinity];
  for (const chunk of chunks.toSorted((a, b) => a.offset - b.offset)) {
    const gap = chunk.offset - end;
    if (gap < 0) throw new TensorProtoError("MALFORMED", "the bytes of two chunks overlap");
    end = chunk.offset + chunk.size;
    if (gap > maxGap || end - start > MAX_BATCH_BYTES) {
      batches.push([]);
      start = chunk.offset;
    }
    batches.at(-1)?.push(chunk);
  }
  return batches;
}

/** A dataset that was never written is one of no chunks. */
export class Chunks {
  #listed: StoredChunk[] | undefined;
  readonly #chunkSize: number;

  constructor(
    readonly data: Data,
    readonly dataset: Hdf5Dataset,
  ) {
    this.#chunkSize = countOf(dataset.stored.chunkShape) * dataset.stored.elementSize;
  }

  async #list(): Promise<StoredChunk[]> {
    const { address, stored } = this.dataset;
    if (LAYOUTS[stored.layout] !== "chunked") return [];
    this.#listed ??= await readByPages(this.data, (wasm, loaded) =>
      wasm.listChunks(loaded, address),
    );
    return this.#listed;
  }

  async #undoFilters(filtered: Uint8Array, skipped: number): Promise<Uint8Array> {
    const { filters, elementSize } = this.dataset.stored;
    const maxSize = this.#chunkSize + ROOM_FOR_CHECKSUMS;
    let bytes = filtered;
    for (const [position, filter] of [...filters.entries()].reverse()) {
      if ((skipped >>> position) & 1) continue;
      if (FILTERS[filter] === "deflate") {
        bytes = await inflate(Data.ofBytes(this.data.session, this.data.name, bytes), maxSize);
        continue;
      }
      bytes = hdf5.call((wasm, host) => {
        const undone = wasm.undoFilter(
          filter,
          host.hold(bytes),
          bytes.length,
          elementSize,
          maxSize,
        );
        return host.value(undone) as Uint8Array;
      });
    }
    if (bytes.length === this.#chunkSize) return bytes;
    const message = `expected ${this.#chunkSize} bytes in a chunk, found ${bytes.length}`;
    throw new TensorProtoError("SIZE_MISMATCH", message);
  }

  /** The elements of `box`, as they are stored. */
  async read(box: Box): Promise<Uint8Array> {
    const { data } = this;
    const { chunkShape, elementSize, fill } = this.dataset.stored;
    const overlaps = ({ origin }: StoredChunk): boolean =>
      origin.every((start, axis) => {
        const offset = start - (box.origin[axis] as number);
        return offset < (box.shape[axis] as number) && -offset < (chunkShape[axis] as number);
      });
    const needed = (await this.#list()).filter(overlaps);
    const size = countOf(box.shape) * elementSize;
    // A few bytes can state a dataset, or a chunk, of any size.
    checkInflatedSize(data, Math.max(size, needed.length * this.#chunkSize));

    const result = filledWith(fill, size);
    for (const batch of batchesOf(needed, data.maxGap)) {
      const [first, last] = [batch[0], batch.at(-1)] as [StoredChunk, StoredChunk];
      checkInside(data, last.offset + last.size);
      const fetched = await data.read(first.offset, last.offset + last.size - first.offset);
      for (const { offset, size: storedSize, skipped, origin } of batch) {
        const filtered = fetched.subarray(offset - first.offset).subarray(0, storedSize);
        const chunk = await this.#undoFilters(filtered, skipped);
        const place = { origin, shape: chunkShape };
        hdf5.call((wasm, host) =>
          wasm.placeChunk(host.hold(chunk), place, host.hold(result), box, elementSize),
        );
      }
    }
    return result;
  }
}

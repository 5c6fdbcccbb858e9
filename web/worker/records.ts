// The records of a data set's file, by their numbers.
import { type ByteSource, readRecords } from "tensorproto/files";
import type { Range } from "../shared/geometry.js";
import { faultOf } from "../shared/words.js";
import type { Origin } from "./origin.js";
import { Pace } from "./pace.js";

/** A record's length and its two checksums. */
const FRAME_BYTES = 16;
/** A place to start reading from is noted once in this many bytes. */
const LANDMARK_BYTES = 1 << 20;

interface Place {
  record: number;
  offset: number;
}

/** A damaged record keeps its number, and gives the reason in place of its bytes. */
export type Found = Uint8Array | string;

const tailOf = (source: ByteSource, start: number): ByteSource => ({
  name: source.name,
  size: source.size - start,
  read: (offset, length) => source.read(start + offset, length),
});

async function* recordsFrom(source: ByteSource): AsyncGenerator<Found> {
  const damage: string[] = [];
  for await (const record of readRecords(source, {
    onDamage: ({ message }) => void damage.push(message),
  })) {
    yield* damage.splice(0);
    yield record;
  }
  yield* damage;
}

export class RecordFile {
  /** How many records are known, which is all of them once `isCounted`. */
  count = 0;
  isCounted = false;
  /** The first thing found wrong while counting. */
  failure: string | null = null;
  readonly #source: ByteSource;
  readonly #landmarks: Place[] = [{ record: 0, offset: 0 }];
  /** It is NaN where the offsets of records are unknown: in compressed data and after damage. */
  #offset: number;
  #counting: AsyncGenerator<Found> | undefined;
  /** Where the last page ended, so that the next need not start over. */
  #resting: { record: number; records: AsyncGenerator<Found> } | undefined;

  constructor({ sources, file }: Origin) {
    this.#source = sources[0]!;
    this.#offset = file!.compression ? NaN : 0;
  }

  async countUntil(deadline: number): Promise<void> {
    this.#counting ??= recordsFrom(this.#source);
    while (!this.isCounted && performance.now() < deadline) {
      const next = await this.#counting.next().catch((error: unknown) => {
        this.failure ??= faultOf(error).message;
      });
      if (!next || next.done) this.isCounted = true;
      else this.#pass(next.value);
    }
  }

  #pass(found: Found): void {
    if (this.#offset - this.#landmarks.at(-1)!.offset > LANDMARK_BYTES) {
      this.#landmarks.push({ record: this.count, offset: this.#offset });
    }
    this.count++;
    if (typeof found === "string") this.failure ??= found;
    this.#offset += typeof found === "string" ? NaN : found.length + FRAME_BYTES;
  }

  async read({ start, end }: Range): Promise<Found[]> {
    const landmark = this.#landmarks.findLast(({ record }) => record <= start)!;
    let reader = this.#resting;
    this.#resting = undefined;
    if (!reader || reader.record > start || reader.record < landmark.record) {
      void reader?.records.return(undefined);
      reader = {
        record: landmark.record,
        records: recordsFrom(tailOf(this.#source, landmark.offset)),
      };
    }
    const [page, pace] = [[] as Found[], new Pace()];
    for (; reader.record < end; reader.record++) {
      // The count reports a fault that ends the file.
      const next = await reader.records.next().catch(() => undefined);
      if (!next || next.done) return page;
      if (reader.record >= start) page.push(next.value.slice());
      if (pace.isDue) await pace.pause();
    }
    this.#resting = reader;
    return page;
  }
}

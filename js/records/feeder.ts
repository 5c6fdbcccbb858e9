// Draws records from the files of a data set into a pool: from one file after another, or from
// several in turn, in the order of tf.data's interleave.
import type { TensorProtoError } from "../base/errors.js";
import type { Buffers } from "./buffers.js";
import type { Pool, Selection } from "./pool.js";
import type { RecordFile } from "./record-file.js";
import type { Piece } from "./scanner.js";

/** This many files are read and inflated before their turn, on Node's other threads. */
const FILES_AHEAD = 3;

/** The records of a file that one reader takes: every `step`th, counted from the number `first`. */
export interface Share {
  file: RecordFile;
  first: number;
  step: number;
}

/** One of the files that are read at once, with what is left of its last piece. */
interface Lane {
  share?: Share;
  waiting?: Selection;
}

/** How many records there are from `record` to the next that belongs to the share. */
const distanceToOwn = ({ first, step }: Share, record: number): number =>
  (first + step - (record % step)) % step;

function selectionOf(share: Share, piece: Piece): Selection {
  const { file, step } = share;
  const first = distanceToOwn(share, piece.start.record);
  const count = Math.max(0, Math.ceil((piece.ranges.length / 2 - first) / step));
  return { piece, name: file.input.name, first, step, count };
}

export class Feeder {
  readonly #unread: Share[];
  readonly #lanes: Lane[];
  readonly #buffers: Buffers;
  readonly #onDamage: (error: TensorProtoError) => void;

  constructor(
    shares: Share[],
    lanes: number,
    buffers: Buffers,
    onDamage: (error: TensorProtoError) => void,
  ) {
    this.#unread = shares;
    this.#lanes = Array.from({ length: Math.min(lanes, shares.length) }, () => ({}));
    this.#buffers = buffers;
    this.#onDamage = onDamage;
  }

  /** Adds as many records of each lane as all have at hand, up to `most`. It gives false once all are read. */
  async feed(pool: Pool, most: number): Promise<boolean> {
    pool.keep();
    let isLaneIdle = false;
    for (const lane of this.#lanes) {
      lane.share ??= this.#takeShare();
      if (!lane.share || lane.waiting?.count) continue;
      lane.waiting = await this.#nextSelection(lane.share);
      if (lane.waiting) continue;
      await lane.share.file.close();
      lane.share = undefined;
      isLaneIdle = true;
    }
    const selections = this.#lanes.flatMap(({ waiting }) => waiting ?? []);
    // A lane whose file has ended sits out one round, and then starts the next file.
    const rounds = isLaneIdle ? 1 : Math.min(most, ...selections.map(({ count }) => count));
    pool.addInTurns(selections, rounds);
    for (const selection of selections) {
      selection.first += rounds * selection.step;
      selection.count -= rounds;
    }
    return selections.length > 0 || this.#unread.length > 0;
  }

  #takeShare(): Share | undefined {
    for (const { file } of this.#unread.slice(0, 1 + FILES_AHEAD)) {
      // Opening a pipe before its turn could wait for ever.
      if (!file.input.isOneWay) void file.start(this.#buffers);
    }
    return this.#unread.shift();
  }

  async #nextSelection(share: Share): Promise<Selection | undefined> {
    for (let found; (found = await share.file.next(this.#buffers));) {
      if ("error" in found) {
        const { record, error } = found;
        if (record === undefined || distanceToOwn(share, record) === 0) this.#onDamage(error);
        continue;
      }
      const selection = selectionOf(share, found);
      if (selection.count > 0) return selection;
    }
    return undefined;
  }
}

import type { RawListing } from "./raw.js";
import type { FilePart, FileSummary, Unlisted } from "./types.js";

/** Parts whose checksum is known already. */
export type UnlistedSum = RawListing["unlisted"][number] & Pick<Unlisted, "describe">;

interface Tally {
  count: number;
  /** The sum of the checksums that are known already. */
  sum: number;
  later: (() => Promise<number>)[];
  describers: (() => Promise<FilePart[]>)[];
  /** The last file that had such a part, and the odd number by which its checksums count. */
  file: number;
  factor: number;
}

/** What the C++ says of some records: what those that it has cleared hold, and which it has not. */
export interface Screened<Rows = Uint32Array> {
  tensors: number;
  featuresWithoutList: number;
  doubtful: Rows;
}

/** The same for the first `records` of a file. */
export interface ScreenedFile extends Screened<number[]> {
  records: number;
  /** Whether those are all of the file. */
  isWhole: boolean;
}

/** Lets a listing make no entries for the records that need no closer look. */
export interface Screen {
  /** How many tensors the last listing has left out, having found them well formed and finite. */
  cleared: number;
  /** If the caller has screened the files itself, these results, by name, say what is left out. */
  files?: ReadonlyMap<string, ScreenedFile>;
}

/** What a listing comes across besides tensors. */
export class Findings {
  readonly skipped: FileSummary["skipped"] = [];
  readonly unread: string[] = [];
  screen: Screen | undefined;
  #records: number | undefined;
  #file = 0;
  readonly #tallies = new Map<string, Tally>();

  addRecords(count: number): void {
    this.#records = (this.#records ?? 0) + count;
  }

  /** Says that the next file of a folder begins, so that parts which change files make a difference. */
  startFile(): void {
    this.#file++;
  }

  #tallyOf(what: string): Tally {
    const file = this.#file;
    const tally = this.#tallies.get(what) ?? {
      count: 0,
      sum: 0,
      later: [],
      describers: [],
      file,
      factor: 1,
    };
    this.#tallies.set(what, tally);
    if (tally.file !== file) tally.factor += 2;
    tally.file = file;
    return tally;
  }

  /** A digest that takes reading is a function, which is called only if someone compares. */
  addUnlisted(parts: (UnlistedSum | Unlisted)[]): void {
    for (const { what, count, digest, describe } of parts) {
      const tally = this.#tallyOf(what);
      const { factor } = tally;
      tally.count += count;
      if (describe) tally.describers.push(describe);
      if (typeof digest === "number") tally.sum = (tally.sum + Math.imul(digest, factor)) >>> 0;
      else tally.later.push(async () => Math.imul(await digest(), factor));
    }
  }

  summary(): FileSummary {
    const unlisted = [...this.#tallies].map(([what, { count, sum, later, describers }]) => ({
      what,
      count,
      async digest() {
        let total = sum;
        for (const digest of later) total = (total + (await digest())) >>> 0;
        return total;
      },
      async describe() {
        const parts: FilePart[][] = [];
        for (const describe of describers) parts.push(await describe());
        return parts.flat();
      },
    }));
    const records = this.#records === undefined ? {} : { records: this.#records };
    const unread = this.unread.length > 0 ? { unread: [...this.unread] } : {};
    return { ...records, ...unread, unlisted, skipped: [...this.skipped] };
  }
}

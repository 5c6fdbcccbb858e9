import type { RawListing } from "./raw.js";
import type { FileSummary, Unlisted } from "./types.js";

interface Tally {
  count: number;
  /** The sum of the checksums that are known already. */
  sum: number;
  later: (() => Promise<number>)[];
}

/** What a listing comes across besides tensors. */
export class Findings {
  readonly skipped: FileSummary["skipped"] = [];
  #records: number | undefined;
  readonly #tallies = new Map<string, Tally>();

  /** `warnings` are those of the open file. */
  constructor(readonly warnings: string[]) {}

  warn(warning: string): void {
    if (!this.warnings.includes(warning)) this.warnings.push(warning);
  }

  addRecords(count: number): void {
    this.#records = (this.#records ?? 0) + count;
  }

  /** A digest that takes reading is a function, which is called only if someone compares. */
  addUnlisted(parts: (RawListing["unlisted"][number] | Unlisted)[]): void {
    for (const part of parts) {
      const tally = this.#tallies.get(part.what) ?? { count: 0, sum: 0, later: [] };
      this.#tallies.set(part.what, tally);
      tally.count += part.count;
      const { digest } = part;
      if (typeof digest === "number") tally.sum = (tally.sum + digest) >>> 0;
      else tally.later.push(digest);
    }
  }

  summary(): FileSummary {
    const unlisted = [...this.#tallies].map(([what, { count, sum, later }]) => ({
      what,
      count,
      async digest() {
        let total = sum;
        for (const digest of later) total = (total + (await digest())) >>> 0;
        return total;
      },
    }));
    const records = this.#records === undefined ? {} : { records: this.#records };
    return { ...records, unlisted, skipped: [...this.skipped] };
  }
}

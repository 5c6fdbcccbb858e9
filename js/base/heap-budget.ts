// An engine whose heap runs out ends the process, so work that makes many values is counted first.
import { TensorProtoError } from "./errors.js";

/** What values take of the heap, in words of 8 bytes, with their place in an array. */
export const WORDS = { number: 1, bigint: 4, text: 4, array: 8, object: 8 } as const;

const MAX_WORDS = 2 ** 26;

export class HeapBudget {
  #left = MAX_WORDS;

  /** `describe` names what is too large, should this be more than is left. */
  spend(words: number, describe: () => string): void {
    this.#left -= words;
    if (this.#left >= 0) return;
    throw new TensorProtoError(
      "LIMIT_EXCEEDED",
      `${describe()} is too large for nested arrays: use its data, or a slice`,
    );
  }
}

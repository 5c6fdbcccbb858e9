import { TensorProtoError, unexpected } from "../../runtime/errors.js";
import { checkObject } from "../../runtime/check.js";

export interface SessionOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** What all the parts of one open source share. */
export class Session {
  readonly signal: AbortSignal | undefined;
  /** While one of several files is read: the bytes of those before it, and of all. */
  progressScope: { before: number; total: number } | undefined;
  readonly #onProgress: SessionOptions["onProgress"];
  readonly #releases = new Set<() => unknown>();
  #isClosed = false;

  /** Takes a user's options, and checks those that it uses. */
  constructor(options: SessionOptions = {}) {
    const { signal, onProgress } = checkObject(options, "options") as SessionOptions;
    if (signal !== undefined && !("throwIfAborted" in Object(signal))) {
      unexpected("signal as an AbortSignal", signal);
    }
    if (onProgress !== undefined && typeof onProgress !== "function") {
      unexpected("onProgress as a function", onProgress);
    }
    this.signal = signal;
    this.#onProgress = onProgress;
  }

  check(): void {
    this.signal?.throwIfAborted();
    if (this.#isClosed) {
      throw new TensorProtoError("INVALID_ARGUMENT", "expected an open file, found a closed one");
    }
  }

  progress(done: number, total: number): void {
    const scope = this.progressScope ?? { before: 0, total };
    this.#onProgress?.(scope.before + done, scope.total);
  }

  get wantsProgress(): boolean {
    return this.#onProgress !== undefined;
  }

  /** Has `release` called when the session is closed. */
  onClose(release: () => unknown): void {
    this.#releases.add(release);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const releases = [...this.#releases];
    this.#releases.clear();
    for (const release of releases) await release();
  }
}

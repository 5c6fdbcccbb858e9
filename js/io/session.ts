import { TensorProtoError, unexpected } from "../base/errors.js";
import { type Warn, warnerOf, type WarningOptions } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";

/** What every function that reads a source takes. */
export interface SourceOptions extends WarningOptions {
  /** Aborts the reading, with the signal's reason. */
  signal?: AbortSignal;
  /** Makes the requests for a URL. It is how a caller adds headers or credentials. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export const SOURCE_OPTIONS: OptionNames<SourceOptions> = {
  signal: true,
  fetch: true,
  onWarning: true,
};

export interface SessionOptions extends SourceOptions {
  onProgress?: (done: number, total: number) => void;
}

/** What all the parts of one open source share. */
export class Session {
  readonly signal: AbortSignal | undefined;
  readonly fetch: SourceOptions["fetch"];
  readonly warn: Warn;
  /** The messages that have gone through `warn`, each once. */
  readonly warnings: string[] = [];
  /** While one of several files is read: the bytes of those before it, and of all. */
  progressScope: { before: number; total: number } | undefined;
  readonly #onProgress: SessionOptions["onProgress"];
  readonly #releases = new Set<() => unknown>();
  #isClosed = false;

  /** Checks the user's options that it uses. A caller that takes others too passes its `warn`. */
  constructor(options: SessionOptions = {}, warn: Warn = warnerOf(options, SOURCE_OPTIONS)) {
    this.warn = (warning) => {
      if (!this.warnings.includes(warning.message)) this.warnings.push(warning.message);
      warn(warning);
    };
    const { signal, onProgress, fetch } = options;
    if (signal !== undefined && !("throwIfAborted" in Object(signal))) {
      unexpected("signal as an AbortSignal", signal);
    }
    if (onProgress !== undefined && typeof onProgress !== "function") {
      unexpected("onProgress as a function", onProgress);
    }
    if (fetch !== undefined && typeof fetch !== "function")
      unexpected("fetch as a function", fetch);
    this.signal = signal;
    this.fetch = fetch;
    this.#onProgress = onProgress;
  }

  check(): void {
    this.signal?.throwIfAborted();
    if (this.#isClosed) {
      throw new TensorProtoError("INVALID_ARGUMENT", "expected an open file, found a closed one");
    }
  }

  /** Waits for some milliseconds, or until the reading is aborted, which throws. */
  async pause(milliseconds: number): Promise<void> {
    this.check();
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.signal?.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, milliseconds);
      this.signal?.addEventListener("abort", wake);
    });
    this.check();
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

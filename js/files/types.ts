/// <reference lib="esnext.disposable" preserve="true" />
import type { SourceOptions } from "../io/session.js";
import type { Entry, EntryFilter, FileFacts, FileSummary } from "./listing/types.js";
import type { FileFormat } from "./formats/index.js";

/** The options of `open`. */
export interface OpenOptions extends SourceOptions {
  /** Read the file as this, whatever it looks like. With `tfrecord`, the kind of record is still detected. */
  format?: FileFormat;
  /** Aborts opening, and any later listing or reading, with the signal's reason. */
  signal?: AbortSignal;
  /**
   * Called while the file is listed, with the stored bytes gone through so far and in all. While a
   * stream is taken in, the total is Infinity.
   */
  onProgress?: (done: number, total: number) => void;
}

/** An open file. Each iteration lists its tensors from the start. */
export interface TensorFile extends FileFacts, AsyncIterable<Entry> {
  /** What kind of file it is. Several files that were opened together are a `folder`. */
  readonly format: FileFormat;

  /**
   * The first entry of this name that fits `filter`, in the order of listing, or else the one that
   * has it as an alias. If there is none it rejects with NOT_FOUND and the nearest names.
   */
  get(name: string, filter?: EntryFilter): Promise<Entry>;
  /** Says what the file holds besides tensors. It lists the file first, unless a loop has already done so. */
  summary(): Promise<FileSummary>;
  /** Lets go of the file. Its entries cannot be read after this. */
  close(): Promise<void>;
  /** Closes the file at the end of an `await using` block. */
  [Symbol.asyncDispose](): Promise<void>;
}

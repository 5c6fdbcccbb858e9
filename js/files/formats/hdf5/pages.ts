// Runs a reader of src/formats/hdf5 again and again, each time with the pages that it missed.
import instantiate, { type Bindings } from "../../../generated/hdf5.js";
import type { Data } from "../../../io/data.js";
import { TensorProtoError } from "../../../base/errors.js";
import type { Host } from "../../../wasm/host.js";
import { Module } from "../../../wasm/module.js";
import type { Attempt, LoadedPages } from "./stored.js";

export const hdf5 = /* @__PURE__ */ new Module(instantiate);

const MIN_PAGE_BYTES = 4 << 10;
const MAX_PAGE_BYTES = 256 << 10;
/** A file of this size is loaded at once. */
const SMALL_FILE_BYTES = 64 << 10;
const MAX_LOADED_BYTES = 1 << 30;
const MAX_REQUEST_BYTES = 8 << 20;
const READS_AT_ONCE = 8;
/** A model takes fewer. After these, each run loads twice as much around what it missed. */
const PLAIN_RUNS = 40;

/** Consecutive pages, which one request loads. */
interface Stretch {
  first: number;
  count: number;
}

type Reader<Result> = (wasm: Bindings, loaded: LoadedPages, host: Host) => Attempt<Result>;

/** `reach` is the size of the aligned blocks of pages that are loaded whole. */
function stretchesOf(missed: number[], reach: number, loaded: LoadedPages): Stretch[] {
  const { fileSize, pageSize, pages } = loaded;
  const blocks = new Set(missed.map((page) => page - (page % reach)));
  const stretches: Stretch[] = [];
  for (const start of [...blocks].sort((a, b) => a - b)) {
    for (let page = start; page < start + reach && page * pageSize < fileSize; page++) {
      if (pages[page]) continue;
      const last = stretches.at(-1);
      const follows = last && last.first + last.count === page;
      if (follows && last.count * pageSize < MAX_REQUEST_BYTES) last.count++;
      else stretches.push({ first: page, count: 1 });
    }
  }
  return stretches;
}

export async function readByPages<Result>(data: Data, reader: Reader<Result>): Promise<Result> {
  // Where a request is dear, as to a server, short stretches of values are read through.
  const usual = Math.max(MIN_PAGE_BYTES, Math.min(data.maxGap, MAX_PAGE_BYTES));
  const pageSize = data.size <= SMALL_FILE_BYTES ? SMALL_FILE_BYTES : usual;
  const loaded: LoadedPages = { fileSize: data.size, pageSize, pages: [] };
  const load = async ({ first, count }: Stretch): Promise<void> => {
    const offset = first * pageSize;
    const bytes = await data.read(offset, Math.min(count * pageSize, data.size - offset));
    for (let i = 0; i < count; i++)
      loaded.pages[first + i] = bytes.subarray(i * pageSize, (i + 1) * pageSize);
  };

  let loadedBytes = 0;
  for (let run = 0; ; run++) {
    const attempt = hdf5.call((wasm, host) => reader(wasm, loaded, host));
    if ("result" in attempt) return attempt.result;
    const stretches = stretchesOf(attempt.missed, 2 ** Math.max(0, run - PLAIN_RUNS), loaded);
    loadedBytes += stretches.reduce((sum, { count }) => sum + count * pageSize, 0);
    if (loadedBytes > MAX_LOADED_BYTES) {
      const message = `the structure of the HDF5 file is spread over more than the limit of ${MAX_LOADED_BYTES} bytes`;
      throw new TensorProtoError("LIMIT_EXCEEDED", message);
    }
    for (let at = 0; at < stretches.length; at += READS_AT_ONCE)
      await Promise.all(stretches.slice(at, at + READS_AT_ONCE).map(load));
  }
}

// Runs the readers of src/formats/hdf5, which ask for the pages that they need.
import compile, { type Bindings } from "../../../generated/hdf5.js";
import type { Data } from "../../../io/data.js";
import { type Attempt, type LoadedPages, pagesFrom, parseByPages } from "../../../io/pages.js";
import { TensorProtoError } from "../../../base/errors.js";
import type { Host } from "../../../wasm/host.js";
import { Module } from "../../../wasm/module.js";

export const hdf5 = /* @__PURE__ */ new Module(compile);

const MAX_LOADED_BYTES = 1 << 30;
/** A model takes fewer runs. After these, each run loads twice as much around what it missed. */
const PLAIN_RUNS = 40;

type Reader<Result> = (wasm: Bindings, loaded: LoadedPages, host: Host) => Attempt<Result>;

export function readByPages<Result>(data: Data, reader: Reader<Result>): Promise<Result> {
  let runs = 0;
  let loadedBytes = 0;
  return parseByPages(data, (loaded): Attempt<Result> => {
    const attempt = hdf5.call((wasm, host) => reader(wasm, loaded, host));
    if ("result" in attempt) return attempt;
    const { fileSize, pageSize, pages } = loaded;
    const pageCount = Math.ceil(fileSize / pageSize);
    const reach = 2 ** Math.max(0, runs++ - PLAIN_RUNS);
    const missed = [...new Set(attempt.missed.map((page) => page - (page % reach)))]
      .flatMap((first) => pagesFrom(first, Math.min(reach, pageCount - first)))
      .filter((page) => !pages[page]);
    loadedBytes += missed.length * pageSize;
    if (loadedBytes <= MAX_LOADED_BYTES) return { missed };
    const message = `the structure of the HDF5 file is spread over more than the limit of ${MAX_LOADED_BYTES} bytes`;
    throw new TensorProtoError("LIMIT_EXCEEDED", message);
  });
}

// The functions of files.cc, checkpoints.cc and arrays.cc in src/bindings/.
import instantiate from "../generated/files.js";
import type { CheckedSlice } from "../runtime/check.js";
import type { Handle, Host } from "../runtime/host.js";
import { Module } from "../runtime/module.js";
import type { DType } from "../types.js";
import type { RawListing } from "./rows.js";

/** In the order of Container in src/files/identify.h. */
export const CONTAINERS = [
  "unknown",
  "npy",
  "table",
  "tfrecord",
  "gzip",
  "zlib",
  "grpc",
  "text",
  "json",
  "stream",
  "message",
] as const;
export type Container = (typeof CONTAINERS)[number];

/** In the order of MessageKind in src/files/message_kind.h. */
export const MESSAGES = [
  "unknown",
  "tensor",
  "tensor-info",
  "tensor-slice",
  "example",
  "sequence-example",
  "event",
  "prediction-log",
  "graph",
  "meta-graph",
  "saved-model",
  "predict-request",
  "predict-response",
  "model-metadata",
] as const;
export type MessageKind = (typeof MESSAGES)[number];

export interface Range {
  offset: number;
  size: number;
}

export interface Frame extends Range {
  isCompressed: boolean;
  isTrailer: boolean;
}

export interface Selection {
  shape: number[];
  slice: CheckedSlice;
  width: number;
}

export interface Span extends Range {
  firstRun: number;
  runs: number;
  /** Where its first run goes in the result. */
  target: number;
}

/** An array and its length. */
type Input = [bytes: Handle, size: number];

interface Files {
  identifyContainer(...args: [...Input, ...Input]): number;
  identifyMessage(...args: Input): number;
  listMessage(...args: [...Input, kind: number]): RawListing;
  rowToProto(...args: [...Input, source: number]): Handle;
  readFrame(...args: [...Input, offset: number]): Frame;

  measureBatch(...args: [...Input, isStream: boolean]): {
    size: number;
    count: number;
    nextSize: number;
  };
  guessRecords(...args: Input): number;
  listRecords(
    ...args: [...Input, isStream: boolean, kind: number, mayDiffer: boolean, firstRecord: number]
  ): RawListing;
  writeRecords(firstArray: Handle, sizes: Handle, count: number): Handle;

  readFooter(...args: [...Input, fileSize: number]): Range;
  openBlock(...args: Input): { size: number; isSnappy: boolean; plainSize: number };
  readIndexBlock(...args: [...Input, fileSize: number]): (Range & { lastKey: string })[];
  findInBlock(...args: [...Input, key: string]): Range | null;
  readCheckpointHeader(...args: Input): { version: 1 | 2; shards: number };
  listSavedSlices(...args: Input): RawListing;
  savedSliceToProto(...args: [...Input, dtype: number, shape: number[]]): Handle;
  listBundleBlock(...args: Input): RawListing;
  listBundleEntry(...args: Input): RawListing;
  checkBundleChecksum(...args: [...Input, checksum: number]): void;
  bundleToProto(...args: [...Input, dtype: number, shape: number[], checksum: number]): Handle;

  planSpans(selection: Selection, firstRun: number): Span[];
  pickRuns(
    ...args: [...Input, selection: Selection, offset: number, firstRun: number, runs: number]
  ): Handle;
  contentToProto(...args: [...Input, dtype: number, shape: number[]]): Handle;
  readNpyHeader(
    ...args: [...Input, fileSize: number]
  ): Range & { dtype: DType; shape: number[]; itemSize: number; isFortran: boolean };
  convertNpyItems(...args: [...Input, fileSize: number, items: Handle, shape: number[]]): Handle;
  writeNpy(tensor: Handle): Handle;
}

export const files = /* @__PURE__ */ new Module<Files>(instantiate);

type Use<Result> = (wasm: Files, input: Input, host: Host) => Result;

/** Calls a function that reads `bytes`. */
export function parse<Result>(bytes: Uint8Array, use: Use<Result>): Result {
  return files.call((wasm, host) => use(wasm, [host.hold(bytes), bytes.length], host));
}

/** Calls a function that makes other bytes of `bytes`. */
export function convert(bytes: Uint8Array, use: Use<Handle>): Uint8Array {
  return parse(bytes, (wasm, input, host) => host.value(use(wasm, input, host)) as Uint8Array);
}

export function part(bytes: Uint8Array, { offset, size }: Range): Uint8Array {
  return bytes.subarray(offset, offset + size);
}

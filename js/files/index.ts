export { toCsv } from "./csv.js";
export { open } from "./open.js";
export * from "./records/index.js";
export { FORMATS } from "./types.js";
export type {
  ByteSource,
  Entry,
  EntryFilter,
  EntrySource,
  FileFormat,
  FileSource,
  MetaGraph,
  ModelSpec,
  OpenOptions,
  ReadOptions,
  Signature,
  TensorFile,
} from "./types.js";
export { toNpy, writeRecords } from "./write.js";

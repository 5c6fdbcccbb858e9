import type { TensorProtoError } from "../errors.js";
import type { TensorInfo } from "../tensor-info.js";
import type { Bytes, DType, Slice, SliceLike, Tensor } from "../types.js";

/** What `file.format` can be, and what the `format` option takes. */
export const FORMATS = [
  "tensor",
  "tensor-stream",
  "tensor-info",
  "tensor-slice",
  "tfrecord",
  "tfrecord-tensor",
  "tfrecord-example",
  "tfrecord-sequence-example",
  "tfrecord-prediction-log",
  "events",
  "example",
  "sequence-example",
  "graph",
  "meta-graph",
  "saved-model",
  "checkpoint-v1",
  "checkpoint-v2",
  "predict-request",
  "predict-response",
  "model-metadata",
  "npy",
] as const;

export type FileFormat = (typeof FORMATS)[number];

/** Anything that can be read by ranges, such as a URL behind HTTP range requests. */
export interface ByteSource {
  /** The file's name, or its path within a dropped folder, with `/` between the parts. */
  readonly name: string;
  readonly size: number;
  /** Gives exactly `length` bytes, which must not change afterwards. The range lies in the file. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

/**
 * In Node, the path or `file:` URL of a file, a folder or a checkpoint prefix. Anywhere: bytes, a
 * Blob, a ByteSource, or the Files or ByteSources of one model or checkpoint.
 */
export type FileSource = string | URL | Bytes | Blob | ByteSource | Iterable<File | ByteSource>;

export interface OpenOptions {
  /** Read the file as this, whatever it looks like. `tfrecord` still tells the kind of record. */
  format?: FileFormat;
  /** Aborts opening, and any later listing or reading, with the signal's reason. */
  signal?: AbortSignal;
  /** Called while the file is listed, with the stored bytes gone through so far and in all. */
  onProgress?: (done: number, total: number) => void;
}

export interface ReadOptions {
  /** Read only this part. A checkpoint or an `.npy` file fetches only the ranges that it needs. */
  slice?: SliceLike;
  /** The most memory that the result may take. 2 GiB by default. */
  maxBytes?: number;
}

/** Where in its file a tensor comes from. */
export type EntrySource =
  | "tensor" // A TensorProto: a whole file, a record or a summary.
  | "record" // A record of no known kind, as a scalar string.
  | "feature" // A list in an Example, as a tensor of rank 1.
  | "embedded" // A serialized tensor inside a bytes feature.
  | "simple_value"
  | "histo" // float64 [k, 3]: left edge, right edge, count.
  | "image" // string [3]: width, height, the encoded image.
  | "audio" // string [1, 2]: the encoded audio, an empty label.
  | "const"
  | "default"
  | "variable"
  | "input"
  | "output"
  | "array";

/** One tensor in a file. It holds no values, and can be read until the file is closed. */
export interface Entry {
  /** Empty for a tensor that has none: a bare one, a record, an `.npy` array. */
  readonly name: string;
  readonly source: EntrySource;
  /** `null` only if there is an `error`. */
  readonly dtype: DType | null;
  /** Empty if an `error` leaves it unknown. */
  readonly shape: number[];
  /** The record of a TFRecord file, or the message of a stream, from 0. */
  readonly record?: number;
  /** An event's step, or the position in a SequenceExample's feature list. */
  readonly step?: number;
  /** An event's time, in seconds since 1970. */
  readonly wallTime?: number;
  /** The position of an embedded tensor in its bytes list, or of a message in a streamed call. */
  readonly index?: number;
  /** The library function that holds a constant. */
  readonly function?: string;
  /** The position in `file.metaGraphs`. */
  readonly metaGraph?: number;
  /** The signature that has this default. */
  readonly signature?: string;
  /** The TensorBoard plugin, stated with this value or an earlier one of its tag. */
  readonly plugin?: string;
  /** The parts that a partitioned variable is stored in. */
  readonly slices?: Slice[];
  /** Why this tensor cannot be read. Faults in the values show only when they are read. */
  readonly error?: TensorProtoError;

  read(options?: ReadOptions): Promise<Tensor>;
  /** The TensorProto as it is stored, or `null` if the file keeps this tensor in another form. */
  bytes(): Promise<Uint8Array | null>;
}

/** Narrows a name that several entries share. */
export type EntryFilter = Partial<
  Pick<Entry, "source" | "record" | "step" | "index" | "function" | "metaGraph" | "signature">
>;

export interface Signature {
  name: string;
  inputs: Record<string, TensorInfo>;
  outputs: Record<string, TensorInfo>;
  methodName: string;
}

export interface MetaGraph {
  tags: string[];
  /** Empty if it is not stated. */
  tensorflowVersion: string;
  /** Their defaults are entries of the file. */
  signatures: Record<string, Signature>;
}

/** The model that a serving message names. */
export interface ModelSpec {
  name: string;
  version?: number;
  versionLabel?: string;
  signature?: string;
}

/** An open file. Each iteration lists its tensors from the start. */
export interface TensorFile extends AsyncIterable<Entry> {
  readonly format: FileFormat;
  /** How a protobuf message is written. `binary` for every other format. */
  readonly syntax: "binary" | "text" | "json";
  readonly compression: "gzip" | "zlib" | null;
  /** Of a SavedModel or a MetaGraphDef. Model metadata has one, without tags. */
  readonly metaGraphs: MetaGraph[];
  /** Of a serving message. */
  readonly modelSpec?: ModelSpec;
  /** The content of a `tensor-info` file. */
  readonly tensorInfo?: TensorInfo;
  /** The content of a `tensor-slice` file. */
  readonly tensorSlice?: Slice;

  /**
   * The first entry of this name that fits `filter`, in the order of listing. If there is none it
   * rejects with NOT_FOUND and the nearest names.
   */
  get(name: string, filter?: EntryFilter): Promise<Entry>;
  close(): Promise<void>;
}

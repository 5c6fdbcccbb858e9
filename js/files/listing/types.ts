// What the formats give to users.
import type { TensorProtoError } from "../../base/errors.js";
import type { DType, Slice, SliceLike, Tensor } from "../../base/types.js";
import type {
  Quantization,
  SignatureTensor,
  StoredModelSpec as ModelSpec,
  StoredSignature as Signature,
} from "../../signatures/types.js";
import type { TensorInfo } from "../../core/tensor-info.js";
import type { Route } from "./route.js";

export type { ModelSpec, Quantization, Route, Signature, SignatureTensor };

/** The options of `entry.read`. */
export interface ReadOptions<D extends DType = DType> {
  /** Refuse a tensor of any other dtype. Bytes whose file states no dtype are read as this one. */
  dtype?: D;
  /** Throw where the result would carry `warnings`. */
  strict?: boolean;
  /** Read only this part. Where the format allows, only the ranges that it needs are fetched. */
  slice?: SliceLike;
  /** The most memory that the result may take. 2 GiB by default. */
  maxBytes?: number;
  /** Memory that the result may take in place of new memory, if it is large enough. */
  reuse?: ArrayBuffer;
  /** Give float32 for an entry that has `quantization` or `dequantized`, or is float16. Other entries stay as stored. */
  dequantize?: boolean;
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
  | "array"
  | "packed_file" // A file that a TFLite model carries, such as its labels, as a scalar string.
  | "hparam"; // A hyperparameter, as a float64, string or bool scalar.

/** One tensor in a file. It holds no values, and can be read until the file is closed. */
export interface Entry {
  /** The key under which the file stores it. It is empty for a lone tensor, a record or an `.npy` array. */
  readonly name: string;
  /** The names that it had in the model, such as `sequential/hidden/kernel`; the best one first. */
  readonly aliases?: string[];
  /** In a folder, the path of its file, model or checkpoint. */
  readonly file?: string;
  /** What the tensor is in its file, such as a `variable` or a `feature`. */
  readonly source: EntrySource;
  /** Its dtype, which is `null` only if there is an `error`. */
  readonly dtype: DType | null;
  /** Its shape, which is empty if an `error` leaves it unknown. */
  readonly shape: number[];
  /** The record of a TFRecord file, or the message of a stream, from 0. */
  readonly record?: number;
  /** An event's step, or the position in a SequenceExample's feature list. */
  readonly step?: number;
  /** An event's time, in seconds since 1970. */
  readonly wallTime?: number;
  /** The position of an embedded tensor in its bytes list, an Example in its list, or a streamed message. */
  readonly index?: number;
  /** The library function or subgraph that holds a constant. */
  readonly function?: string;
  /** The position in `file.metaGraphs`. */
  readonly metaGraph?: number;
  /** The signature that has this default. */
  readonly signature?: string;
  /** The TensorBoard plugin, stated with this value or an earlier one of its tag. */
  readonly plugin?: string;
  /** The parts that a partitioned variable is stored in. */
  readonly slices?: Slice[];
  /** The scales and zero points of a quantized constant of a TFLite model. */
  readonly quantization?: Quantization;
  /** The `name` of the entry that stores the same variable, if this one is only a second copy. */
  readonly copyOf?: string;
  /** Whether it is one of a model's weights, where its format settles that. `weightsOf` reads it. */
  readonly isWeight?: boolean;
  /**
   * For a weight that Keras has quantized: the `shape` that it has when it is read with `dequantize`,
   * and in `parts` the names of the entries that hold its scales, zero points and groups.
   */
  readonly dequantized?: { readonly shape: number[]; readonly parts: string[] };
  /** Where a weight lies in its model, if its file records more of that than a name. */
  readonly route?: Route;
  /** Where an `.h5` file lists this weight: under which outermost layer, and at which position. */
  readonly listed?: { layer: string; position: number | undefined };
  /** Why this tensor cannot be read. Faults in the values show only when they are read. */
  readonly error?: TensorProtoError;

  /** Reads the values, or a `slice` of them. */
  read<D extends DType = DType>(options?: ReadOptions<D>): Promise<Tensor<D>>;
  /** The TensorProto as it is stored, or `null` if the file keeps this tensor in another form. */
  bytes(): Promise<Uint8Array | null>;
}

/** Narrows a name that several entries share. */
export type EntryFilter = Partial<
  Pick<
    Entry,
    "source" | "record" | "step" | "index" | "function" | "metaGraph" | "signature" | "file"
  >
>;

/** One graph of a model, with the signatures by which it is called. */
export interface MetaGraph {
  /** The tags that TensorFlow loads it by, such as `serve`. */
  tags: string[];
  /** The release that wrote it. It is empty if the file does not say. */
  tensorflowVersion: string;
  /** Its signatures by name. The default values of their inputs are entries of the file. */
  signatures: Record<string, Signature>;
}

/** One thing in a file that is no tensor, such as a layer, an operation or a key of the metadata. */
export interface FilePart {
  /** What people call it. It is empty where a file has only one part of its kind. */
  readonly name: string;
  /** What it has in common with its counterpart in another file, if that is not its name. */
  readonly key?: string;
  /** A layer's class, or the type of an operation. */
  readonly type?: string;
  /** Its settings as text, by their names. A part that is one value has that under `""`. */
  readonly settings: ReadonlyMap<string, string>;
}

/** Parts of one kind that a file holds, and that are not tensors. */
export interface Unlisted {
  /** Such as `operations`, `assets` or `features without a list`. */
  readonly what: string;
  /** How many such parts there are. */
  readonly count: number;
  /** A checksum of them all, to compare with another file's within one release. */
  readonly digest: () => Promise<number>;
  /** Reads those of them that can be put into words, to find out what differs. */
  readonly describe?: () => Promise<FilePart[]>;
}

/** What is known of a file once all of it has been listed. */
export interface FileSummary {
  /** The number of records, if the file has records; in a folder, of all its files. */
  readonly records?: number;
  /** What the file holds besides tensors, by kind. */
  readonly unlisted: Unlisted[];
  /** What belongs to the file and cannot be read, such as the target of a link, if there is any. */
  readonly unread?: string[];
  /** The files of a folder that are of no format that we read. */
  readonly skipped: { file: string; reason: string }[];
}

/** What is known of a file once it is open. */
export interface FileFacts {
  /** How a protobuf message is written. `binary` for every other format. */
  readonly syntax: "binary" | "text" | "json";
  /** How the whole file is compressed, if it is. */
  readonly compression: "gzip" | "zlib" | null;
  /** What a safetensors, ONNX, Keras or TFLite file states about itself. Empty if there is none. */
  readonly metadata: Record<string, string>;
  /** A Keras config or a TensorFlow.js topology, as parsed JSON. */
  readonly config?: unknown;
  /** The graphs of a SavedModel or a MetaGraphDef. Model metadata, ONNX and TFLite have one, without tags. */
  readonly metaGraphs: MetaGraph[];
  /** The model that a serving message is for. */
  readonly modelSpec?: ModelSpec;
  /** The content of a `tensor-info` file. */
  readonly tensorInfo?: TensorInfo;
  /** The content of a `tensor-slice` file. */
  readonly tensorSlice?: Slice;
  /** The messages that `onWarning` has been given for this file. Listing may add more. */
  readonly warnings: string[];
}

import type { Bytes, DType, NumericDType, PackedStrings, Tensor } from "../base/types.js";
import type { TensorValues } from "../core/tensor.js";

/** How to read one feature, as a `tf.io` feature description does. */
export interface Feature {
  /** `string`, `float32`, an integer type or `bool`; with an `encoding`, any numeric dtype. */
  dtype: NumericDType | "string";
  /**
   * The shape in one record, `[]` by default. With `null` first, the records may differ in that size,
   * and are padded to the longest of their batch unless the feature is `ragged`.
   */
  shape?: readonly (number | null)[];
  /** With `true`, each record keeps its own length, and the column is a {@link Ragged}. */
  ragged?: boolean;
  /** The value of a record that lacks the feature or, if rows are padded, the padding. */
  default?: TensorValues | Tensor;
  /**
   * Says that the values are stored inside a bytes list: `"raw"` as for `tf.io.decode_raw`, `"zlib"` the
   * same but deflated, `"tensor"` as for `tf.io.parse_tensor`, or `"image"` as PNG or JPEG files. For
   * pictures, `dtype` is uint8 or uint16, and `shape` ends in height, width and channels.
   */
  encoding?: "raw" | "zlib" | "tensor" | "image";
  /** With `true`, each picture is scaled to `shape`. Otherwise a picture of another size is an error. */
  resize?: boolean;
  /** With `true`, strings come as one buffer with offsets, which is faster than an array for each. */
  packed?: boolean;
}

/** The description of each feature, by its name. */
export type Features = Readonly<Record<string, Feature>>;

/** Record `i` has the values from `rowSplits[i]` up to `rowSplits[i + 1]`. */
export interface Ragged<Values = Tensor | PackedStrings> {
  values: Values;
  rowSplits: Int32Array;
  /**
   * If any record lacks the feature, a byte for each, which is 1 for those. It is not enumerable, so
   * `postMessage` leaves it behind.
   */
  missing?: Uint8Array;
}

/** `Yes` if the option is true, `No` if it is false or absent, and either if that is not known. */
type ByOption<F, Key extends string, Yes, No> =
  F extends Record<Key, true>
    ? Yes
    : Key extends keyof F
      ? true extends F[Key]
        ? Yes | No
        : No
      : No;

type ValuesOf<F extends Feature> = ByOption<F, "packed", PackedStrings, Tensor<F["dtype"] & DType>>;

/** The column that a feature gives. */
export type Column<F extends Feature = Feature> = ByOption<
  F,
  "ragged",
  Ragged<ValuesOf<F>>,
  ValuesOf<F>
>;

/**
 * Some records, with one column for each feature. Unless `copy` is false, it shares no memory with
 * another batch.
 */
export interface Batch<F extends Features = Features> {
  size: number;
  columns: { -readonly [Name in keyof F]: Column<F[Name]> };
}

/** The column that a feature list gives. A ragged one is split into records, and then into steps. */
export type ListColumn<F extends Feature = Feature> = ByOption<
  F,
  "ragged",
  Ragged<Ragged<ValuesOf<F>>>,
  ValuesOf<F>
>;

/** Some SequenceExamples. */
export interface SequenceBatch<C extends Features = Features, L extends Features = Features> {
  size: number;
  context: Batch<C>["columns"];
  featureLists: { -readonly [Name in keyof L]: ListColumn<L[Name]> };
  /** The steps that each record has in each feature list. */
  lengths: { -readonly [Name in keyof L]: Int32Array };
}

/** The features of SequenceExamples. A feature list is described by one of its steps. */
export interface SequenceFeatures {
  context: Features;
  featureLists: Features;
}

/** `decodeImage` of `tensorproto/images`, or a function that does the same. */
export type DecodeImage = (
  bytes: Uint8Array,
  options: {
    channels: 1 | 2 | 3 | 4;
    dtype: "uint8" | "uint16";
    size?: [height: number, width: number];
  },
) => Tensor<"uint8" | "uint16">;

/** The options of {@link parseExamples} and {@link parseSequenceExamples}. */
export interface ParseExamplesOptions {
  /** Decodes the features whose `encoding` is `"image"`. Pass `decodeImage` of `tensorproto/images`. */
  decodeImage?: DecodeImage;
}

/** A feature as it is stored: a list, with the shape `[n]`. */
export type FeatureTensor = Tensor<"string" | "float32" | "int64">;

/** The result of {@link decodeSequenceExample}. */
export interface SequenceExample {
  /** The features that the record has once. */
  context: Record<string, FeatureTensor>;
  /** For each feature list, a tensor for each step. */
  featureLists: Record<string, FeatureTensor[]>;
}

/** What a feature can be written from. `null` is a feature with no list. */
export type FeatureValue =
  | Tensor
  | PackedStrings
  | Bytes
  | number
  | bigint
  | boolean
  | string
  | null
  | readonly FeatureValue[];

/** What a column can be written from. */
export type ColumnValue = FeatureValue | Ragged | readonly (FeatureValue | undefined)[];

/** The options of {@link decodeExample} and {@link decodeSequenceExample}. */
export interface DecodeExampleOptions {
  /** With `false`, a list's only string, such as an image, is a view of the input. */
  copy?: boolean;
}

/** The options of {@link encodeExample}, {@link encodeExamples} and {@link encodeSequenceExample}. */
export interface EncodeExampleOptions {
  /** For some or all of the features: the dtype to convert to, a shape to check, and any `encoding`. */
  features?: Features;
}

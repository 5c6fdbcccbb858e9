import type { Bytes, DType, NumericDType, PackedStrings, Tensor } from "../runtime/types.js";
import type { TensorValues } from "../tensor.js";

/** How to read one feature, as a `tf.io` feature description does. */
export interface Feature {
  /** `string`, `float32`, an integer type or `bool`; with an `encoding`, any numeric dtype. */
  dtype: NumericDType | "string";
  /** Of one record; `[]` by default. With `null` first, rows are padded to the batch's longest. */
  shape?: readonly (number | null)[];
  /** Keep each record's own length. */
  ragged?: boolean;
  /** The value of a record that lacks the feature or, if rows are padded, the padding. */
  default?: TensorValues | Tensor;
  /** The values are in a bytes list, as for `tf.io.decode_raw` or `tf.io.parse_tensor`. */
  encoding?: "raw" | "tensor";
  /** Give strings as one buffer with offsets, and no object for each. */
  packed?: boolean;
}

export type Features = Readonly<Record<string, Feature>>;

/** Record `i` has the values from `rowSplits[i]` up to `rowSplits[i + 1]`. */
export interface Ragged<Values = Tensor | PackedStrings> {
  values: Values;
  rowSplits: Int32Array;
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

/** Some records, with one column for each feature. It shares no memory with any other batch. */
export interface Batch<F extends Features = Features> {
  size: number;
  columns: { -readonly [Name in keyof F]: Column<F[Name]> };
}

/** A feature as it is stored: a list, with the shape `[n]`. */
export type FeatureTensor = Tensor<"string" | "float32" | "int64">;

export interface SequenceExample {
  context: Record<string, FeatureTensor>;
  /** A list for each step. */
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

export interface DecodeExampleOptions {
  /** With `false`, a list's only string, such as an image, is a view of the input. */
  copy?: boolean;
}

export interface EncodeExampleOptions {
  /** The dtype of bare numbers, any `encoding`, and the shapes to check. */
  features?: Features;
}

// TensorFlow.js, which is passed in rather than imported.
import { cast, exactly } from "../core/cast.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import { ARRAY_TYPES } from "../base/arrays.js";
import { checkDType, checkObject } from "../base/check.js";
import type { Tensor, TensorLike } from "../base/types.js";

/** The parts of a `tf.Tensor` that are used. */
export interface TfjsTensor {
  dtype: string;
  shape: number[];
  dataId: object;
  /** Gives the values. */
  dataSync(): unknown;
  /** Frees the tensor. */
  dispose(): void;
}

/** The parts of `@tensorflow/tfjs-core` that are used. */
export interface Tfjs<T extends TfjsTensor = TfjsTensor> {
  /** Makes a tensor. */
  tensor(
    values: Float32Array | Int32Array | Uint8Array | Uint8Array[],
    shape: number[],
    dtype: never,
  ): T;
  /** Joins real and imaginary parts. */
  complex(real: never, imaginary: never): unknown;
  /** Gives the engine, which has the bytes of strings. */
  engine(): {
    /** Gives the values as they are stored. */
    readSync(dataId: object): unknown;
  };
}

function readStrings(source: TfjsTensor, tf: Pick<Tfjs, "engine"> | undefined): unknown[] {
  if (tf)
    return (tf.engine().readSync(source.dataId) as Uint8Array[]).map(
      (bytes) => new Uint8Array(bytes),
    );
  // dataSync decodes as UTF-8, and puts this mark in place of bytes that are not.
  const strings = source.dataSync() as string[];
  if (!strings.some((text) => /\ufffd/.test(text))) return strings;
  throw new TensorProtoError(
    "INVALID_VALUE",
    "expected UTF-8 strings, found other bytes: call fromTfjs(tensor, tf) to keep them",
  );
}

/** Copies a TensorFlow.js tensor, which stays alive. Strings that are not UTF-8 need `tf`. */
export function fromTfjs(source: TfjsTensor, tf?: Pick<Tfjs, "engine">): Tensor {
  const { dtype, shape, dataSync, isDisposed } = checkObject(source, "a TensorFlow.js tensor");
  if (typeof dataSync !== "function" || isDisposed)
    unexpected("a TensorFlow.js tensor that is not disposed", source);
  if (dtype === "string") return exactly({ dtype, shape, data: readStrings(source, tf) });
  // The CPU backend's cast may keep the old array, so the values are copied to the dtype's own kind.
  const Type = ARRAY_TYPES[checkDType(dtype).type] ?? unexpected("a numeric dtype", dtype);
  return exactly({
    dtype,
    shape,
    data: new (Type as Float32ArrayConstructor)(source.dataSync() as Float32Array),
  });
}

const TFJS_DTYPES = {
  bool: "bool",
  signed: "int32",
  unsigned: "int32",
  float: "float32",
  smallFloat: "float32",
  complex: "complex64",
  string: "string",
  resource: null,
  variant: null,
} as const;

/**
 * Copies a tensor into TensorFlow.js, where integers are int32 and floats float32. A value outside
 * their range throws; float64 is rounded.
 */
export function toTfjs<T extends TfjsTensor>(source: TensorLike, tf: Tfjs<T>): T {
  if (typeof checkObject(tf, "TensorFlow.js").tensor !== "function")
    unexpected("TensorFlow.js", tf);
  const given = checkDType(checkObject(source, "a tensor").dtype);
  const dtype =
    TFJS_DTYPES[given.kind] ??
    unexpected("a dtype that TensorFlow.js has", given.name, "UNSUPPORTED");
  const { shape, data } = exactly(source, checkDType(dtype)) as Tensor<typeof dtype>;
  if (Array.isArray(data))
    return tf.tensor(
      data.map((bytes) => new Uint8Array(bytes)),
      shape,
      dtype as never,
    );
  // TensorFlow.js keeps the array that it is given.
  if (dtype !== "complex64")
    return tf.tensor(
      data === source.data ? cast(source, dtype as "int32").data : data,
      shape,
      dtype as never,
    );
  const [real, imaginary] = [0, 1].map((part) =>
    tf.tensor(
      new Float32Array(data.length / 2).map((_, i) => data[2 * i + part] as number),
      shape,
      "float32" as never,
    ),
  ) as [T, T];
  const joined = tf.complex(real as never, imaginary as never) as T;
  real.dispose();
  imaginary.dispose();
  return joined;
}

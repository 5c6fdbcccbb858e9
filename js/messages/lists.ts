// The usual message has every element in the list of its dtype, such as float_val. Such a list becomes
// `data` directly, as Protobuf-ES would take twenty times as long to write it out as bytes. Any other
// message, and any fault, is left to the way through the binary form, so errors come from one place.
import type { DescField } from "@bufbuild/protobuf";
import { ARRAY_TYPES, DTYPE_LIST } from "../base/arrays.js";
import { checkDType } from "../base/check.js";
import { TensorProtoError } from "../base/errors.js";
import type { NumericArray, Tensor } from "../base/types.js";
import { convert, exactly } from "../core/cast.js";
import { areNumbers, widen } from "../core/leaves.js";
import { checkDecodeOptions, type DecodeOptions } from "../core/options.js";
import { dtypeOfArray } from "../core/tensor.js";
import { TensorProtoSchema } from "./generated/tensorflow/tensor_pb.js";
import type { Head } from "./head.js";
import { toBigInt } from "./plain.js";

/** The fields that are lists of numbers. */
export const NUMBER_LISTS = /* @__PURE__ */ (() =>
  TensorProtoSchema.fields.filter(
    (field) =>
      field.fieldKind === "list" &&
      /^(?!bool|string)[a-z\d]+_val$/.test(field.name) &&
      !field.message,
  ))();

/** A list that was taken out of a message. */
export interface Lifted {
  field: DescField;
  values: unknown[] | Float64Array;
  /** Gives what is left of the message, if that is only its head. */
  readHead(): Head | undefined;
}

/** The values in the plain dtype whose array this is. So `half_val` gives bits. */
function toData({ field, values }: Lifted, arrayName: string): NumericArray | undefined {
  const dtype = dtypeOfArray(arrayName);
  const shape = [values.length];
  let wide = { dtype: checkDType("float64"), data: values as NumericArray | unknown[] };
  if (Array.isArray(values) && !areNumbers(values)) {
    if (!arrayName.startsWith("Big")) return undefined;
    const integers = values.map((value) => toBigInt(field, value));
    wide = widen(integers, dtype);
  }
  return convert({ dtype: wide.dtype, shape, data: wide.data, sizes: undefined }, dtype, "refuse")
    .data as NumericArray;
}

/** Gives the tensor if the list is all of its elements and the options ask for all of them. */
export function fromList(lifted: Lifted, options: DecodeOptions | undefined): Tensor | undefined {
  const { dtype: wanted, slice, maxBytes } = checkDecodeOptions(options);
  if (slice !== undefined || options?.into !== undefined) return undefined;
  try {
    const head = lifted.readHead();
    const dtype = head && DTYPE_LIST[head.dtype - 1];
    if (!dtype?.array || dtype.field !== lifted.field.localName) return undefined;
    const size = lifted.values.length * (ARRAY_TYPES[dtype.type]?.BYTES_PER_ELEMENT ?? 0);
    if ((wanted || dtype.number) !== dtype.number || size > maxBytes) return undefined;
    const data = toData(lifted, dtype.array);
    return data && exactly({ dtype: dtype.name, shape: head?.shape, data });
  } catch (error) {
    if (error instanceof TensorProtoError && error.code === "OUT_OF_MEMORY") throw error;
    return undefined;
  }
}

// The usual message has every element in the list of its dtype, such as float_val. Such a list becomes
// `data` directly, as Protobuf-ES would take twenty times as long to write it out as bytes. Any other
// message, and any fault, is left to the way through the binary form, so errors come from one place.
import { type DescField, toBinary } from "@bufbuild/protobuf";
import { checkDType } from "../base/check.js";
import { TensorProtoError } from "../base/errors.js";
import type { NumericArray, Tensor } from "../base/types.js";
import { convert, exactly } from "../core/cast.js";
import { inspect } from "../core/inspect.js";
import { areNumbers, widen } from "../core/leaves.js";
import { checkDecodeOptions, type DecodeOptions } from "../core/options.js";
import { dtypeOfArray } from "../core/tensor.js";
import { type TensorProto, TensorProtoSchema } from "./generated/tensorflow/tensor_pb.js";
import { toBigInt } from "./plain.js";

/** For fewer values than this, looking at the message twice would cost more than it saves. */
export const MIN_LIST_LENGTH = 16;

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
  /** Gives what is left of the message. */
  parseRest(): TensorProto;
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
  return convert({ ...wide, shape, sizes: undefined }, dtype, "refuse").data as NumericArray;
}

/** Gives the tensor if the list is all of its elements and the options ask for all of them. */
export function fromList(lifted: Lifted, options: DecodeOptions | undefined): Tensor | undefined {
  const { dtype: wanted, slice, maxBytes } = checkDecodeOptions(options);
  if (slice !== undefined || options?.into !== undefined) return undefined;
  try {
    const { dtype, shape, storage, warnings } = inspect(
      toBinary(TensorProtoSchema, lifted.parseRest()),
    );
    const { number, field, array, bits } = checkDType(dtype);
    const isAlone = storage === "none" && warnings.length === 0 && field === lifted.field.localName;
    const isAllowed = (wanted || number) === number && lifted.values.length * bits <= 8 * maxBytes;
    const data = isAlone && isAllowed && array !== null ? toData(lifted, array) : undefined;
    return data && data.byteLength <= maxBytes ? exactly({ dtype, shape, data }) : undefined;
  } catch (error) {
    if (error instanceof TensorProtoError && error.code === "OUT_OF_MEMORY") throw error;
    return undefined;
  }
}

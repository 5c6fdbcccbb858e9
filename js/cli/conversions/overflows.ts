// `convert --dtype` leaves a weight as it is if a narrower float would make it infinite.
import type { Entry, Weight } from "../../entry/files.js";
import {
  cast,
  dtypeInfo,
  type NumericDType,
  type Tensor,
  TensorProtoError,
} from "../../entry/index.js";
import { someOf } from "../../io/faults.js";
import { overflowIn } from "../../models/overflow.js";
import { isAllFinite } from "../../ops/values.js";
import { rounded } from "../../present/words.js";
import { Reported } from "../failure.js";
import type { Input } from "../input.js";

/** For each weight that would overflow, a value of it that would. */
export type Overflows = Map<Weight, number>;

/** Stops the writing at the first such weight. */
export class Overflow extends Error {}

const isFloat = (dtype: NumericDType): boolean => dtypeInfo(dtype).kind === "float";

export function castChecked(tensor: Tensor, dtype: NumericDType): Tensor {
  const result = cast(tensor, dtype);
  if (!isFloat(dtype) || isAllFinite(result) || overflowIn(tensor, dtype) === undefined)
    return result;
  throw new Overflow();
}

export async function findOverflows(
  input: Input,
  weights: Weight[],
  dtypeOf: (entry: Entry) => NumericDType | undefined,
): Promise<Overflows> {
  const overflows: Overflows = new Map();
  for (const weight of weights) {
    const dtype = dtypeOf(weight.entry);
    if (dtype === undefined || !isFloat(dtype) || weight.entry.dtype === null) continue;
    const value = await input.read(weight.entry, (tensor) => overflowIn(tensor, dtype));
    if (value instanceof TensorProtoError) throw new Reported();
    if (value !== undefined) overflows.set(weight, value);
  }
  return overflows;
}

export function warnOfOverflows(input: Input, kept: Overflows, dtype: string | undefined): void {
  if (kept.size === 0) return;
  const names = someOf([...kept.keys()].map(({ name }) => name));
  const [value = 0] = kept.values();
  const message = `not cast, as a value such as ${rounded(value)} would overflow ${dtype}: ${names}`;
  input.warnings.warn({ code: "LEFT_OUT", message });
}

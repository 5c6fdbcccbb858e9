// The inputs of a Predict request, as gRPC and REST both take them.
import { type Checked, checkTensorTypes, checkText } from "../base/check.js";
import { tensor, type TensorValues } from "../core/tensor.js";
import type { DType, Tensor } from "../base/types.js";
import type { Entries } from "../signatures/stored.js";
import { checkEntries, inEntry, toMap } from "./parts.js";
import { inputsToSend, requireFit } from "./signature.js";
import type { PredictRequestInit, SignatureInit } from "./types.js";
import type { TensorInfo } from "../core/tensor-info.js";

type SignatureChoice = PredictRequestInit["signature"];

export function isWhole(signature: SignatureChoice): signature is SignatureInit & { name: string } {
  return typeof signature === "object" && signature !== null;
}

export function signatureNameOf(signature: SignatureChoice): string {
  return isWhole(signature) ? checkText(signature.name, "the signature's name") : (signature ?? "");
}

export function isTensor(value: unknown): value is Tensor {
  return typeof (value as Partial<Tensor> | null | undefined)?.dtype === "string";
}

/** The dtype of the tensors that fit, if the TensorInfo states one. */
export function dtypeOf(info: TensorInfo | undefined): DType | undefined {
  return typeof info?.dtype === "string" ? (info.dtype.replace(/_ref$/, "") as DType) : undefined;
}

/** Given a whole signature, it turns plain values into tensors, and checks that all of them fit. */
export function checkPredictInputs(
  inputs: unknown,
  signature: SignatureChoice,
  outputFilter: string[] = [],
): Entries<Checked> {
  if (!isWhole(signature)) return checkEntries(inputs, "input", checkTensorTypes);
  const infos = inputsToSend(signature.inputs);
  const tensors = toMap<Tensor>(inputs, "input");
  for (const [name, value] of tensors) {
    const dtype = dtypeOf(infos.get(name));
    if (isTensor(value) || dtype === undefined) continue;
    const build = (): Tensor => tensor(value as TensorValues, { dtype });
    tensors.set(name, inEntry("input", name, build));
  }
  requireFit(tensors, outputFilter, signature);
  return checkEntries(tensors, "input", checkTensorTypes);
}

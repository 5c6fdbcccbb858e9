// States the inputs and outputs of a model from outside TensorFlow as a SavedModel would.
import type { DType, PartialShape } from "../../base/types.js";
import type { MetaGraph, Quantization, Signature, SignatureTensor } from "./types.js";

export const DEFAULT_SIGNATURE = "serving_default";

/** An input or an output. */
export interface Port {
  name: string;
  /** Its name in the graph, where that is another. */
  tensorName?: string;
  dtype: DType | null;
  shape: PartialShape;
  dimNames?: string[];
  quantization?: Quantization;
}

export interface Ports {
  name: string;
  inputs: Port[];
  outputs: Port[];
}

function infoOf({
  name,
  tensorName = name,
  dtype,
  shape,
  dimNames,
  quantization,
}: Port): SignatureTensor {
  const info: SignatureTensor = { dtype, shape, encoding: { kind: "dense", name: tensorName } };
  if (quantization) info.quantization = quantization;
  return dimNames?.some(Boolean) ? { ...info, dimNames } : info;
}

const infosOf = (ports: Port[]): Record<string, SignatureTensor> =>
  Object.fromEntries(ports.map((port) => [port.name, infoOf(port)]));

function signatureOf({ name, inputs, outputs }: Ports): Signature {
  return { name, methodName: "", inputs: infosOf(inputs), outputs: infosOf(outputs) };
}

export function metaGraphOf(signatures: Ports[]): MetaGraph {
  const named = signatures.map((ports) => [ports.name, signatureOf(ports)] as const);
  return { tags: [], tensorflowVersion: "", signatures: Object.fromEntries(named) };
}

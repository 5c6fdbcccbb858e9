import instantiate from "../generated/serving.js";
import { Module } from "../wasm/module.js";
import type { Tensor } from "../base/types.js";
import type { SignatureOutline, WireSpec } from "../signatures/stored.js";

export type Entries<Value> = { name: string; value: Value }[];

export interface PredictParts {
  spec: WireSpec;
  tensors: Entries<Tensor>;
  outputFilter: string[];
}

export interface MetadataParts {
  spec: WireSpec;
  signatures: { outline: SignatureOutline; defaults: Entries<Tensor> }[];
}

/** A signature whose TensorInfos and defaults are serialized already. */
export interface SignatureParts {
  methodName: string;
  inputs: Entries<Uint8Array>;
  outputs: Entries<Uint8Array>;
  defaults: Entries<Uint8Array>;
}

export const serving = /* @__PURE__ */ new Module(instantiate);

// The functions of src/bindings/serving.cc.
import instantiate from "../generated/serving.js";
import type { Checked } from "../runtime/check.js";
import type { Handle } from "../runtime/host.js";
import { Module } from "../runtime/module.js";
import type { Tensor } from "../types.js";

/** In the order of Direction in src/serving/predict.h. */
export const REQUEST = 0;
export const RESPONSE = 1;

export type Entries<Value> = { name: string; value: Value }[];

export interface WireSpec {
  model: string;
  version?: bigint;
  versionLabel?: string;
  signature?: string;
}

export interface WireSignature<Info, Default> {
  methodName: string;
  inputs: Entries<Info>;
  outputs: Entries<Info>;
  defaults: Entries<Default>;
}

export interface ByteRange {
  start: number;
  end: number;
}

interface Serving {
  decodePredict(
    bytes: Handle,
    size: number,
    direction: number,
    copy: boolean,
    strict: boolean,
    maxBytes: number,
  ): { spec: WireSpec; tensors: Entries<Tensor>; outputFilter: string[] };
  encodePredict(
    direction: number,
    spec: WireSpec,
    tensors: Entries<Checked>,
    outputFilter: string[],
    storage: number,
  ): Uint8Array<ArrayBuffer>;
  decodeMetadata(
    bytes: Handle,
    size: number,
    copy: boolean,
    strict: boolean,
    maxBytes: number,
  ): { spec: WireSpec; signatures: Entries<WireSignature<ByteRange, Tensor>> };
  encodeMetadata(
    spec: WireSpec,
    signatures: Entries<WireSignature<Uint8Array, Uint8Array>>,
  ): Uint8Array<ArrayBuffer>;
  decodeMetadataRequest(bytes: Handle, size: number): WireSpec;
  encodeMetadataRequest(spec: WireSpec): Uint8Array<ArrayBuffer>;
}

export const serving = /* @__PURE__ */ new Module<Serving>(instantiate);

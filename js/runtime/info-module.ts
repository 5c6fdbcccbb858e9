// The functions of src/bindings/tensor_info.cc.
import instantiate from "../generated/info.js";
import type { Problem, TensorInfo } from "../tensor-info.js";
import type { Handle } from "./host.js";
import { Module } from "./module.js";

interface Info {
  decodeTensorInfo(bytes: Handle, size: number): TensorInfo;
  encodeTensorInfo(info: object): Uint8Array<ArrayBuffer>;
  checkTensor(dtype: number, shape: number[], info: object): Omit<Problem, "name" | "message">[];
}

export const infoModule = /* @__PURE__ */ new Module<Info>(instantiate);

// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  decodeTensorInfo(bytes: Handle, size: number): import("../core/tensor-info.js").TensorInfo;
  encodeTensorInfo(value: import("../core/tensor-info.js").CheckedInfo): Uint8Array<ArrayBuffer>;
}

export default function instantiate(settings: object): Bindings;

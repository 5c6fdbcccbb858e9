// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../runtime/host.js";

export interface Bindings {
  decodeTensorInfo(bytes: Handle, size: number): import("../tensor-info.js").TensorInfo;
  encodeTensorInfo(value: import("../tensor-info.js").CheckedInfo): Uint8Array<ArrayBuffer>;
}

export default function instantiate(settings: object): Bindings;

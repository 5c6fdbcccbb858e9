// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  validate(tensor: Handle): void;
  cast(tensor: Handle, dtype: number, exact: boolean): Handle;
  listMetadata(bytes: Handle, size: number, tensors: number): import("../core/variants.js").ListMetadata;
  checkTensor(dtype: number, shape: number[], wantedEncoding: string, wantedDtype: number, wantedShape: number[] | null): Omit<import("../core/tensor-info.js").Problem, 'name' | 'message'>[];
}

export default function instantiate(settings: object): Bindings;

// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  validate(given: import("../base/check.js").Checked): void;
  cast(given: import("../base/check.js").Checked, dtype: number, overflow: number): import("../base/types.js").Tensor;
  unsetSlots(metadata: Uint8Array, tensors: number): number[];
  checkTensor(dtype: number, shape: number[], wantedEncoding: string, wantedDtype: number, wantedShape: number[] | null): Omit<import("../core/check-tensor.js").Problem, 'name' | 'message'>[];
  position(dtype: number, shape: number[], length: number, index: number[]): number;
  slice(whole: import("../base/check.js").Checked, slice: import("../base/check.js").CheckedSlice): import("../base/types.js").Tensor;
  transpose(given: import("../base/check.js").Checked, axes: number[]): import("../base/types.js").Tensor;
  gather(flat: import("../base/check.js").Checked, shape: number[], strides: number[], offset: number): import("../base/types.js").Tensor;
  join(tensors: import("../base/check.js").Checked[], firstAlike: Handle, alikeCount: number, axis: number, addsAxis: boolean): import("../base/types.js").Tensor;
  argmax(given: import("../base/check.js").Checked, axis: number): import("../base/types.js").Tensor;
  topK(given: import("../base/check.js").Checked, k: number): { values: import("../base/types.js").Tensor; indices: import("../base/types.js").Tensor };
  fromPixels(pixels: import("../base/check.js").Checked, settings: import("../ops/image.js").PixelSettings): import("../base/types.js").Tensor;
  toRgba(picture: import("../base/check.js").Checked, isChannelsFirst: boolean, range: number[] | undefined): import("../base/types.js").Tensor;
}

declare const compile: Compile<Bindings>;
export default compile;

// Compiles only if the types narrow on dtype and refuse what they should.
import { cast, decode, type Tensor, tensor, toArray, toImage } from "tensorproto";
import { open } from "tensorproto/files";

declare const bytes: Uint8Array;

const any: Tensor = decode(bytes);
export const narrowed: BigInt64Array | undefined = any.dtype === "int64" ? any.data : undefined;
export const asked: Uint8Array[] = decode(bytes, { dtype: "string" }).data;
export const bits: Uint16Array = cast(any, "float16").data;
export const made: Int8Array = tensor([1], { dtype: "int4" }).data;
export const values: unknown = toArray(any);
// @ts-expect-error The dtype is not known yet.
export const unchecked: Float32Array = any.data;
// @ts-expect-error The array does not fit the dtype.
export const mismatched: Tensor = { dtype: "int32", shape: [], data: new Float32Array(1) };

export const own: Uint8Array = tensor(new Uint8Array(3)).data;
export const clamped: Uint8Array = tensor(new Uint8ClampedArray(3), { shape: [1, 3] }).data;
export const converted: Float32Array = tensor(new Uint8Array(3), { dtype: "float32" }).data;
export const filled: Float32Array = decode(bytes, { into: new Float32Array(3) }).data;
export const blob = new Blob([decode(bytes, { dtype: "string" }).data[0]]);
export const given: Tensor = { dtype: "string", shape: [], data: [bytes] };
// @ts-expect-error The array is not the dtype's.
decode(bytes, { dtype: "int32", into: new Float32Array(3) });

declare const context: CanvasRenderingContext2D;
context.putImageData(toImage(any), 0, 0);

export async function count(): Promise<number> {
  await using file = await open("model.keras");
  return file.metaGraphs.length;
}

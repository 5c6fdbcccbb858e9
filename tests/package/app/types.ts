// Compiles only if the types narrow on dtype and refuse what they should.
import {
  argmax,
  at,
  cast,
  decode,
  encode,
  fromImage,
  slice,
  stack,
  type Tensor,
  tensor,
  toArray,
  toImage,
  toNdarray,
  topK,
  transpose,
} from "tensorproto";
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

/** This compiles only if each value has exactly the type that is named, and is not `any`. */
declare function is<Wanted>(): <Found extends Wanted>(
  value: Found,
  ...refusal: 0 extends 1 & Found ? [never] : [Wanted] extends [Found] ? [] : [never]
) => void;

is<Float32Array>()(tensor([1, 2]).data);
is<Float32Array>()(tensor([[1], [2]], [-1]).data);
is<BigInt64Array>()(tensor([1n]).data);
is<Uint8Array[]>()(tensor(["a"]).data);
is<"bool">()(tensor([[true, false]]).dtype);
is<"string">()(tensor([bytes]).dtype);
is<"complex64">()(tensor({ re: 1, im: 0 }).dtype);
is<"int16">()(tensor([new Int16Array(2)]).dtype);
is<"int32">()(tensor([1], [1], "int32").dtype);

const grid = tensor([[1, 2]]);
is<number>()(toArray(grid, { rank: 2 })[0][0]);
is<bigint>()(toArray(tensor(1n), { rank: 0 }));
is<number>()(at(grid, [0, 0]));
is<boolean>()(at(tensor([true]), [0]));
is<"float32">()(transpose(slice(stack([grid]), 0)).dtype);
is<"float16">()(topK(cast(grid, "float16"), 1).values.dtype);
is<Int32Array>()(argmax(grid).data);
is<Int8Array>()(toNdarray(cast(grid, "int8")).data);
is<Float32Array>()(toNdarray(cast(grid, "float16")).data);

const pixels = context.getImageData(0, 0, 1, 1);
is<"uint8">()(fromImage(pixels, { channels: 3 }).dtype);
is<"uint16">()(fromImage({ width: 1, height: 1, data: new Uint16Array(1) }).dtype);
is<"float16">()(fromImage(pixels, { dtype: "float16", layout: "chw" }).dtype);
is<"float32">()(fromImage(pixels, { range: [-1, 1] }).dtype);
// @ts-expect-error There is no such option.
fromImage(pixels, { dtype: "float32", stddev: [1] });

export const bodies = [new Blob([grid.data]), new Response(decode(bytes, { dtype: "int8" }).data)];

/** This is how ONNX Runtime declares an output, which may be of any dtype. */
declare const output: {
  readonly type: "float32" | "float16" | "int64" | "string";
  readonly dims: readonly number[];
  readonly data: Float32Array | Uint16Array | BigInt64Array | string[];
};
encode({ dtype: output.type, shape: output.dims, data: output.data });
is<number>()(at({ dtype: "float32", shape: output.dims, data: output.data }, [0]));

import { TensorProtoError, unexpected } from "../base/errors.js";
import { typedArrayName } from "../base/arrays.js";
import {
  checkDType,
  checkInteger,
  checkList,
  checkObject,
  checkOptions,
  checkTensorTypes,
} from "../base/check.js";
import { analysis } from "../wasm/analysis-module.js";
import { tensor } from "../core/tensor.js";
import type { DType, Tensor } from "../base/types.js";
import { gather } from "./strided.js";

/** An `ImageData`, or any buffer of grey, grey and alpha, RGB or RGBA pixels. */
export interface Pixels {
  width: number;
  height: number;
  /** 8-bit, 16-bit or float values. */
  data: ArrayBufferView;
  /** From 1 to 4. By default, what the length of `data` implies. */
  channels?: number;
  /** Elements of `data` from the start of one row to the next; negative for bottom-up rows. */
  stride?: number;
  /** Whether each channel is a plane of its own, `height` rows long. */
  planar?: boolean;
}

export interface RgbaImage {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** In a program that has the DOM's types, an `ImageData`. */
type CanvasImage = typeof globalThis extends { ImageData: { prototype: infer T } }
  ? RgbaImage & T
  : RgbaImage;

function convert(image: Tensor, channels: number, dtype: DType, [black, white] = [0, 0]): Tensor {
  const checked = checkTensorTypes(image);
  const { number } = checkDType(dtype);
  return analysis.callForTensor((wasm, host) =>
    wasm.convertImage(host.hold(checked), channels, number, black, white),
  );
}

/**
 * Copies an image into a `[height, width, channels]` tensor of the pixels' own type. Asking for
 * other `channels` drops or adds alpha, and turns colour to grey by its luma.
 */
export function fromImage(image: Pixels, options: { channels?: number } = {}): Tensor {
  const given = checkObject(image, "an image as { width, height, data }");
  const { data, planar } = given;
  if (typedArrayName(data) === undefined) unexpected("pixels in a typed array", data);
  const flat = tensor(data as ArrayBufferView);
  const width = checkInteger(given.width, "width", 1);
  const height = checkInteger(given.height, "height", 1);
  const isPacked = given.stride === undefined;
  if (!isPacked && given.channels === undefined)
    unexpected("channels along with stride", undefined);
  const implied = flat.data.length / (width * height);
  const depth =
    given.channels === undefined ? implied : checkInteger(given.channels, "channels", 1, 4);
  if (isPacked && (depth !== implied || ![1, 2, 3, 4].includes(depth))) {
    const expected = `${width} x ${height} pixels of ${given.channels === undefined ? "1 to 4" : depth} channels`;
    throw new TensorProtoError(
      "SIZE_MISMATCH",
      `expected ${expected}, found ${flat.data.length} values; padded rows need a stride`,
    );
  }
  const row = planar ? width : width * depth;
  const stride = checkInteger(given.stride ?? row, "stride", Number.MIN_SAFE_INTEGER);
  if (Math.abs(stride) < row) unexpected(`a stride of at least a row's ${row} elements`, stride);
  const strides = planar ? [stride, 1, Math.abs(stride) * height] : [stride, depth, 1];
  const pixels = gather(
    flat,
    [height, width, depth],
    strides,
    stride < 0 ? -stride * (height - 1) : 0,
  );
  const channels = checkInteger(checkOptions(options).channels ?? depth, "channels", 1, 4);
  return channels === depth ? pixels : convert(pixels, channels, pixels.dtype);
}

/**
 * Turns `[height, width]` or `[height, width, 1 to 4]` into 8-bit RGBA; in a browser, an
 * `ImageData`. `range` gives the values of black and white: by default 0 and, for floats and bool
 * 1, for uint16 65535, for other integers 255.
 */
export function toImage(
  image: Tensor,
  options: { range?: readonly [number, number] } = {},
): CanvasImage {
  const { range } = checkOptions(options);
  const levels = range === undefined ? undefined : checkList(range, "range", Number);
  if (
    levels &&
    (levels.length !== 2 || !levels.every(Number.isFinite) || levels[0] === levels[1])
  ) {
    unexpected("range as two different finite numbers", range);
  }
  const rgba = convert(
    image,
    4,
    "uint8",
    levels as [number, number] | undefined,
  ) as Tensor<"uint8">;
  const [height, width] = rgba.shape as [number, number];
  const data = new Uint8ClampedArray(rgba.data.buffer as ArrayBuffer);
  return "ImageData" in globalThis && data.length > 0
    ? new ImageData(data, width, height)
    : ({ width, height, data } as CanvasImage);
}

// Turns the pixels of a canvas into a model's input, and a model's output into pixels.
import { typedArrayName } from "../base/arrays.js";
import { checkDType, checkInteger, checkObject, checkTensorTypes } from "../base/check.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import type { NumericArray, NumericDType, Tensor, TensorLike } from "../base/types.js";
import { dtypeOfArray, type OwnDType } from "../core/tensor.js";
import { ops } from "../wasm/ops-module.js";

/** An `ImageData`, or any buffer of grey, grey and alpha, RGB or RGBA pixels. */
export interface Pixels<Data extends ArrayBufferView = ArrayBufferView> {
  /** The number of pixels in a row. */
  width: number;
  /** The number of rows. */
  height: number;
  /** A typed array of 8-bit, 16-bit or float values. */
  data: Data;
  /** The number of values in a pixel, from 1 to 4. By default it is what the length of `data` implies. */
  channels?: number;
  /** The elements of `data` from the start of one row to the next. It is negative for bottom-up rows. */
  stride?: number;
  /** Whether each channel is a plane of its own, `height` rows long. */
  planar?: boolean;
}

/** The options of {@link toImage}. {@link fromImage} has them too. */
export interface ToImageOptions {
  /**
   * The tensor's values for black and for white. By default black is 0, and white is 1 for floats and
   * bool, 65535 for uint16, and 255 for other integers.
   */
  range?: readonly [black: number, white: number];
  /** The tensor's order of axes: `"hwc"`, the default, has the channels last, and `"chw"` first. */
  layout?: "hwc" | "chw";
}

/** The options of {@link fromImage}. */
export interface FromImageOptions<D extends NumericDType = NumericDType> extends ToImageOptions {
  /**
   * 1 for grey, 2 for grey and alpha, 3 for RGB or 4 for RGBA. By default the result has the picture's
   * channels, and a canvas has 4. Colour becomes grey by its BT.601 luma.
   */
  channels?: number;
  /** By default this is float32 if `range`, `mean` or `std` is given, and else the pixels' own type. */
  dtype?: D;
  /** One number for each channel, which is subtracted once the values are in `range`. */
  mean?: readonly number[];
  /** One number for each channel, by which the values are divided last. */
  std?: readonly number[];
}

/** 8-bit RGBA pixels. */
export interface RgbaImage {
  /** The number of pixels in a row. */
  width: number;
  /** The number of rows. */
  height: number;
  /** Four bytes for each pixel, row by row. */
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** In a program that has the DOM's types, this is an `ImageData`. */
type CanvasImage = typeof globalThis extends { ImageData: { prototype: infer T } }
  ? RgbaImage & T
  : RgbaImage;

/** All that the C++ needs to convert pixels. `depth` is the number of the source's channels. */
export interface PixelSettings {
  height: number;
  width: number;
  depth: number;
  stride: number;
  isPlanar: boolean;
  dtype: number;
  channels: number;
  isChannelsFirst: boolean;
  range: number[] | undefined;
  mean: number[] | undefined;
  std: number[] | undefined;
}

const TO_OPTIONS: OptionNames<ToImageOptions> = { range: true, layout: true };
const FROM_OPTIONS: OptionNames<FromImageOptions> = {
  range: true,
  layout: true,
  channels: true,
  dtype: true,
  mean: true,
  std: true,
};

/** Gives undefined for anything but an array or a typed array of finite numbers. */
function finiteNumbers(list: unknown): number[] | undefined {
  const numbers = Array.isArray(list) || typedArrayName(list) ? [...(list as number[])] : undefined;
  return numbers?.every(Number.isFinite) ? numbers : undefined;
}

function checkRange(range: unknown): number[] | undefined {
  if (range === undefined) return undefined;
  const levels = finiteNumbers(range);
  return levels?.length === 2 && levels[0] !== levels[1]
    ? levels
    : unexpected("range as two different finite numbers", range);
}

function isChannelsFirst(layout: unknown = "hwc"): boolean {
  if (layout !== "hwc" && layout !== "chw") unexpected('layout as "hwc" or "chw"', layout);
  return layout === "chw";
}

function checkForEachChannel(list: unknown, name: "mean" | "std", channels: number): number[] {
  if (list === undefined) return new Array<number>(channels).fill(name === "std" ? 1 : 0);
  const numbers = finiteNumbers(list) ?? unexpected(`${name} as an array of finite numbers`, list);
  if (name === "std" && numbers.includes(0)) unexpected("std without a zero", 0);
  if (numbers.length === channels) return numbers;
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    `expected ${name} for each of ${channels} channels, found ${numbers.length}; the option channels says how many the result has`,
  );
}

function checkGeometry(image: Record<string, unknown>, length: number) {
  const width = checkInteger(image.width, "width", 1);
  const height = checkInteger(image.height, "height", 1);
  const isPacked = image.stride === undefined;
  if (!isPacked && image.channels === undefined)
    unexpected("channels along with stride", undefined);
  const implied = length / (width * height);
  const depth =
    image.channels === undefined ? implied : checkInteger(image.channels, "channels", 1, 4);
  if (isPacked && (depth !== implied || ![1, 2, 3, 4].includes(depth))) {
    const expected = `${width} x ${height} pixels of ${image.channels === undefined ? "1 to 4" : depth} channels`;
    throw new TensorProtoError(
      "SIZE_MISMATCH",
      `expected ${expected}, found ${length} values; padded rows need a stride`,
    );
  }
  const isPlanar = Boolean(image.planar);
  const row = isPlanar ? width : width * depth;
  const stride = checkInteger(image.stride ?? row, "stride", Number.MIN_SAFE_INTEGER);
  if (Math.abs(stride) < row) unexpected(`a stride of at least a row's ${row} elements`, stride);
  return { height, width, depth, stride, isPlanar };
}

/**
 * Copies a picture into a tensor of shape `[height, width, channels]`. In the same pass it can drop
 * alpha, scale and normalize the values, and put the channels first.
 *
 * @example
 * const input = fromImage(context.getImageData(0, 0, 224, 224), {
 *   channels: 3,
 *   dtype: "float32",
 *   mean: [0.485, 0.456, 0.406],
 *   std: [0.229, 0.224, 0.225],
 *   layout: "chw",
 * });
 */
export function fromImage<D extends NumericDType>(
  image: Pixels,
  options: FromImageOptions<D> & { dtype: D },
): Tensor<D>;
/** Copies a picture into a tensor of the pixels' own type, such as uint8 for a canvas. */
export function fromImage<Data extends ArrayBufferView>(
  image: Pixels<Data>,
  options?: Pick<FromImageOptions, "channels" | "layout"> &
    Partial<Record<"dtype" | "range" | "mean" | "std", undefined>>,
): Tensor<OwnDType<Data>>;
/** Copies a picture into a float32 tensor, with its values scaled or normalized. */
export function fromImage(
  image: Pixels,
  options: FromImageOptions<never> & ({ range: object } | { mean: object } | { std: object }),
): Tensor<"float32">;
/** Copies a picture into a tensor, with options that are known only when the program runs. */
export function fromImage(image: Pixels, options?: FromImageOptions): Tensor<NumericDType>;
export function fromImage(image: Pixels, options?: FromImageOptions): Tensor {
  const given = checkOptions(options, FROM_OPTIONS);
  const picture = checkObject(image, "an image as { width, height, data }");
  const data = picture.data as NumericArray;
  const advice = "for a canvas, use context.getImageData(0, 0, width, height)";
  const arrayName =
    typedArrayName(data) ?? unexpected("pixels in a typed array", data, "INVALID_ARGUMENT", advice);
  const own = dtypeOfArray(arrayName);
  const pixels = checkTensorTypes({ dtype: own.name, shape: [data.length], data });
  const { height, width, depth, stride, isPlanar } = checkGeometry(picture, data.length);
  const channels = checkInteger(given.channels ?? depth, "channels", 1, 4);
  const isNormalized = (given.mean ?? given.std) !== undefined;
  const usual = isNormalized || given.range !== undefined ? "float32" : own.name;
  const settings: PixelSettings = {
    height,
    width,
    depth,
    stride,
    isPlanar,
    dtype: checkDType(given.dtype ?? usual).number,
    channels,
    isChannelsFirst: isChannelsFirst(given.layout),
    range: checkRange(given.range),
    mean: isNormalized ? checkForEachChannel(given.mean, "mean", channels) : undefined,
    std: isNormalized ? checkForEachChannel(given.std, "std", channels) : undefined,
  };
  return ops.call((wasm) => wasm.fromPixels(pixels, settings));
}

/**
 * Turns a tensor of shape `[height, width]` or `[height, width, 1 to 4 channels]` into 8-bit RGBA. In a
 * browser the result is an `ImageData`. Leading axes of size 1 are dropped, so a batch of one works.
 *
 * @example
 * context.putImageData(toImage(mask, { range: [0, 1] }), 0, 0);
 */
export function toImage(image: TensorLike, options?: ToImageOptions): CanvasImage {
  const given = checkOptions(options, TO_OPTIONS);
  const [range, isFirst] = [checkRange(given.range), isChannelsFirst(given.layout)];
  const checked = checkTensorTypes(image);
  const rgba = ops.call((wasm) => wasm.toRgba(checked, isFirst, range)) as Tensor<"uint8">;
  const [height, width] = rgba.shape as [number, number];
  const data = new Uint8ClampedArray(rgba.data.buffer as ArrayBuffer);
  return "ImageData" in globalThis && data.length > 0
    ? new ImageData(data, width, height)
    : ({ width, height, data } as CanvasImage);
}

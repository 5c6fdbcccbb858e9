// Decodes PNG and JPEG pictures to the pixels that TensorFlow gives.
import { checkBytes, checkInteger, checkList } from "../base/check.js";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import type { Bytes, Tensor } from "../base/types.js";
import { PICTURE_FORMATS } from "../generated/formats/images/decode.js";
import { DEFAULT_MAX_PICTURE_BYTES } from "../generated/formats/images/picture.js";
import compile from "../generated/images.js";
import { base64MediaFormatOf, mediaFormatOf } from "../io/magic.js";
import { Module } from "../wasm/module.js";

type PictureDType = "uint8" | "uint16";

/** The options of {@link decodeImage}. */
export interface DecodeImageOptions<D extends PictureDType = PictureDType> {
  /**
   * 1 for grey, 2 for grey and alpha, 3 for RGB or 4 for RGBA. By default, or with 0, the picture
   * keeps its own channels. A JPEG gives only 1 or 3.
   */
  channels?: number;
  /**
   * `"uint8"` by default, as in TensorFlow. `"uint16"` keeps all the bits of a 16-bit PNG, and
   * scales the values of any other picture up.
   */
  dtype?: D;
  /** The height and width to resize to, as `tf.image.resize` does, with each value rounded. */
  size?: readonly [height: number, width: number];
  /** The most bytes that the pixels may take, before and after resizing. 256 MiB by default. */
  maxBytes?: number;
}

const IMAGE_OPTIONS: OptionNames<DecodeImageOptions> = {
  channels: true,
  dtype: true,
  size: true,
  maxBytes: true,
};

const MAX_SIDE = 1_000_000;

const images = /* @__PURE__ */ new Module(compile);

function checkSize(size: unknown): number[] {
  const sides = checkList(size, "size", (side) => checkInteger(side, "a side", 1, MAX_SIDE));
  return sides.length === 2 ? sides : unexpected("size as [height, width]", size);
}

function describeBytes(bytes: Uint8Array): string {
  const written = base64MediaFormatOf(bytes);
  if (written) return `base64 text of ${written.title}; decode the base64 first`;
  if (bytes.length === 0) return "no bytes";
  const start = quote(String.fromCharCode(...bytes.subarray(0, 8)));
  return `${bytes.length} ${bytes.length === 1 ? "byte" : "bytes"} starting with ${start}`;
}

/** The picture's place in PICTURE_FORMATS. */
function checkFormat(bytes: Uint8Array): number {
  const format = mediaFormatOf(bytes);
  const place = PICTURE_FORMATS.findIndex((name) => name === format?.name);
  if (place >= 0) return place;
  throw new TensorProtoError(
    format?.type.startsWith("image/") ? "UNSUPPORTED" : "WRONG_FORMAT",
    `expected a PNG or a JPEG, found ${format?.title ?? describeBytes(bytes)}`,
  );
}

/**
 * Decodes a picture to a tensor of `[height, width, channels]`. A PNG gives the pixels of
 * `tf.io.decode_png`, and a JPEG those of `tf.io.decode_jpeg` with `dct_method="INTEGER_ACCURATE"`.
 *
 * @example
 * ```js
 * const photo = decodeImage(jpegBytes, { channels: 3, size: [224, 224] });
 * const depth = decodeImage(pngBytes, { dtype: "uint16" });
 * ```
 */
export function decodeImage<D extends PictureDType = "uint8">(
  bytes: Bytes,
  options?: DecodeImageOptions<D>,
): Tensor<D> {
  const given = checkOptions(options, IMAGE_OPTIONS);
  const { dtype = "uint8" } = given;
  if (dtype !== "uint8" && dtype !== "uint16") unexpected('dtype as "uint8" or "uint16"', dtype);
  const depth = dtype === "uint8" ? 1 : 2;
  const channels = checkInteger(given.channels ?? 0, "channels", 0, 4);
  const [height = 0, width = 0] = given.size === undefined ? [] : checkSize(given.size);
  const maxBytes = checkInteger(given.maxBytes ?? DEFAULT_MAX_PICTURE_BYTES, "maxBytes", 0);
  const input = checkBytes(bytes);
  const format = checkFormat(input);
  return images.call((wasm, host) =>
    wasm.decode(format, host.hold(input), input.length, depth, channels, height, width, maxBytes),
  ) as Tensor<D>;
}

/** The dtype and the shape in which a picture loses nothing, from its header alone. */
export function measureImage(bytes: Uint8Array): { dtype: PictureDType; shape: number[] } {
  const format = checkFormat(bytes);
  const [depth, ...shape] = images.call(
    (wasm, host) => host.value(wasm.measure(format, host.hold(bytes), bytes.length)) as Uint32Array,
  );
  return { dtype: depth === 1 ? "uint8" : "uint16", shape };
}

// Decodes PNG and JPEG pictures to the pixels that TensorFlow gives.
import instantiate from "../generated/images.js";
import { DEFAULT_MAX_PICTURE_BYTES } from "../generated/formats/images/picture.js";
import { checkBytes, checkInteger, checkList } from "../base/check.js";
import { unexpected } from "../base/errors.js";
import { Module } from "../wasm/module.js";
import type { Bytes, Tensor } from "../base/types.js";
import { checkOptions, type OptionNames } from "../base/options.js";

export interface DecodeImageOptions {
  /** 1 for grey, 2 for grey and alpha, 3 for RGB or 4 for RGBA. By default, or with 0, its own. */
  channels?: number;
  /** The height and width to resize to, as `tf.image.resize` does, with each value rounded. */
  size?: readonly [height: number, width: number];
  /** The most that the pixels may take, before and after resizing. 256 MiB by default. */
  maxBytes?: number;
}

const IMAGE_OPTIONS: OptionNames<DecodeImageOptions> = {
  channels: true,
  size: true,
  maxBytes: true,
};

const MAX_SIDE = 1_000_000;

const images = /* @__PURE__ */ new Module(instantiate);

function checkSize(size: unknown): number[] {
  const sides = checkList(size, "size", (side) => checkInteger(side, "a side", 1, MAX_SIDE));
  return sides.length === 2 ? sides : unexpected("size as [height, width]", size);
}

/**
 * Decodes a picture to `[height, width, channels]`: a PNG as `tf.io.decode_png` does, and a JPEG as
 * `tf.io.decode_jpeg` does with `dct_method="INTEGER_ACCURATE"`.
 */
export function decodeImage(bytes: Bytes, options?: DecodeImageOptions): Tensor<"uint8"> {
  const given = checkOptions(options, IMAGE_OPTIONS);
  const channels = checkInteger(given.channels ?? 0, "channels", 0, 4);
  const [height = 0, width = 0] = given.size === undefined ? [] : checkSize(given.size);
  const maxBytes = checkInteger(given.maxBytes ?? DEFAULT_MAX_PICTURE_BYTES, "maxBytes", 0);
  const input = checkBytes(bytes);
  return images.callForTensor((wasm, host) =>
    wasm.decode(host.hold(input), input.length, channels, height, width, maxBytes),
  ) as Tensor<"uint8">;
}

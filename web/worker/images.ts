// Tiles of a contact sheet, and strings that hold encoded images.
import { stats, tensor, toImage } from "tensorproto";
import { decodeImage } from "tensorproto/images";
import { SPECIAL_COLOURS, specialName } from "../display/colours.js";
import { positionOf, product, type Range, sequence, stridesOf } from "../display/geometry.js";
import { type ImageLayout, MAX_MASK_LEVEL, tileOrigin } from "../display/layouts.js";
import { measureImage, mediaFormatOf } from "../display/library.js";
import type { Numbers } from "./elements.js";

export interface Picture {
  position: number;
  blob: Blob;
  /** The picture with its highest value as white, if it is a mask. */
  mask?: { image: ImageData; white: number };
}

/** A larger image is thinned to every nth pixel. */
const MAX_SIDE = 1536;

/** Every browser draws these. */
const DRAWN_FORMATS = ["png", "jpeg", "gif", "webp", "bmp"];

export function drawTiles(
  numbers: Numbers,
  shape: number[],
  layout: ImageLayout,
  tiles: Range,
  range: [black: number, white: number],
): ImageData[] {
  const strides = stridesOf(shape);
  const step = Math.ceil(Math.max(shape[layout.height]!, shape[layout.width]!) / MAX_SIDE);
  const height = Math.ceil(shape[layout.height]! / step);
  const width = Math.ceil(shape[layout.width]! / step);
  const [down, across] = [step * strides[layout.height]!, step * strides[layout.width]!];
  const [depth, inward] =
    layout.channels === null ? [1, 0] : [shape[layout.channels]!, strides[layout.channels]!];
  const values = new Float64Array(height * width * depth);
  return sequence(tiles.start, tiles.end).map((tile) => {
    const origin = positionOf(tileOrigin(shape, layout, tile), shape);
    for (let y = 0, at = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        for (let z = 0; z < depth; z++)
          values[at++] = numbers[origin + y * down + x * across + z * inward]!;
      }
    }
    const image = toImage(tensor(values, { shape: [height, width, depth] }), { range });
    values.forEach((value, at) => {
      if (Number.isFinite(value)) return;
      image.data.set([...SPECIAL_COLOURS[specialName(value)], 255], 4 * Math.floor(at / depth));
    });
    return image;
  });
}

export function pictureType(bytes: Uint8Array): string | undefined {
  const format = mediaFormatOf(bytes);
  return format && DRAWN_FORMATS.includes(format.name) ? format.type : undefined;
}

/** A grey PNG of a few low values is a mask, which a browser would draw all black. */
function maskOf(png: Uint8Array): Picture["mask"] {
  try {
    const { dtype, shape } = measureImage(png);
    if (shape[2] !== 1 || product(shape) > MAX_SIDE ** 2) return undefined;
    const pixels = decodeImage(png, { dtype });
    const { max: white } = stats(pixels, { bins: 0 });
    if (white === 0 || white > MAX_MASK_LEVEL) return undefined;
    return { image: toImage(pixels, { range: [0, white] }), white };
  } catch {
    // The browser may still draw a part of a damaged picture, or says that it cannot.
    return undefined;
  }
}

export function picturesOf(strings: Uint8Array[], page: Range): { total: number; page: Picture[] } {
  const positions = sequence(0, strings.length).filter((at) => pictureType(strings[at]!));
  return {
    total: positions.length,
    page: positions.slice(page.start, page.end).map((position) => {
      const bytes = strings[position]!;
      const blob = new Blob([bytes.slice()], { type: pictureType(bytes) });
      return { position, blob, mask: blob.type === "image/png" ? maskOf(bytes) : undefined };
    }),
  };
}

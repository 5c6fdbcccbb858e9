// What the table of records shows of one record's features.
import {
  decode,
  formatElements,
  inspect,
  type NumericDType,
  tensor as tensorOf,
  type Tensor,
} from "tensorproto";
import type { SequenceExample } from "tensorproto/examples";
import { product, sequence } from "../display/geometry.js";
import { imageLayouts, MIN_PICTURE } from "../display/layouts.js";
import { byteSize, plural, shapeText, typeText, visible } from "../display/words.js";
import { isNumeric, pick, utf8Text } from "./elements.js";
import { drawTiles, picturesOf } from "./images.js";
import { Loaded } from "./loaded.js";

export interface Cell {
  text: string;
  /** What the text leaves out, such as "784 values". */
  remark?: string;
  thumbnails?: (Blob | ImageData)[];
}

type Size = [height: number, width: number];

const MAX_VALUES = 6;
const MAX_CHARACTERS = 60;
const MAX_THUMBNAILS = 3;
const MAX_THUMBNAIL_ELEMENTS = 1 << 20;
const CHANNEL_COUNTS = [1, 3, 4];

/** A tensor's first image, if its shape suggests any. A matrix counts as a grey one. */
function thumbnailsOf(tensor: Tensor): ImageData[] | undefined {
  const { shape } = tensor;
  if (!isNumeric(tensor) || product(shape) > MAX_THUMBNAIL_ELEMENTS) return undefined;
  const loaded = new Loaded(tensor);
  const { min, max } = loaded.stats!;
  const [layout] = imageLayouts(shape, { hasNegatives: min < 0 });
  const isMatrix = shape.length === 2 && Math.min(...shape) >= MIN_PICTURE;
  if (!layout || !(layout.likely || isMatrix)) return undefined;
  const levels: [number, number] = tensor.dtype === "uint8" && max > 127 ? [0, 255] : [min, max];
  if (!(levels[0] < levels[1])) return undefined;
  return drawTiles(loaded.numbers, shape, layout, { start: 0, end: 1 }, levels);
}

/** Bytes that `tf.io.serialize_tensor` wrote. */
function embeddedCell(bytes: Uint8Array): Cell | null {
  try {
    const { dtype, shape, fields } = inspect(bytes);
    if (fields.some(({ name }) => name === null)) return null;
    const remark = `tensor, ${typeText({ dtype, shape })}`;
    if (product(shape) > MAX_THUMBNAIL_ELEMENTS) return { text: "", remark };
    const tensor = decode(bytes);
    const thumbnails = thumbnailsOf(tensor);
    return { text: thumbnails ? "" : valuesText(tensor), remark, thumbnails };
  } catch {
    return null;
  }
}

/** The size that a record states for its picture, in features such as `height` or `image/width`. */
function statedSize(features: SequenceExample["context"]): Size | undefined {
  const side = (pattern: RegExp): number => {
    const [, list] = Object.entries(features).find(([name]) => pattern.test(name)) ?? [];
    return list?.dtype === "int64" && list.data.length === 1 ? Number(list.data[0]) : 0;
  };
  const size: Size = [side(/(^|[/_])(height|rows)$/i), side(/(^|[/_])(width|cols)$/i)];
  return size.every((length) => length > 0) ? size : undefined;
}

/** Bytes, or a list of numbers, that are just as many as the pixels of the stated size need. */
function rawPixelsCell(feature: Tensor, size: Size): Cell | null {
  const values =
    feature.dtype === "string" && feature.data.length === 1 ? feature.data[0]! : feature.data;
  const channels = values.length / product(size);
  if (Array.isArray(values) || !CHANNEL_COUNTS.includes(channels)) return null;
  const shape = [...size, channels];
  const dtype = (feature.dtype === "string" ? "uint8" : feature.dtype) as NumericDType;
  const thumbnails = thumbnailsOf(tensorOf(values, { dtype, shape }));
  return thumbnails ? { text: "", remark: `pixels, ${shapeText(shape)}`, thumbnails } : null;
}

function valuesText(tensor: Tensor): string {
  const count = product(tensor.shape);
  const head = pick(tensor, sequence(0, Math.min(count, MAX_VALUES)));
  const texts =
    head.dtype === "string"
      ? head.data.map((bytes) => utf8Text(bytes) ?? `(${byteSize(bytes.length)})`)
      : formatElements(head);
  return visible(texts.join(", ") + (count > MAX_VALUES ? ", …" : ""), MAX_CHARACTERS);
}

function cellOf(tensor: Tensor, size?: Size): Cell {
  const count = product(tensor.shape);
  const remark = count === 0 || count > MAX_VALUES ? plural(count, "value") : undefined;
  if (tensor.dtype === "string") {
    const { total, page } = picturesOf(tensor.data, { start: 0, end: MAX_THUMBNAILS });
    const more = total > MAX_THUMBNAILS ? plural(total, "image") : undefined;
    const white = page[0]?.mask && `white is ${page[0].mask.white}`;
    const thumbnails = page.map(({ blob, mask }) => mask?.image ?? blob);
    if (total > 0) return { text: "", remark: more ?? white, thumbnails };
    const embedded = count === 1 ? embeddedCell(tensor.data[0]!) : null;
    if (embedded) return embedded;
  }
  return (size && rawPixelsCell(tensor, size)) ?? { text: valuesText(tensor), remark };
}

/** A feature list shows its first step. */
const listCell = (steps: Tensor[]): Cell => ({
  ...(steps[0] ? cellOf(steps[0]) : { text: "" }),
  remark:
    steps.length > 1 ? `first of ${plural(steps.length, "step")}` : plural(steps.length, "step"),
});

/** The names of a list's classes go under their numbers. */
function labelledCell(list: Tensor<"int64">, names: string[]): Cell {
  const head = [...list.data.subarray(0, MAX_VALUES)].map((label) => names[Number(label)] ?? "–");
  return { text: valuesText(list), remark: visible(head.join(", "), MAX_CHARACTERS) };
}

export function cellsOf(
  { context, featureLists }: SequenceExample,
  labels: Map<string, string[]>,
): Map<string, Cell> {
  const size = statedSize(context);
  const contextCell = (name: string, list: Tensor): Cell =>
    list.dtype === "int64" && labels.has(name)
      ? labelledCell(list, labels.get(name)!)
      : cellOf(list, size);
  return new Map([
    ...Object.entries(context).map(([name, list]) => [name, contextCell(name, list)] as const),
    ...Object.entries(featureLists).map(([name, steps]) => [name, listCell(steps)] as const),
  ]);
}

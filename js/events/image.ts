// The PNG files of an image summary.
import { cast } from "../core/cast.js";
import { joinBytes } from "../io/data.js";
import { mediaFormatOf } from "../io/magic.js";
import { requireNode } from "../io/node.js";
import { checkBytes, checkTensorTypes, isBytes } from "../base/check.js";
import { TensorProtoError } from "../base/errors.js";
import type { Bytes, Tensor } from "../base/types.js";
import type { Warn } from "../base/warnings.js";
import { stats } from "../ops/values.js";

export interface Images {
  width: number;
  height: number;
  files: Uint8Array[];
}

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
/** PNG's colour type for one to four channels. */
const COLOUR_TYPES = [0, 4, 2, 6];
const [WIDTH_AT, HEIGHT_AT] = [16, 20];

function bigEndian(number: number): Uint8Array {
  const bytes = new Uint8Array(4);
  new DataView(bytes.buffer).setUint32(0, number);
  return bytes;
}

function encodePng(
  pixels: Uint8Array,
  height: number,
  width: number,
  channels: number,
): Uint8Array {
  const zlib = requireNode().getBuiltinModule("node:zlib");
  const chunk = (type: string, ...parts: Uint8Array[]): Uint8Array[] => {
    const body = joinBytes([new TextEncoder().encode(type), ...parts]);
    return [bigEndian(body.length - 4), body, bigEndian(zlib.crc32(body))];
  };
  // Each row starts with its filter, which is none.
  const rowBytes = width * channels;
  const rows = new Uint8Array(height * (1 + rowBytes));
  for (let y = 0; y < height; y++) {
    rows.set(pixels.subarray(y * rowBytes, (y + 1) * rowBytes), y * (1 + rowBytes) + 1);
  }
  const layout = Uint8Array.of(8, COLOUR_TYPES[channels - 1] as number, 0, 0, 0);
  return joinBytes([
    SIGNATURE,
    ...chunk("IHDR", bigEndian(width), bigEndian(height), layout),
    ...chunk("IDAT", zlib.deflateSync(rows)),
    ...chunk("IEND"),
  ]);
}

function fromPng(file: Uint8Array): Images {
  if (file.length < HEIGHT_AT + 4 || mediaFormatOf(file)?.name !== "png") {
    throw new TensorProtoError(
      "WRONG_FORMAT",
      "expected a PNG file or a tensor, found other bytes",
    );
  }
  const view = new DataView(file.buffer, file.byteOffset);
  return { width: view.getUint32(WIDTH_AT), height: view.getUint32(HEIGHT_AT), files: [file] };
}

/** As `tf.summary.image` does, this takes floats from 0 to 1, and clips the rest. */
function levelsOf(image: Tensor, warn: Warn): Uint8Array {
  const { kind } = checkTensorTypes(image).dtype;
  const isInteger = kind === "signed" || kind === "unsigned";
  const white = isInteger ? 255 : 1;
  const { min, max } = stats(image, { bins: 0 });
  if (min < 0 || max > white)
    warn({
      code: "CHANGED_VALUE",
      message: `the picture's values outside 0 to ${white} are clipped`,
    });
  if (isInteger) return cast(image, "uint8").data as Uint8Array;
  const { data, shape } = cast(image, "float32");
  return cast({ dtype: "float32", shape, data: data.map((level) => level * 255.5) }, "uint8")
    .data as Uint8Array;
}

export function imagesOf(image: Bytes | Tensor, warn: Warn): Images {
  if (isBytes(image)) return fromPng(checkBytes(image));
  const levels = levelsOf(image, warn);
  const { shape } = image;
  const full = shape.length === 2 ? [1, ...shape, 1] : shape.length === 3 ? [1, ...shape] : shape;
  const [count = 0, height = 0, width = 0, channels = 0] = full;
  if (full.length !== 4 || levels.length === 0 || channels > COLOUR_TYPES.length) {
    throw new TensorProtoError(
      "INVALID_SHAPE",
      `expected an image as [height, width], [height, width, 1 to 4 channels] or a batch of those, found [${shape.join(", ")}]`,
    );
  }
  const size = levels.length / count;
  const files = Array.from({ length: count }, (_, i) =>
    encodePng(levels.subarray(i * size, (i + 1) * size), height, width, channels),
  );
  return { width, height, files };
}

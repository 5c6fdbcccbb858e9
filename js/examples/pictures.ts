// Decodes a column of stored pictures into one tensor.
import { allocate } from "../io/data.js";
import { countOf } from "../base/arrays.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import type { Tensor } from "../base/types.js";
import { PICTURE_RANK, type Spec } from "./features.js";
import type { DecodeImage } from "./types.js";
import { bytesOf, checkColumnSize } from "./values.js";

/** Where the strings of a column came from. */
export interface Origin {
  isPadding?(index: number): boolean;
  /** Names the record and the feature of a string in its failure. */
  blame(index: number, error: unknown): unknown;
}

export function decodePictures(
  stored: Tensor<"string">,
  spec: Spec,
  decodeImage: DecodeImage,
  origin: Origin,
): Tensor {
  const dtype = spec.dtype.name as "uint8" | "uint16";
  const shape = spec.shape.slice(-PICTURE_RANK) as [number, number, 1 | 2 | 3 | 4];
  const [height, width, channels] = shape;
  const options = {
    channels,
    dtype,
    size: spec.resizes ? ([height, width] as [number, number]) : undefined,
  };
  const size = countOf(shape) * (spec.dtype.bits / 8);
  const data = allocate(checkColumnSize(stored.data.length * size));
  stored.data.forEach((bytes, index) => {
    if (origin.isPadding?.(index)) {
      data.fill(0, index * size, (index + 1) * size);
      return;
    }
    try {
      const picture = decodeImage(bytes, options);
      if (picture.data.BYTES_PER_ELEMENT !== spec.dtype.bits / 8) {
        unexpected(`a picture of ${dtype}`, picture.data, "DTYPE_MISMATCH");
      }
      const pixels = bytesOf(picture.data);
      if (picture.shape[0] !== height || picture.shape[1] !== width || pixels.length !== size) {
        throw new TensorProtoError(
          "SIZE_MISMATCH",
          `expected a picture of [${shape.join(", ")}], found one of [${picture.shape.join(", ")}]; \`resize: true\` scales it`,
        );
      }
      data.set(pixels, index * size);
    } catch (error) {
      throw origin.blame(index, error);
    }
  });
  const values = dtype === "uint8" ? data : new Uint16Array(data.buffer);
  return { dtype, shape: [...stored.shape, ...shape], data: values } as Tensor;
}

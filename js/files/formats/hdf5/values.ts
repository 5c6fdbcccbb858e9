// Reads a dataset's values, and says where they lie.
import { dtypeInfo } from "../../../core/dtype-info.js";
import { LAYOUTS } from "../../../generated/formats/hdf5/dataset.js";
import { Data, type Range } from "../../../io/data.js";
import { countOf } from "../../../base/arrays.js";
import { checkBytes } from "../../../base/check.js";
import { TensorProtoError } from "../../../base/errors.js";
import type { DType } from "../../../base/types.js";
import {
  checkSize,
  fetchElements,
  shapeOfPart,
  tensorOf,
  widthOf,
} from "../../listing/elements.js";
import type { Load, Request } from "../../listing/entry.js";
import { checkInside } from "../../listing/manifest.js";
import { fixedStorage, plainStorage, type Storage } from "../../listing/storage.js";
import { Chunks } from "./chunks.js";
import { hdf5, readByPages } from "./module.js";
import type { Hdf5Dataset } from "./structure.js";

/** Gives the wanted elements as they are stored. */
type Fetch = (request: Request) => Promise<Uint8Array>;

export const placeOf = ({ stored }: Hdf5Dataset): Range | undefined =>
  LAYOUTS[stored.layout] === "contiguous" ? stored : undefined;

function swapped(bytes: Uint8Array, dtype: DType): Uint8Array {
  const width = widthOf(dtype) / (dtypeInfo(dtype).kind === "complex" ? 2 : 1);
  return hdf5.call(
    (wasm, host) => host.value(wasm.swapBytes(host.hold(bytes), bytes.length, width)) as Uint8Array,
  );
}

function fetchOf(file: Data, dataset: Hdf5Dataset): Fetch {
  const { shape, elementSize: width, layout, compact } = dataset.stored;
  const place = placeOf(dataset);
  if (!place && LAYOUTS[layout] !== "compact") {
    const chunks = new Chunks(file, dataset);
    return ({ slice, maxBytes }) => {
      const origin = shape.map((_, axis) => slice?.[axis]?.start ?? 0);
      const box = { origin, shape: shapeOfPart(slice, shape) };
      checkSize(countOf(box.shape) * width, maxBytes);
      return chunks.read(box);
    };
  }
  const data = place ? file : Data.ofBytes(file.session, file.name, compact);
  const { offset, size } = place ?? { offset: 0, size: compact.length };
  const expected = countOf(shape) * width;
  if (size !== expected) {
    const message = `expected ${expected} bytes for its shape, found ${size}`;
    throw new TensorProtoError("SIZE_MISMATCH", message);
  }
  checkInside(data, offset + size);
  return (request) => fetchElements({ data, offset, shape, width }, request);
}

/** It throws at once if the values cannot be read as `dtype`, which may be one for opaque bytes. */
export function loadOf(data: Data, dataset: Hdf5Dataset, dtype: DType | null): Load {
  const { refusal, typeName, isBigEndian } = dataset.stored;
  if (dtype === null)
    throw new TensorProtoError("UNSUPPORTED", `expected numbers or strings, found ${typeName}`);
  if (refusal !== "") throw new TensorProtoError("UNSUPPORTED", refusal);
  const fetch = fetchOf(data, dataset);
  return async (_, whole, request) => {
    const shape = shapeOfPart(request.slice, whole);
    const bytes = await fetch(request);
    if (dtype !== "string")
      return tensorOf(dtype, shape, isBigEndian ? swapped(bytes, dtype) : bytes);
    const strings = await readByPages(data, (wasm, loaded, host) =>
      wasm.readStrings(loaded, dataset.address, host.hold(bytes), bytes.length),
    );
    checkSize(
      strings.reduce((sum, { length }) => sum + length, 0),
      request.maxBytes,
    );
    return { dtype, shape, data: strings };
  };
}

export function storageOf(data: Data, dataset: Hdf5Dataset): Storage {
  const { dtype, isBigEndian, layout, filters, shape } = dataset.stored;
  const place = placeOf(dataset);
  if (countOf(shape) === 0) return { editsFor: () => [] };
  if (dtype === "string") return fixedStorage("its values are strings");
  if (filters.length > 0) return fixedStorage("its values are compressed or filtered");
  if (!place) return fixedStorage(`its values are not in one piece, but ${LAYOUTS[layout]}`);
  const { offset, size } = place;
  if (!isBigEndian) return plainStorage(data, offset);
  return {
    editsFor: (tensor) => [
      { data, offset, size, bytes: swapped(checkBytes(tensor.data), tensor.dtype) },
    ],
  };
}

// What the page needs to know about a tensor before it draws any of it.
import { formatElements, inspect, type Tensor } from "tensorproto";
import type { Entry, FileFormat } from "tensorproto/files";
import { product } from "../display/geometry.js";
import { type FilterOrder, imageLayouts } from "../display/layouts.js";
import type { Contents, Subject, TensorAddress } from "../display/types.js";
import { faultOf } from "../display/words.js";
import { cellWidthOf, isComplex, isSmallFloat, pick } from "./elements.js";
import { bucketsOf, entryFacts, isLoggedHistogram } from "./entries.js";
import { storageNote } from "./explain.js";
import { loadedOf, storedOf } from "./held.js";
import { pictureType } from "./images.js";
import { labelOf } from "./labels.js";
import type { Loaded } from "./loaded.js";
import { catalogOf } from "./openings.js";
import { seriesName } from "./series.js";

async function fillOf(entry: Entry, tensor: Tensor): Promise<string | null> {
  const count = product(tensor.shape);
  if (count < 2) return null;
  // A fill ends in two equal elements, so most tensors need no second look at their bytes.
  const [last, beforeLast] = formatElements(pick(tensor, [count - 1, count - 2]));
  const bytes = last === beforeLast ? await entry.bytes() : null;
  const inspection = bytes && inspect(bytes);
  return inspection && inspection.storedValues < count ? storageNote(inspection) : null;
}

/** The orders in which a format keeps a filter's axes. A safetensors file may be PyTorch's or Keras's. */
const FILTER_ORDERS: Partial<Record<FileFormat, FilterOrder[]>> = {
  tflite: ["out, height, width, in"],
  onnx: ["out, in, height, width"],
  safetensors: ["height, width, in, out", "out, in, height, width"],
};

function contentsOf(
  { tensor, stats }: Loaded,
  filterOrders?: FilterOrder[],
): Omit<Contents, "fill" | "series" | "buckets"> {
  const { dtype, shape, warnings = [] } = tensor;
  return {
    dtype,
    shape,
    count: product(shape),
    isComplex: isComplex(dtype),
    isSmallFloat: isSmallFloat(dtype),
    stats,
    warnings,
    cellWidth: cellWidthOf(tensor, stats),
    layouts: imageLayouts(shape, { hasNegatives: (stats?.min ?? 0) < 0, filterOrders }),
    hasPictures: tensor.dtype === "string" && tensor.data.some(pictureType),
  };
}

export async function describeSubject(target: TensorAddress): Promise<Subject> {
  const catalog = await catalogOf(target.opening);
  const { origin, entry } = catalog.items[target.id]!;
  const { name: file, facts } = origin.summary;
  const label = labelOf(catalog, target.id);
  const subject: Subject = {
    target,
    label,
    title: label.title,
    file,
    facts: [["File", file], ...facts, ...(entry ? entryFacts(entry) : [])],
    slices: entry?.slices ?? [],
    quantizedAs: entry?.quantization ? entry.dtype : null,
    quantization: entry?.quantization,
    contents: null,
    fault: null,
  };
  try {
    const loaded = await loadedOf(target);
    subject.title += loaded.trail;
    subject.contents = {
      ...contentsOf(loaded, FILTER_ORDERS[origin.file!.format]),
      fill: target.path ? null : await fillOf(entry!, loaded.tensor),
      series: seriesName(catalog, target.id),
      buckets: isLoggedHistogram(entry!) ? bucketsOf(loaded.tensor) : null,
    };
  } catch (error) {
    // The message's offset must be one of the bytes that are shown with it.
    const stored = await storedOf(target).catch(() => null);
    subject.fault = stored?.fault ?? faultOf(error);
  }
  return subject;
}

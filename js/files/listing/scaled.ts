// Weights that Keras has quantized to int8. Another weight of their layer holds the scales, and a
// stored integer stands for itself divided by its scale.
import { countOf } from "../../base/arrays.js";
import { TensorProtoError } from "../../base/errors.js";
import type { Tensor } from "../../base/types.js";
import { cast } from "../../core/cast.js";
import { checkSize, decodedWhole, widthOf } from "./elements.js";
import type { Load } from "./entry.js";
import type { Entry } from "./types.js";

export interface Scaling {
  /** The `name` of the entry with the scales. */
  scales: string;
  /** How the layer's config says that it is quantized, if there is a config. */
  mode?: string;
  /** The axes of the weight along which its scales run, in their order, if the layer's class tells. */
  axes?: number[];
}

const MAX_RANK = 6;
/** Keras scales each channel so that its largest value becomes this. */
const FULL_SCALE = 127;

function refuse(found: string): never {
  const message = `expected an int8 weight with a scale for each channel, found ${found}; read it as it is stored`;
  throw new TensorProtoError("UNSUPPORTED", message);
}

/** Each way to lay the sizes of the scales along different axes of the weight. */
function waysToFit(sizes: number[], shape: number[], taken: number[] = []): number[][] {
  if (taken.length === sizes.length) return [taken];
  return shape.flatMap((size, axis) =>
    size === sizes[taken.length] && !taken.includes(axis)
      ? waysToFit(sizes, shape, [...taken, axis])
      : [],
  );
}

/** Goes through a weight by rows, each with the position of its first scale and the step to the next. */
function eachRow(
  shape: number[],
  axes: number[],
  visit: (start: number, end: number, scale: number, step: number) => void,
): void {
  const steps = shape.map((_, axis) =>
    axes.includes(axis)
      ? countOf(axes.slice(axes.indexOf(axis) + 1).map((later) => shape[later] as number))
      : 0,
  );
  const [length, count] = [shape.at(-1) as number, countOf(shape)];
  for (let start = 0; start < count; start += length) {
    let scale = 0;
    for (let axis = shape.length - 2, rest = start / length; axis >= 0; axis--) {
      scale += (rest % (shape[axis] as number)) * (steps[axis] as number);
      rest = Math.floor(rest / (shape[axis] as number));
    }
    visit(start, start + length, scale, steps.at(-1) as number);
  }
}

/** Neither packed int4 nor a wrong choice of axes has the full scale in every channel. */
function fillsEachChannel(
  { shape, data }: Tensor<"int8">,
  axes: number[],
  channels: number,
): boolean {
  const largest = new Uint8Array(channels);
  eachRow(shape, axes, (start, end, scale, step) => {
    for (let at = start; at < end; at++, scale += step)
      largest[scale] = Math.max(largest[scale] as number, Math.abs(data[at] as number));
  });
  return largest.every((value) => value === FULL_SCALE || value === 0);
}

function axesOf(stored: Tensor<"int8">, scales: Tensor, { mode, axes }: Scaling): number[] {
  const sizes = scales.shape.filter((size) => size !== 1);
  const stated = axes?.filter((axis) => stored.shape[axis] !== 1);
  const [only, another] = waysToFit(sizes, stored.shape)
    .filter((way) => !stated || String(way) === String(stated))
    .filter((way) => (mode && stated) || fillsEachChannel(stored, way, scales.data.length));
  if (only && !another) return only;
  return refuse(only ? "scales that fit it in several ways" : "another kind of quantization");
}

/** `entries` has the file's entries by the time that one is read. */
export function dequantizing(load: Load, scaling: Scaling, entries: Map<string, Entry>): Load {
  const divided = decodedWhole(async (dtype, shape, request) => {
    const { mode = "int8" } = scaling;
    if (mode !== "int8" || dtype !== "int8" || shape.length > MAX_RANK)
      refuse(mode === "int8" ? dtype : mode);
    checkSize(countOf(shape) * widthOf("float32"), request.maxBytes);
    const stored = (await load(dtype, shape, { ...request, reuse: undefined })) as Tensor<"int8">;
    const scales = cast(await (entries.get(scaling.scales) as Entry).read(), "float32");
    const data = new Float32Array(stored.data.length);
    eachRow(shape, axesOf(stored, scales, scaling), (start, end, scale, step) => {
      for (let at = start; at < end; at++, scale += step)
        data[at] = (stored.data[at] as number) / (scales.data[scale] as number);
    });
    return { dtype: "float32", shape: [...shape], data };
  });
  return (dtype, shape, request) => (request.dequantize ? divided : load)(dtype, shape, request);
}

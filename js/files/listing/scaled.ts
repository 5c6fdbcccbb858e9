// Reads a weight that Keras has quantized as the floats that its layer computes with.
import { countOf } from "../../base/arrays.js";
import { checkBytes } from "../../base/check.js";
import { TensorProtoError } from "../../base/errors.js";
import type { Tensor } from "../../base/types.js";
import { slice, transpose } from "../../ops/select.js";
import { type Blocks, channelBlock, dequantizeBlocks, fillsBlocks } from "./blocks.js";
import { checkSize, decodedWhole, widthOf } from "./elements.js";
import type { Load } from "./entry.js";
import { unpacked } from "./packed.js";
import type { ByChannels, ByGroups, Packing, Scaling } from "./scaling.js";
import type { Entry } from "./types.js";

const MAX_RANK = 6;
/** Keras scales each channel so that its largest value becomes this in int8. */
const FULL_SCALE = 127;
/** In int4 the largest value becomes 7, so no half of a byte is ever this. */
const LOWEST_INT4 = -8;

type ReadPart = (name: string) => Promise<Tensor>;

function refuse(found: string): never {
  const message = `expected a quantized weight whose file shows how to scale it, found ${found}; read it as it is stored`;
  throw new TensorProtoError("UNSUPPORTED", message);
}

/** Gives each value its own element, along the last axis. */
function halvesOf({ dtype, shape, data }: Tensor): Tensor {
  const doubled = shape.with(-1, 2 * (shape.at(-1) as number));
  return unpacked(checkBytes(data), dtype === "int8" ? "int4" : "uint4", doubled);
}

function unpack(stored: Tensor, { axis, length }: Packing): Tensor {
  const last = stored.shape.length - 1;
  const swapped = stored.shape.map((_, at) => (at === axis ? last : at === last ? axis : at));
  const swap = (tensor: Tensor): Tensor => (axis === last ? tensor : transpose(tensor, swapped));
  const halves = halvesOf(swap(stored));
  return swap(halves.shape[last] === length ? halves : slice(halves, `[..., :${length}]`));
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

const ascending = (axes: number[]): number[] => axes.toSorted((a, b) => a - b);

function channelsAlong(axes: number[], whole: number[], scales: Tensor): Blocks {
  const squeezed = { ...scales, shape: axes.map((axis) => whole[axis] as number) };
  const order = ascending(axes).map((axis) => axes.indexOf(axis));
  const block = channelBlock(whole, axes);
  return { whole, block, scales: transpose(squeezed, order), divides: true };
}

function byChannels(values: Tensor, scales: Tensor, method: ByChannels): Tensor {
  const { shape } = values;
  const { axes, keepsAxes, mayBePacked } = method;
  if (mayBePacked && !(halvesOf(values).data as Int8Array).includes(LOWEST_INT4))
    refuse("values that may be int4, which only the config in a .keras file would settle");
  const sizes = scales.shape.filter((size) => size !== 1);
  const stated = axes?.filter((axis) => shape[axis] !== 1);
  const ways = waysToFit(sizes, shape)
    .filter((way) => String(way) === String(stated ?? (keepsAxes ? ascending(way) : way)))
    .map((way) => channelsAlong(way, shape, scales));
  const isSettled = ways.length === 1 && !mayBePacked;
  const [only, another] = isSettled
    ? ways
    : ways.filter((way) => fillsBlocks(values, way, FULL_SCALE));
  if (only && !another) return dequantizeBlocks(values, only);
  return refuse(
    only ? "scales that fit it in several ways, and no config" : "scales that do not fit it",
  );
}

async function byGroups(
  values: Tensor,
  scales: Tensor,
  method: ByGroups,
  read: ReadPart,
): Promise<Tensor> {
  const floats = dequantizeBlocks(values, {
    whole: values.shape,
    block: [1, 1],
    scales,
    zeroPoints: await read(method.zeroPoints),
    groups: { axis: method.groupAxis, indices: await read(method.groups) },
  });
  const kernel = method.isTransposed ? transpose(floats) : floats;
  if (method.inputScales === undefined) return kernel;
  const block = channelBlock(kernel.shape, [0]);
  const inputScales = await read(method.inputScales);
  return dequantizeBlocks(kernel, {
    whole: kernel.shape,
    block,
    scales: inputScales,
    divides: true,
  });
}

/** `entries` has the file's entries by the time that one is read. */
export function dequantizing(load: Load, scaling: Scaling, entries: Map<string, Entry>): Load {
  const read: ReadPart = (name) => (entries.get(name) as Entry).read();
  const dequantized = decodedWhole(async (dtype, shape, request) => {
    const { method, dequantized: result } = scaling;
    if (method.kind === "unknown") refuse(method.found);
    if (shape.length > MAX_RANK) refuse(`${shape.length} axes`);
    checkSize(countOf(result.shape) * widthOf("float32"), request.maxBytes);
    const stored = await load(dtype, shape, { ...request, reuse: undefined });
    const values = method.packing ? unpack(stored, method.packing) : stored;
    const scales = await read(scaling.scales);
    const floats =
      method.kind === "groups"
        ? await byGroups(values, scales, method, read)
        : byChannels(values, scales, method);
    return { ...floats, shape: [...result.shape] };
  });
  return (dtype, shape, request) =>
    (request.dequantize ? dequantized : load)(dtype, shape, request);
}

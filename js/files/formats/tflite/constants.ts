// The constants of a TFLite model, as they are stored or as the floats that they stand for.
import { countOf } from "../../../base/arrays.js";
import { TensorProtoError } from "../../../base/errors.js";
import type { Data } from "../../../io/data.js";
import { type Blocks, channelBlock, dequantizeBlocks } from "../../listing/blocks.js";
import {
  checkSize,
  decodedWhole,
  shapeOfPart,
  tensorOf,
  widthOf,
  decodeAsAsked,
} from "../../listing/elements.js";
import type { Load, Request } from "../../listing/entry.js";
import { checkInside, entryOf, type Shards } from "../../listing/manifest.js";
import { packedArray, packedBytes } from "../../listing/packed.js";
import { isFrozenWeight } from "../../listing/roles.js";
import type { Description } from "../../listing/rows.js";
import { fixedStorage, type Storage, withStorage } from "../../listing/storage.js";
import type { Entry, Quantization } from "../../listing/types.js";
import { tfliteModule } from "./module.js";
import type { Constant, TfliteModel } from "./raw.js";

const MAX_SCALE_BYTES = 256 << 20;

/** A constant, and the file that has its bytes. */
interface Stored extends Constant {
  open: () => Promise<Data>;
}

function loadStored({ open, dtype, bytes: { offset, size }, sparse }: Stored): Load {
  if (dtype === "string") {
    return decodedWhole(async (_, shape, request) => {
      const stored = await (await open()).read(offset, size);
      const proto = tfliteModule.call((wasm, host) =>
        host.value(wasm.stringsToProto(host.hold(stored), size, shape)),
      );
      return decodeAsAsked(proto as Uint8Array, request);
    });
  }
  if (!sparse) return packedArray(open, offset);
  return decodedWhole(async (stated, shape, { maxBytes }) => {
    const width = widthOf(stated);
    checkSize(countOf(shape) * width, maxBytes);
    const stored = await (await open()).read(offset, size);
    const dense = tfliteModule.call((wasm, host) =>
      host.value(wasm.densify(host.hold(stored), size, shape, width, sparse)),
    );
    return tensorOf(stated, shape, dense as Uint8Array);
  });
}

/** A scale for each channel is the case of blocks that span all the other axes. */
function channelScales({ scales, zeroPoints, axis }: Quantization, whole: number[]): Blocks {
  return {
    whole,
    block: channelBlock(whole, scales.length > 1 ? [axis] : []),
    scales: { dtype: "float32", shape: [scales.length], data: scales },
    zeroPoints: { dtype: "int64", shape: [zeroPoints.length], data: zeroPoints },
  };
}

/** `entries` are those of all the model's constants. */
async function blockScales(
  { shape: whole, blocks }: Constant,
  entries: Entry[],
  { maxBytes }: Request,
): Promise<Blocks> {
  const { shape: block, scales, zeroPoints } = blocks as NonNullable<Constant["blocks"]>;
  // A slice may be far smaller than the scales of the whole tensor.
  const limit = { maxBytes: Math.max(maxBytes, MAX_SCALE_BYTES) };
  return {
    whole,
    block,
    scales: await (entries[scales] as Entry).read(limit),
    zeroPoints: zeroPoints === undefined ? undefined : await entries[zeroPoints]?.read(limit),
  };
}

function loadOf(constant: Stored, entries: Entry[]): Load {
  const { quantization, blocks, hasOtherQuantization } = constant;
  const load = loadStored(constant);
  return async (dtype, shape, request) => {
    if (request.dequantize && hasOtherQuantization) {
      const message =
        "expected scales for the tensor, its channels or its blocks, found a quantization of another kind or layout; read it as it is stored";
      throw new TensorProtoError("UNSUPPORTED", message);
    }
    if (!request.dequantize || !(quantization ?? blocks)) return load(dtype, shape, request);
    checkSize(countOf(shapeOfPart(request.slice, shape)) * widthOf("float32"), request.maxBytes);
    const scales = quantization
      ? channelScales(quantization, shape)
      : await blockScales(constant, entries, request);
    const origin = shape.map((_, axis) => request.slice?.[axis]?.start ?? 0);
    return dequantizeBlocks(await load(dtype, shape, request), scales, origin);
  };
}

function storageOf({ open, file = "", dtype, bytes: { offset }, sparse }: Stored): Storage {
  // The converter keeps equal constants in one buffer.
  const place = `${file}@${offset}`;
  if (dtype === "string") return { ...fixedStorage("its values are strings"), place };
  if (sparse) return { ...fixedStorage("it is sparse"), place };
  return {
    place,
    async editsFor(tensor) {
      const bytes = packedBytes(tensor);
      return [{ data: await open(), offset, size: bytes.length, bytes }];
    },
  };
}

function quantizationOf(
  { quantization, blocks }: Constant,
  all: Constant[],
): Quantization | undefined {
  if (!blocks) return quantization;
  const nameAt = (position: number): string => (all[position] as Constant).name;
  const zeroPoints =
    blocks.zeroPoints === undefined ? {} : { zeroPoints: nameAt(blocks.zeroPoints) };
  return {
    scales: new Float32Array(),
    zeroPoints: new BigInt64Array(),
    axis: 0,
    blocks: { shape: blocks.shape, scales: nameAt(blocks.scales), ...zeroPoints },
  };
}

function descriptionOf(constant: Constant, { constants, wiring: graph }: TfliteModel): Description {
  const { name, aliases, subgraph, dtype, shape, useOrder: use, bias } = constant;
  const quantization = quantizationOf(constant, constants);
  const isWeight = constant.isWeight || isFrozenWeight({ source: "const", dtype, shape });
  return {
    name,
    aliases: aliases.length > 0 ? aliases : undefined,
    source: "const",
    function: subgraph,
    dtype,
    shape,
    quantization,
    route: use === undefined ? undefined : { steps: [], wiring: { graph, use, bias } },
    isWeight: isWeight || quantization !== undefined || undefined,
  };
}

/** The converter stores weights in no useful order. Each other constant keeps its position. */
function inOrderOfUse(constants: Constant[]): number[] {
  const weights = constants
    .flatMap(({ isWeight, useOrder = 0 }, position) => (isWeight ? [{ useOrder, position }] : []))
    .sort((a, b) => b.useOrder - a.useOrder);
  return constants.map(({ isWeight }, at) => (isWeight ? weights.pop()?.position : at) as number);
}

export async function constantEntries(
  listed: TfliteModel,
  model: Data,
  shards: Shards,
): Promise<Entry[]> {
  const { constants } = listed;
  const entries: Entry[] = [];
  for (const constant of constants) {
    const { file, bytes } = constant;
    const open = async (): Promise<Data> => {
      const data = file === undefined ? model : await shards.open(file);
      checkInside(data, bytes.offset + bytes.size);
      return data;
    };
    const stored = { ...constant, open };
    const fault = constant.fault ?? (file === undefined ? undefined : await shards.faultOf([file]));
    const entry = entryOf(model.session, descriptionOf(constant, listed), () => {
      if (fault) throw new TensorProtoError(fault.code, fault.message);
      return loadOf(stored, entries);
    });
    entries.push(withStorage(entry, storageOf(stored)));
  }
  return inOrderOfUse(constants).map((position) => entries[position] as Entry);
}

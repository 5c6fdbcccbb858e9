// The constants of a TFLite model, as they are stored or as the floats that they stand for.
import { decode } from "../../../core/codec.js";
import { countOf } from "../../../base/arrays.js";
import { checkBytes, checkTensorTypes } from "../../../base/check.js";
import { TensorProtoError } from "../../../base/errors.js";
import type { Slice, Tensor } from "../../../base/types.js";
import type { Data } from "../../../io/data.js";
import { checkSize, decodedWhole, shapeOfPart, tensorOf, widthOf } from "../../listing/elements.js";
import type { Load } from "../../listing/entry.js";
import { entryOf } from "../../listing/manifest.js";
import { packedArray, packedBytes } from "../../listing/nibbles.js";
import { isFrozenWeight, knownWeights } from "../../listing/roles.js";
import type { Description } from "../../listing/rows.js";
import { fixedStorage, type Storage, withStorage } from "../../listing/storage.js";
import type { Entry, Quantization } from "../../listing/types.js";
import { tfliteModule } from "./module.js";
import type { Constant } from "./raw.js";

function loadStored(data: Data, { dtype, bytes: { offset, size }, sparse }: Constant): Load {
  if (dtype === "string") {
    return decodedWhole(async (_, shape, request) => {
      const stored = await data.read(offset, size);
      const proto = tfliteModule.call((wasm, host) =>
        host.value(wasm.stringsToProto(host.hold(stored), size, shape)),
      );
      return decode(proto as Uint8Array, request);
    });
  }
  if (!sparse) return packedArray(() => Promise.resolve(data), offset);
  return decodedWhole(async (stated, shape, { maxBytes }) => {
    const width = widthOf(stated);
    checkSize(countOf(shape) * width, maxBytes);
    const stored = await data.read(offset, size);
    const dense = tfliteModule.call((wasm, host) =>
      host.value(wasm.densify(host.hold(stored), size, shape, width, sparse)),
    );
    return tensorOf(stated, shape, dense as Uint8Array);
  });
}

function dequantize(stored: Tensor, quantization: Quantization, slice: Slice | undefined): Tensor {
  const { scales, zeroPoints, axis } = quantization;
  const extent = scales.length > 1 ? slice?.[axis] : undefined;
  const range = extent ? [extent.start, extent.start + (stored.shape[axis] as number)] : [];
  const part = {
    scales: checkBytes(scales.subarray(...range)),
    zeroPoints: checkBytes(zeroPoints.subarray(...range)),
    axis,
  };
  const checked = checkTensorTypes(stored);
  return tfliteModule.callForTensor((wasm, host) => wasm.dequantize(host.hold(checked), part));
}

function loadOf(data: Data, constant: Constant): Load {
  const { quantization, hasOtherQuantization } = constant;
  const load = loadStored(data, constant);
  return async (dtype, shape, request) => {
    if (request.dequantize && hasOtherQuantization) {
      const message =
        "expected scales for the tensor or for each channel, found a quantization by blocks or of its own; read it as it is stored";
      throw new TensorProtoError("UNSUPPORTED", message);
    }
    if (!request.dequantize || !quantization) return load(dtype, shape, request);
    checkSize(countOf(shapeOfPart(request.slice, shape)) * widthOf("float32"), request.maxBytes);
    return dequantize(await load(dtype, shape, request), quantization, request.slice);
  };
}

function storageOf(data: Data, { dtype, bytes: { offset }, sparse }: Constant): Storage {
  // The converter keeps equal constants in one buffer.
  const place = String(offset);
  if (dtype === "string") return { ...fixedStorage("its values are strings"), place };
  if (sparse) return { ...fixedStorage("it is sparse"), place };
  return {
    place,
    editsFor(tensor) {
      const bytes = packedBytes(tensor);
      return [{ data, offset, size: bytes.length, bytes }];
    },
  };
}

export function constantEntry(data: Data, constant: Constant): Entry {
  const { name, aliases, subgraph, dtype, shape, quantization, fault } = constant;
  const description: Description = {
    name,
    aliases: aliases.length > 0 ? aliases : undefined,
    source: "const",
    function: subgraph,
    dtype,
    shape,
    quantization,
  };
  const entry = entryOf(data.session, description, () => {
    if (fault) throw new TensorProtoError(fault.code, fault.message);
    return loadOf(data, constant);
  });
  if (aliases.length > 0 || quantization || isFrozenWeight(entry)) knownWeights.add(entry);
  return withStorage(entry, storageOf(data, constant));
}

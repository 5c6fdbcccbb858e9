// A safetensors file: the length of a header of JSON, that header, and the tensors' bytes.
import { isRecord } from "../../../base/collections.js";
import { quote, TensorProtoError, within } from "../../../base/errors.js";
import type { DType } from "../../../base/types.js";
import { packedArray, packedSize } from "../../listing/packed.js";
import {
  checkApart,
  checkInside,
  checkJsonSize,
  checkStoredShape,
  entryOf,
  isSize,
  malformed,
  readJson,
} from "../../listing/manifest.js";
import { plainStorage, withStorage } from "../../listing/storage.js";
import type { Entry } from "../../listing/types.js";
import { jsonOf } from "../../listing/unlisted.js";
import type { Data, Range } from "../../../io/data.js";

export const LENGTH_BYTES = 8;
export const METADATA_KEY = "__metadata__";

/** Each dtype by its name in a header. */
export const DTYPES = /* @__PURE__ */ new Map<string, DType>([
  ["BOOL", "bool"],
  ["U8", "uint8"],
  ["I8", "int8"],
  ["U16", "uint16"],
  ["I16", "int16"],
  ["U32", "uint32"],
  ["I32", "int32"],
  ["U64", "uint64"],
  ["I64", "int64"],
  ["F4", "float4_e2m1fn"],
  ["F8_E5M2", "float8_e5m2"],
  ["F8_E4M3", "float8_e4m3fn"],
  ["F8_E5M2FNUZ", "float8_e5m2fnuz"],
  ["F8_E4M3FNUZ", "float8_e4m3fnuz"],
  ["F16", "float16"],
  ["BF16", "bfloat16"],
  ["F32", "float32"],
  ["F64", "float64"],
  ["C64", "complex64"],
]);

interface Stored extends Range {
  name: string;
  type: string;
  shape: number[];
}

function checkStored(name: string, fields: unknown): Stored {
  try {
    const {
      dtype: type,
      shape,
      data_offsets: offsets,
    } = isRecord(fields) ? fields : malformed("an object", fields);
    if (typeof type !== "string") malformed("a dtype", type);
    const [start, end] =
      Array.isArray(offsets) && offsets.length === 2 ? (offsets as unknown[]) : [];
    if (!isSize(start) || !isSize(end) || end < start)
      malformed("data_offsets as a start and an end", offsets);
    return { name, type, shape: checkStoredShape(shape), offset: start, size: end - start };
  } catch (error) {
    throw within(quote(name), error);
  }
}

/** As in the format's own reader, every byte must belong to one tensor, so that none is hidden. */
function checkCovered(tensors: Stored[], room: number): void {
  checkApart(tensors);
  const total = tensors.reduce((sum, { size }) => sum + size, 0);
  const end = tensors.reduce((last, { offset, size }) => Math.max(last, offset + size), room);
  if (total === end) return;
  throw new TensorProtoError("MALFORMED", `${end - total} bytes of the file belong to no tensor`);
}

/** The format allows only strings, but some writers put other JSON there. */
export function metadataOf(stored: unknown): Record<string, string> {
  const metadataText = (value: unknown): string =>
    typeof value === "string" ? value : jsonOf(value);
  const pairs = Object.entries(isRecord(stored) ? stored : {});
  return Object.fromEntries(pairs.map(([key, value]) => [key, metadataText(value)]));
}

export interface Safetensors {
  entries: Entry[];
  metadata: Record<string, string>;
}

export async function listSafetensors(data: Data): Promise<Safetensors> {
  checkInside(data, LENGTH_BYTES);
  const { buffer, byteOffset } = await data.read(0, LENGTH_BYTES);
  const length = Number(new DataView(buffer, byteOffset).getBigUint64(0, true));
  const what = "the safetensors header";
  checkJsonSize(length, what);
  const start = LENGTH_BYTES + length;
  checkInside(data, start);
  const json = await readJson(data.part(data.name, LENGTH_BYTES, length), what);
  const header = isRecord(json) ? json : malformed(what, json);
  const tensors = Object.entries(header)
    .filter(([name]) => name !== METADATA_KEY)
    .map(([name, fields]) => checkStored(name, fields));
  checkCovered(tensors, data.size - start);

  const entries = tensors.map(({ name, type, shape, offset, size }) => {
    const dtype = DTYPES.get(type) ?? null;
    const entry = entryOf(data.session, { name, source: "variable", dtype, shape }, () => {
      if (dtype === null)
        throw new TensorProtoError(
          "UNSUPPORTED",
          `expected a dtype that TensorFlow has, found ${quote(type)}`,
        );
      const expected = packedSize(dtype, shape);
      if (size !== expected)
        throw new TensorProtoError(
          "SIZE_MISMATCH",
          `expected ${expected} bytes for its shape, found ${size}`,
        );
      checkInside(data, start + offset + size);
      return packedArray(() => Promise.resolve(data), start + offset);
    });
    return withStorage(entry, plainStorage(data, start + offset));
  });
  return { entries, metadata: metadataOf(header[METADATA_KEY]) };
}

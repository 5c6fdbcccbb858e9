// ONNX models and bare ONNX tensors. Raw values are read by range, here or in an external file.
import { dtypeInfo } from "../../dtype-info.js";
import type { ErrorCode } from "../../generated/tables.js";
import { countOf } from "../../runtime/arrays.js";
import { TensorProtoError, within } from "../../runtime/errors.js";
import type { DType, Tensor } from "../../runtime/types.js";
import { slice as cut } from "../../slices.js";
import { checkSize, plainArray, tensorOf } from "../common/elements.js";
import type { Load, Request } from "../common/entry.js";
import {
  type Companions,
  type Contents,
  type Context,
  type Format,
  SURE,
} from "../common/format.js";
import { checkInside, entryOf, pathsBeside, Shards } from "../common/manifest.js";
import { convert, files, parse } from "../../runtime/files-module.js";
import type { Probe } from "../common/probe.js";
import type { Entry } from "../common/types.js";
import type { Data, Range } from "../../io/data.js";
import { loadSparsely } from "../../io/sparse.js";
import type { Tree } from "../../io/tree.js";
import { readMessage } from "./protobuf/message.js";

export interface OnnxRow {
  name: string;
  /** The subgraph or function. */
  scope?: string;
  dtype: DType | null;
  shape: number[];
  isConstant: boolean;
  isAttribute: boolean;
  message: Range;
  /** The size that its values have as raw bytes. */
  rawSize: number;
  rawOffset?: number;
  external?: { location: string; offset: number };
  fault?: { code: ErrorCode; message: string };
}

/** The state of a walk through a model that is being loaded. */
export interface OnnxWalk {
  offset: number;
  graphEnd: number;
  tensorEnd: number;
}

const MODEL_NAME = /\.onnx$/i;
const MAX_MESSAGE_BYTES = 2 ** 31 - 1;

async function listModel(data: Data): Promise<OnnxRow[]> {
  const walk = { offset: 0, graphEnd: 0, tensorEnd: 0 };
  const passValues = (buffer: ArrayBuffer, _: number, end: number): number =>
    parse(new Uint8Array(buffer), (wasm, input) => wasm.passOnnxValues(...input, end, walk));
  // Reading it whole refuses a message that is too large.
  const bytes =
    data.size > MAX_MESSAGE_BYTES
      ? await readMessage(data)
      : new Uint8Array(await loadSparsely(data, passValues));
  try {
    return parse(bytes, (wasm, input) => wasm.listOnnxModel(...input));
  } catch (error) {
    throw within("the ONNX model is not readable", error);
  }
}

/** For values that must be decoded whole before a part can be taken. */
function decodedWhole(decode: (request: Request) => Promise<Tensor>): Load {
  return async (_, __, request) => {
    const { slice, maxBytes } = request;
    if (!slice) return decode(request);
    const part = cut(
      await decode({ ...request, maxBytes: Math.max(maxBytes, MAX_MESSAGE_BYTES) }),
      slice,
    );
    checkSize(ArrayBuffer.isView(part.data) ? part.data.byteLength : 0, maxBytes);
    return part;
  };
}

function loadOf(row: OnnxRow, model: Data, shards: Shards): Load {
  const { message, isAttribute, external, rawSize } = row;
  const offset = external?.offset ?? row.rawOffset;
  if (offset === undefined) {
    return decodedWhole(async ({ strict, maxBytes }) => {
      const bytes = await model.read(message.offset, message.size);
      return files.callForTensor((wasm, host) =>
        wasm.decodeOnnxMessage(host.hold(bytes), bytes.length, isAttribute, strict, maxBytes),
      );
    });
  }
  const openFile = async (): Promise<Data> => {
    const file = external ? await shards.open(external.location) : model;
    checkInside(file, offset + rawSize);
    return file;
  };
  const { name: dtype, number, bits } = dtypeInfo(row.dtype as DType);
  if (bits !== 4) return plainArray(openFile, offset);
  return decodedWhole(async ({ maxBytes }) => {
    const count = countOf(row.shape);
    checkSize(count, maxBytes);
    const packed = await (await openFile()).read(offset, rawSize);
    return tensorOf(
      dtype,
      row.shape,
      convert(packed, (wasm, input) => wasm.unpackNibbles(...input, number, count)),
    );
  });
}

async function entriesOf(rows: OnnxRow[], data: Data, { tree, path }: Context): Promise<Entry[]> {
  const shards = new Shards(tree, path);
  const entries: Entry[] = [];
  for (const row of rows) {
    const { name, scope, dtype, shape, isConstant, external } = row;
    const fault = row.fault ?? (external && (await shards.faultOf([external.location])));
    const source = isConstant ? "const" : "variable";
    entries.push(
      entryOf(data.session, { name, source, dtype, shape: [...shape], function: scope }, () => {
        if (fault) throw new TensorProtoError(fault.code, fault.message);
        return loadOf(row, data, shards);
      }),
    );
  }
  return entries;
}

async function openModel(data: Data, context: Context): Promise<Contents> {
  const entries = await entriesOf(await listModel(data), data, context);
  return { format: "onnx", list: () => [entries] };
}

async function openTensor(data: Data, context: Context): Promise<Contents> {
  const row = parse(await readMessage(data), (wasm, input) => wasm.listOnnxTensor(...input));
  const entries = await entriesOf([row], data, context);
  return { format: "onnx-tensor", list: () => [entries] };
}

function sniffModel({ head, size, path }: Probe): number {
  const isNamed = MODEL_NAME.test(path);
  const hasVersion = head[0] === 0x08;
  if (!hasVersion) return isNamed ? SURE.byName : SURE.not;
  const fits =
    isNamed || parse(head, (wasm, input) => wasm.startsOnnxModel(...input, head.length === size));
  return fits ? SURE.probably : SURE.not;
}

function sniffTensor({ head, size }: Probe): number {
  const fits = parse(head, (wasm, input) => wasm.startsOnnxTensor(...input, head.length === size));
  return fits ? SURE.probably : SURE.not;
}

async function companions(tree: Tree, path: string): Promise<Companions | undefined> {
  if (!MODEL_NAME.test(path)) return undefined;
  const rows = await listModel(await tree.open(path));
  return {
    parts: pathsBeside(
      path,
      rows.flatMap(({ external }) => external?.location ?? []),
    ),
  };
}

export const onnxModel: Format<readonly ["onnx"]> = {
  names: ["onnx"],
  besides: [],
  sniff: sniffModel,
  open: openModel,
  companions,
};

export const onnxTensor: Format<readonly ["onnx-tensor"]> = {
  names: ["onnx-tensor"],
  besides: [],
  sniff: sniffTensor,
  open: openTensor,
};

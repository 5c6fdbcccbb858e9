// ONNX models and bare ONNX tensors.
import { within } from "../../../base/errors.js";
import { parse } from "../../../wasm/files-module.js";
import type { Data } from "../../../io/data.js";
import {
  type Attempt,
  emptyImage,
  type LoadedPages,
  pagesFrom,
  parseByPages,
} from "../../../io/pages.js";
import type { Tree } from "../../../io/tree.js";
import {
  type Companions,
  type Contents,
  type Context,
  type Format,
  SURE,
} from "../../listing/format.js";
import { pathsBeside } from "../../listing/manifest.js";
import type { Probe } from "../../listing/probe.js";
import { DEFAULT_SIGNATURE, metaGraphOf } from "../../listing/signature.js";
import { unlistedMetadata, withOperations } from "../../listing/unlisted.js";
import { lengthsCover } from "../protobuf/lengths.js";
import { MAX_MESSAGE_BYTES, readMessage } from "../protobuf/message.js";
import { entriesOf } from "./entries.js";
import type { OnnxModel } from "./raw.js";

const MODEL_NAME = /\.onnx$/i;
/** Where no values come between, each step loads twice as many pages as the last, up to this. */
const MAX_STEP_BYTES = 8 << 20;

/** The model's bytes, without the raw values of its main graph. */
async function loadModel(data: Data): Promise<Uint8Array> {
  // Reading it whole refuses a message that is too large.
  if (data.size > MAX_MESSAGE_BYTES) return readMessage(data);
  const walk = { offset: 0, graphEnd: 0, tensorEnd: 0 };
  const image = emptyImage(data.size);
  let end = 0;
  let step = 1;
  const passValues = ({ pageSize }: LoadedPages): Attempt<Uint8Array> => {
    data.session.progress(end, data.size);
    const start = parse(image, (wasm, input) => wasm.passOnnxValues(...input, end, walk));
    if (start >= data.size) return { result: image };
    step = start > end ? 1 : Math.min(2 * step, Math.ceil(MAX_STEP_BYTES / pageSize));
    const first = Math.floor(start / pageSize);
    end = Math.min(data.size, (first + step) * pageSize);
    return { missed: pagesFrom(first, step) };
  };
  return parseByPages(data, passValues, image);
}

async function listModel(data: Data): Promise<OnnxModel> {
  const bytes = await loadModel(data);
  try {
    return parse(bytes, (wasm, input) => wasm.listOnnxModel(...input));
  } catch (error) {
    throw within("the ONNX model is not readable", error);
  }
}

async function openModel(data: Data, context: Context): Promise<Contents> {
  const { rows, inputs, outputs, unlisted, metadata: properties } = await listModel(data);
  const cover = lengthsCover(data, () => loadModel(data));
  const entries = await entriesOf(rows, data, context, cover);
  const metadata = Object.fromEntries(properties.map(({ key, value }) => [key, value]));
  const describe = async () =>
    (await import("./operations.js")).operationsIn(await loadModel(data));
  const rest = [...withOperations(unlisted, describe), ...unlistedMetadata(metadata)];
  return {
    format: "onnx",
    metadata,
    metaGraphs: [metaGraphOf([{ name: DEFAULT_SIGNATURE, inputs, outputs }])],
    list(findings) {
      findings.addUnlisted(rest);
      return [entries];
    },
  };
}

async function openTensor(data: Data, context: Context): Promise<Contents> {
  const bytes = await readMessage(data);
  const { row, unlisted } = parse(bytes, (wasm, input) => wasm.listOnnxTensor(...input));
  const entries = await entriesOf([row], data, context);
  return {
    format: "onnx-tensor",
    list(findings) {
      findings.addUnlisted(unlisted);
      return [entries];
    },
  };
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
  const { rows } = await listModel(await tree.open(path));
  return {
    parts: pathsBeside(
      path,
      rows.flatMap(({ external }) => external?.location ?? []),
    ),
  };
}

export const onnxModel: Format<readonly ["onnx"]> = {
  names: ["onnx"],
  besides: [
    "operations",
    "subgraphs",
    "functions",
    "operator sets",
    "signatures",
    "shapes of sparse tensors",
    "training graphs",
    "header",
    "annotations",
    "metadata",
  ],
  sniff: sniffModel,
  open: openModel,
  companions,
};

export const onnxTensor: Format<readonly ["onnx-tensor"]> = {
  names: ["onnx-tensor"],
  besides: ["annotations"],
  sniff: sniffTensor,
  open: openTensor,
};

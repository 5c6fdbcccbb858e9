// Files that are one protobuf message: binary, in gRPC frames, in text format or as JSON.
import { encode } from "../../../core/codec.js";
import type { MessageKind } from "../../../generated/formats/protobuf/messages.js";
import { checkJsonLimits } from "../../../messages/limits.js";
import { escapeControls } from "../../../base/errors.js";
import { type Context, type Format, SURE, type TensorExport } from "../../listing/format.js";
import { parse } from "../../../wasm/files-module.js";
import { looksLikeText, type Probe } from "../../listing/probe.js";
import type { Data } from "../../../io/data.js";
import { type Message, openFrames, openMessage, readMessage } from "./message.js";
import { withVariables } from "./variables.js";

const LINE_FEED = 0x0a;

export const GRAPH_PARTS = [
  "operations",
  "collections",
  "trainable flags",
  "signatures",
  "unknown parts",
];

/** A short message that is mostly a name can look like text, as field 1's tag is a line feed. */
function isText({ head }: Probe): boolean {
  if (!looksLikeText(head)) return false;
  return head[0] !== LINE_FEED || !parse(head, (wasm, input) => wasm.isPlainlyMessage(...input));
}

const isFramed = ({ head }: Probe): boolean =>
  parse(head, (wasm, input) => wasm.startsFrame(...input));

function sniff(probe: Probe): number {
  if (isFramed(probe)) return SURE.probably;
  const mayBe = isText(probe) || parse(probe.head, (wasm, input) => wasm.startsMessage(...input));
  return mayBe ? SURE.possibly : SURE.not;
}

async function openAnyForm(data: Data, { probe, format, warn }: Context): Promise<Message> {
  const kind = format as MessageKind | undefined;
  if (isText(probe)) return (await import("./text.js")).openText(data, kind, warn);
  if (isFramed(probe)) return openFrames(data, kind);
  return openMessage(data.session, await readMessage(data), kind, { data });
}

export async function open(data: Data, context: Context): Promise<Message> {
  const message = await openAnyForm(data, context);
  const isModel = message.format === "saved-model";
  return isModel ? withVariables(message, context) : message;
}

/** The escapes mean the same inside a string of JSON or of text format. */
const safeText = (text: string): string => escapeControls(text, { keep: "\n" });

const loadText = () => import("../../../messages/tensors.js");

const EXPORTS: TensorExport[] = [
  { name: "pb", extensions: [".pb", ".binpb"], isText: false, isProto: true, encode },
  {
    name: "json",
    extensions: [".json"],
    isText: true,
    isProto: true,
    async encode(...args) {
      const text = `${JSON.stringify((await loadText()).toJson(...args))}\n`;
      checkJsonLimits(text); // What is written must be within the limits of reading.
      return safeText(text);
    },
  },
  {
    name: "text",
    extensions: [".pbtxt", ".txtpb", ".textproto", ".txt"],
    isText: true,
    isProto: true,
    encode: async (...args) => safeText((await loadText()).toText(...args)),
  },
];

/** Only all its bytes tell one message from another, so this row sniffs for those below too. */
export const tensor: Format<readonly ["tensor"]> = {
  names: ["tensor"],
  besides: ["unknown parts"],
  sniff,
  open,
  exports: EXPORTS,
};

export const tensorParts: Format<readonly ["tensor-info", "tensor-slice"]> = {
  names: ["tensor-info", "tensor-slice"],
  besides: ["TensorInfo", "slice", "unknown parts"],
  open,
};

export const examples: Format<readonly ["example", "sequence-example"]> = {
  names: ["example", "sequence-example"],
  besides: ["features without a list", "unknown parts"],
  open,
};

export const graphs: Format<readonly ["graph", "meta-graph"]> = {
  names: ["graph", "meta-graph"],
  besides: GRAPH_PARTS,
  open,
  // It lies beside a checkpoint, but has tensors of its own.
  companions: (_, path) => Promise.resolve(path.endsWith(".meta") ? { parts: [] } : undefined),
};

export const servingMessages: Format<
  readonly ["predict-request", "predict-response", "model-metadata"]
> = {
  names: ["predict-request", "predict-response", "model-metadata"],
  besides: ["request settings", "model spec", "signatures", "unknown parts"],
  open,
};

// TFLite models. Their reader has a module of its own, which only such a file loads.
import { type Format, SURE } from "../../listing/format.js";
import { hasMagic } from "../../../io/magic.js";
import type { Probe } from "../../listing/probe.js";

const MODEL_NAME = /\.tflite$/i;
const IDENTIFIER = "TFL3";
/** The identifier follows the offset of the root table. */
const IDENTIFIER_OFFSET = 4;

function sniff({ head, path }: Probe): number {
  if (hasMagic(head, IDENTIFIER, IDENTIFIER_OFFSET)) return SURE.byHead;
  return MODEL_NAME.test(path) ? SURE.byName : SURE.not;
}

export const tflite: Format<readonly ["tflite"]> = {
  names: ["tflite"],
  besides: [
    "operations",
    "subgraphs",
    "descriptions of tensors",
    "quantization",
    "sparsity",
    "signatures",
    "metadata",
    "custom options",
    "associated files",
    "unknown parts",
  ],
  sniff,
  open: async (data, context) => (await import("./model.js")).openModel(data, context),
  companions: async (tree, path) =>
    MODEL_NAME.test(path) ? (await import("./model.js")).externalFilesOf(tree, path) : undefined,
};

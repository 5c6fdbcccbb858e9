// Writes one shard, then the JSON that lists its weights.
import { isRecord } from "../../../base/collections.js";
import { checkBytes, checkTensorTypes } from "../../../base/check.js";
import type { Tensor } from "../../../base/types.js";
import { files } from "../../../wasm/files-module.js";
import { eachTensor, type Writer } from "../../listing/writer.js";
import { requireNode } from "../../../io/node.js";
import { split } from "../../../io/tree.js";
import { DTYPES } from "./manifest.js";

function bytesOf(tensor: Tensor): Uint8Array {
  if (tensor.dtype !== "string") return checkBytes(tensor.data);
  const checked = checkTensorTypes(tensor);
  return files.call(
    (wasm, host) => host.value(wasm.writeTfjsStrings(host.hold(checked))) as Uint8Array,
  );
}

/** The model that is at `path` already, whose topology would otherwise be lost. */
export function existingModel(path: string): Record<string, unknown> {
  const fs = requireNode().getBuiltinModule("node:fs");
  try {
    if (!fs.statSync(path).isFile()) return {};
    const model: unknown = JSON.parse(new TextDecoder().decode(fs.readFileSync(path)));
    return isRecord(model) && "modelTopology" in model ? model : {};
  } catch {
    return {};
  }
}

const shardOf = (path: string): string => `${path.replace(/\.json$/i, "")}.weights.bin`;

export const writer: Writer = {
  name: "tfjs",
  extensions: [".json"],
  pathsOf: (target) => [shardOf(target), target],
  has: (dtype) => DTYPES.includes(dtype),
  async write(output, items) {
    const path = output.path();
    const shardPath = shardOf(path);
    const shard = await output.createAt(shardPath);
    const weights: object[] = [];
    await eachTensor(items, async (tensor, { name, shape, dtype }) => {
      weights.push({ name, shape, dtype });
      await shard.write(bytesOf(tensor));
    });
    const model = {
      ...existingModel(path),
      weightsManifest: [{ paths: [split(shardPath)[1]], weights }],
    };
    await (await output.create()).write(new TextEncoder().encode(JSON.stringify(model)));
  },
};

// Writes a V2 checkpoint: one data shard, then its index.
import { dtypeInfo } from "../../../core/dtype-info.js";
import { checkBytes, checkTensorTypes } from "../../../base/check.js";
import { unexpected } from "../../../base/errors.js";
import { files } from "../../../wasm/files-module.js";
import { eachTensor, refuseName, type Writer } from "../../listing/writer.js";
import { requireNode } from "../../../io/node.js";

export interface BundleEntry {
  name: string;
  dtype: number;
  shape: number[];
  offset: number;
  size: number;
  checksum: number;
}

function pathsOf(target: string): [shard: string, index: string] {
  const prefix = target.replace(/\.index$/, "");
  return [`${prefix}.data-00000-of-00001`, `${prefix}.index`];
}

export const writer: Writer = {
  name: "checkpoint-v2",
  extensions: [".ckpt", ".index"],
  pathsOf,
  has: (dtype) => dtype === "string" || dtypeInfo(dtype).isNumeric,
  async write(output, items) {
    const prefix = output.path();
    const isFolder = requireNode()
      .getBuiltinModule("node:fs")
      .statSync(prefix, { throwIfNoEntry: false })
      ?.isDirectory();
    if (isFolder) unexpected('a prefix, such as "folder/model", in place of a folder', prefix);
    const [shardPath, indexPath] = pathsOf(prefix);
    const shard = await output.createAt(shardPath);
    const entries: BundleEntry[] = [];
    let offset = 0;
    await eachTensor(items, async (tensor, { name, dtype, shape }) => {
      // Those are the keys of its header and of slices.
      if (name === "" || name.startsWith("\0"))
        refuseName("a checkpoint", "that is empty or starts with a zero byte");
      const checked = checkTensorTypes(tensor);
      const { stored, checksum } = files.call((wasm, host) =>
        wasm.writeBundleData(host.hold(checked)),
      );
      const size = stored.byteLength;
      entries.push({ name, dtype: dtypeInfo(dtype).number, shape, offset, size, checksum });
      offset += size;
      await shard.write(checkBytes(stored));
    });
    const index = await output.createAt(indexPath);
    await index.write(files.call((wasm) => wasm.writeBundleIndex(entries)));
  },
};

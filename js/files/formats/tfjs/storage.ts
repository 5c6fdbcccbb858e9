// Where a TensorFlow.js weight lies: in one shard, or across several.
import { checkBytes } from "../../../base/check.js";
import type { Data } from "../../../io/data.js";
import { type Edit, fixedStorage, type Storage } from "../../listing/storage.js";
import type { Weight } from "./manifest.js";

/** The shards of a group, and where in all their bytes a weight starts. */
export interface Location {
  shards: Data[];
  offset: number;
}

function editsAcross({ shards, offset: start }: Location, bytes: Uint8Array): Edit[] {
  const edits: Edit[] = [];
  let shardStart = 0;
  for (const data of shards) {
    const from = Math.max(start, shardStart);
    const to = Math.min(start + bytes.length, shardStart + data.size);
    if (from < to) {
      const piece = bytes.subarray(from - start, to - start);
      edits.push({ data, offset: from - shardStart, size: piece.length, bytes: piece });
    }
    shardStart += data.size;
  }
  return edits;
}

export function weightStorage({ dtype, storedAs }: Weight, find: () => Promise<Location>): Storage {
  if (dtype === "string") return fixedStorage("its values are strings");
  if (storedAs !== dtype) return fixedStorage(`it is quantized to ${storedAs}`);
  return { editsFor: async ({ data }) => editsAcross(await find(), checkBytes(data)) };
}

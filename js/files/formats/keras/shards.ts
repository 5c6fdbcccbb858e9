// `save_weights(max_shard_size=...)` writes HDF5 files, and a `.weights.json` that names them.
import { isRecord } from "../../../base/collections.js";
import type { Data } from "../../../io/data.js";
import { inNaturalOrder, type Tree } from "../../../io/tree.js";
import { quote, within } from "../../../base/errors.js";
import { brokenEntry, malformed, readJson, Shards } from "../../listing/manifest.js";
import type { Entry } from "../../listing/types.js";
import type { Hdf5File, StoredWeights, WeightsOptions } from "./weights.js";

export const SHARD_INDEX = /\.weights\.json$/i;
export const SHARD = /_\d{5}\.weights\.h5$/i;

/** The names of the shards, each with the groups that have weights in it. */
export async function readShardIndex(data: Data): Promise<Map<string, string[]>> {
  const index = await readJson(data, "the index of Keras's shards");
  const map = isRecord(index) ? index.weight_map : index;
  const shards = new Map<string, string[]>();
  for (const [group, names] of Object.entries(
    isRecord(map) ? map : malformed('a "weight_map"', map),
  )) {
    // The first releases with shards name only one for a group.
    for (const name of [names].flat()) {
      if (typeof name !== "string") malformed(`the name of a shard for ${quote(group)}`, name);
      if (!shards.has(name)) shards.set(name, []);
      shards.get(name)?.push(group.replace(/^\//, ""));
    }
  }
  return shards;
}

function checkNoneTwice(files: Hdf5File[]): void {
  const paths = new Set<string>();
  for (const { path } of files.flatMap(({ contents }) => contents.datasets)) {
    if (paths.has(path)) malformed("each weight in one shard", path);
    paths.add(path);
  }
}

export async function weightsInShards(
  tree: Tree,
  path: string,
  options: WeightsOptions,
): Promise<StoredWeights> {
  const index = await tree.open(path);
  const { openHdf5, weightsIn } = await import("./weights.js");
  const shards = new Shards(tree, path);
  const files: Hdf5File[] = [];
  const lost: Entry[] = [];
  for (const [shard, groups] of await readShardIndex(index)) {
    try {
      const file = await openHdf5(await shards.open(shard)).catch((error: unknown) => {
        throw within(quote(shard), error);
      });
      files.push(file);
    } catch (fault) {
      for (const name of groups)
        lost.push(
          brokenEntry(index.session, { name, source: "variable", dtype: null, shape: [] }, fault),
        );
    }
  }
  checkNoneTwice(files);
  const weights = weightsIn(files, { ...options, isPartial: lost.length > 0 });
  // A layer's weights may lie in two shards.
  const byPath = new Map([...weights.entries, ...lost].map((entry) => [entry.name, entry]));
  const entries = inNaturalOrder([...byPath.keys()]).map((name) => byPath.get(name) as Entry);
  return { ...weights, entries };
}

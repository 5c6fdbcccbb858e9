// How the files of a checkpoint are named.
import type { Companions } from "../../listing/format.js";
import { parse } from "../../../wasm/files-module.js";
import { readTail } from "../../listing/probe.js";
import { split, type Tree } from "../../../io/tree.js";

export const DATA_SHARD = /^(.*)\.data-\d{5,}-of-\d{5,}$/s;
export const V1_SHARD = /^(.*)-(\d{5,})-of-(\d{5,})$/s;
export const INDEX = /^(.*)\.index$/s;
/** TensorFlow's note of the latest checkpoint in a folder. */
export const STATE = "checkpoint";

export const shardSuffix = (shard: number, count: number): string =>
  `-${String(shard).padStart(5, "0")}-of-${String(count).padStart(5, "0")}`;

export const endsTable = (tail: Uint8Array): boolean =>
  parse(tail, (wasm, input) => wasm.endsTable(...input));

/** Only a checkpoint's shards are parts of one whole; those of a data set are named alike. */
export async function isTable(tree: Tree, path: string): Promise<boolean> {
  return (await tree.kindOf(path)) === "file" && endsTable(await readTail(await tree.open(path)));
}

export const dataShardsOf = (tree: Tree, prefix: string): string[] => {
  const [folder, name] = split(prefix);
  const names = tree.list(folder).filter((other) => DATA_SHARD.exec(other)?.[1] === name);
  return names.sort().map((other) => folder + other);
};

/** The paths of a V1 checkpoint's shards that are there, and the name of the first that is not. */
export async function findShards(
  tree: Tree,
  path: string,
): Promise<{ paths: string[]; missing?: string }> {
  const [folder, name] = split(path);
  const [, prefix, , count] = V1_SHARD.exec(name) ?? [];
  if (prefix === undefined) return { paths: [path] };
  const listed = tree.list(folder).filter((other) => {
    const match = V1_SHARD.exec(other);
    return match?.[1] === prefix && match[3] === count;
  });
  const names = new Set([name, ...listed]);
  let missing: string | undefined;
  for (let shard = 0; shard < Number(count) && missing === undefined; shard++) {
    const other = prefix + shardSuffix(shard, Number(count));
    // A server lists nothing, so it is asked for each.
    if (names.has(other) || (await tree.kindOf(folder + other))) names.add(other);
    else missing = other;
  }
  return { paths: [...names].sort().map((other) => folder + other), missing };
}

export async function companions(tree: Tree, path: string): Promise<Companions | undefined> {
  const [folder] = split(path);
  const extrasOf = (prefix: string): string[] => [`${prefix}.meta`, folder + STATE];
  const indexed = INDEX.exec(path)?.[1];
  if (indexed !== undefined) {
    return { name: indexed, parts: dataShardsOf(tree, indexed), extras: extrasOf(indexed) };
  }
  const prefix = DATA_SHARD.test(path) ? undefined : V1_SHARD.exec(path)?.[1];
  const mayBeV1 = prefix !== undefined || (await tree.kindOf(folder + STATE));
  if (!mayBeV1 || !(await isTable(tree, path))) return undefined;
  const { paths } = await findShards(tree, path);
  const name = prefix ?? path;
  return { name, parts: paths.filter((other) => other !== path), extras: extrasOf(name) };
}

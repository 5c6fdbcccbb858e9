// Finds the file that opens a checkpoint, from its folder, its prefix or any other of its files.
import { quote, TensorProtoError } from "../../../base/errors.js";
import type { Warn } from "../../../base/warnings.js";
import type { Located } from "../../listing/format.js";
import { parse } from "../../../wasm/files-module.js";
import { readHead } from "../../listing/probe.js";
import { compressionOf } from "../../../io/compression.js";
import { asFolder, split, type Tree, visibleNames } from "../../../io/tree.js";
import { DATA_SHARD, dataShardsOf, INDEX, isTable, STATE, V1_SHARD } from "./paths.js";
import { followState, notHere, readState } from "./state.js";

/** TensorFlow writes the prefix of a sharded V1 checkpoint with this after it. */
const SHARD_PATTERN = /-\?{5}-of-(\d{5,}|\?{5})$/;

function loneShard(path: string): TensorProtoError {
  const [, name] = split(path);
  const index = `${DATA_SHARD.exec(name)?.[1]}.index`;
  return new TensorProtoError(
    "NOT_FOUND",
    `${quote(name)} is a checkpoint's data shard, which has no names or shapes: it needs ${quote(index)} beside it`,
  );
}

/** A data set's shard may be named like a checkpoint's. */
async function holdsRecords(tree: Tree, path: string): Promise<boolean> {
  const head = await readHead(await tree.open(path));
  return (
    compressionOf(head) === "gzip" || parse(head, (wasm, input) => wasm.startsRecord(...input))
  );
}

async function findPrefix(tree: Tree, given: string): Promise<string | undefined> {
  const prefix = given.replace(SHARD_PATTERN, "");
  if ((await tree.kindOf(`${prefix}.index`)) === "file") return `${prefix}.index`;
  const [folder, name] = split(prefix);
  const shard = visibleNames(tree, folder).find((other) => V1_SHARD.exec(other)?.[1] === name);
  const table = shard === undefined ? prefix : folder + shard;
  return (await isTable(tree, table)) ? table : undefined;
}

export async function locatePrefix(tree: Tree, prefix: string): Promise<string | undefined> {
  const found = await findPrefix(tree, prefix);
  const [shard] = found === undefined ? dataShardsOf(tree, prefix) : [];
  if (shard !== undefined) throw loneShard(shard);
  return found;
}

/** The folder's one checkpoint, whatever else lies there. */
async function findOnly(tree: Tree, folder: string): Promise<string | undefined> {
  const paths = visibleNames(tree, folder).map((name) => folder + name);
  const [index, another] = paths.filter((path) => INDEX.test(path));
  if (index !== undefined) {
    if (another !== undefined) return undefined;
    const hasShards = dataShardsOf(tree, index.replace(INDEX, "$1")).length > 0;
    return hasShards || (await isTable(tree, index)) ? index : undefined;
  }
  const dataShard = paths.find((path) => DATA_SHARD.test(path));
  if (dataShard !== undefined && !(await holdsRecords(tree, dataShard))) throw loneShard(dataShard);
  const shards = paths.filter((path) => V1_SHARD.test(path));
  const prefixes = new Set(shards.map((path) => path.replace(V1_SHARD, "$1")));
  const [first = ""] = shards;
  return prefixes.size === 1 && (await isTable(tree, first)) ? first : undefined;
}

async function locateInFolder(
  tree: Tree,
  folder: string,
  warn: Warn,
): Promise<Located | undefined> {
  const named = await readState(tree, folder);
  const latest =
    named &&
    (await followState(tree, folder, named, { find: (prefix) => findPrefix(tree, prefix), warn }));
  if (latest) return latest;
  const path = await findOnly(tree, folder);
  if (path === undefined) return undefined;
  if (named === undefined) return { path };
  const message = `${notHere(named)}; ${quote(split(path)[1])} is opened, as the only checkpoint that is`;
  warn({ code: "AMBIGUOUS_SOURCE", message });
  return { path };
}

export async function warnAbout(tree: Tree, folder: string, warn: Warn): Promise<void> {
  const named = await readState(tree, folder);
  if (named === undefined) return;
  warn({
    code: "AMBIGUOUS_SOURCE",
    message: `${notHere(named)}; all that the folder holds is opened`,
  });
}

async function locateFromState(
  tree: Tree,
  folder: string,
  warn: Warn,
): Promise<Located | undefined> {
  const named = await readState(tree, folder);
  if (named === undefined) return undefined;
  const latest = await followState(tree, folder, named, {
    find: (prefix) => findPrefix(tree, prefix),
    warn,
  });
  if (latest) return latest;
  throw new TensorProtoError(
    "NOT_FOUND",
    `${quote(STATE)} only names the checkpoint ${quote(named)}, whose files are not beside it: open those`,
  );
}

export async function locate(tree: Tree, path: string, warn: Warn): Promise<Located | undefined> {
  const kind = await tree.kindOf(path);
  if (kind === "folder") return locateInFolder(tree, asFolder(path), warn);
  const [folder, name] = split(path);
  if (kind === "file" && name === STATE) return locateFromState(tree, folder, warn);
  if (kind === undefined) {
    const found = await locatePrefix(tree, path);
    return found === undefined ? undefined : { path: found };
  }
  if (!DATA_SHARD.test(path)) return undefined;
  const index = path.replace(DATA_SHARD, "$1.index");
  if ((await tree.kindOf(index)) === "file") return { path: index };
  if (await holdsRecords(tree, path)) return undefined;
  throw loneShard(path);
}

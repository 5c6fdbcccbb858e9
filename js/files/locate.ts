// Finds the one file that a path stands for. Only names that a folder really has become paths.
import { quote, TensorProtoError } from "../errors.js";
import { someOf } from "./faults.js";
import { identify } from "./identify.js";
import type { Tree } from "./io/tree.js";

export const DATA_SHARD = /^(.*)\.data-\d{5,}-of-\d{5,}$/s;
/** Of a V1 checkpoint. */
export const SHARD = /^(.*)-(\d{5,})-of-(\d{5,})$/s;
const INDEX = /^(.*)\.index$/s;
/** TensorFlow's note of the latest checkpoint in a folder. */
const STATE = "checkpoint";
const MAX_STATE_BYTES = 1 << 20;
/** Stops a cycle of links. */
const MAX_DESCENT = 8;

export function split(path: string): [folder: string, name: string] {
  const at = path.lastIndexOf("/") + 1;
  return [path.slice(0, at), path.slice(at)];
}

export const shardSuffix = (shard: number, count: number): string =>
  `-${String(shard).padStart(5, "0")}-of-${String(count).padStart(5, "0")}`;

/** For each prefix in a folder that may be a checkpoint's, the file that opens it. */
function prefixesOf(names: string[]): Map<string, string> {
  const prefixes = new Map<string, string>();
  for (const name of names.toSorted().reverse()) {
    const prefix = DATA_SHARD.test(name) ? undefined : (INDEX.exec(name) ?? SHARD.exec(name))?.[1];
    if (prefix !== undefined && !INDEX.test(prefixes.get(prefix) ?? "")) prefixes.set(prefix, name);
  }
  return prefixes;
}

/** A prefix, which for a sharded V1 checkpoint TensorFlow writes as a pattern. */
function findPrefix(names: string[], prefix: string): string | undefined {
  const found = prefixesOf(names).get(prefix.replace(/-\?{5}-of-(\d{5,}|\?{5})$/, ""));
  return found ?? names.find((name) => name === prefix);
}

async function latestPrefix(tree: Tree, path: string): Promise<string | undefined> {
  if (tree.kindOf(path) !== "file") return undefined;
  const state = await tree.open(path);
  if (state.size > MAX_STATE_BYTES) return undefined;
  const text = new TextDecoder().decode(await state.read(0, state.size));
  return /^model_checkpoint_path: *"(?:[^"\n]*(?:\/|\\\\))?([^"/\n]*)"/m.exec(text)?.[1];
}

function loneShard(name: string): TensorProtoError {
  const index = `${DATA_SHARD.exec(name)?.[1]}.index`;
  return new TensorProtoError(
    "NOT_FOUND",
    `${quote(name)} is a checkpoint's data shard, which has no names or shapes: it needs ${quote(index)} beside it`,
  );
}

async function locateInFolder(tree: Tree, folder: string, depth: number): Promise<string> {
  const names = tree
    .list(folder)
    .filter((name) => !name.startsWith("."))
    .sort();
  const model = ["saved_model.pb", "saved_model.pbtxt"].find((name) => names.includes(name));
  if (model) return folder + model;
  if (names.includes("saved_model.cpb")) {
    throw new TensorProtoError(
      "UNSUPPORTED",
      'expected saved_model.pb, found a chunked saved_model.cpb: its weights open as "variables/variables"',
    );
  }
  const latest = await latestPrefix(tree, folder + STATE);
  const chosen = latest === undefined ? undefined : findPrefix(names, latest);
  if (chosen !== undefined) return folder + chosen;

  const prefixes = prefixesOf(names);
  const indexes = names.filter((name) => INDEX.test(name));
  const shard = names.find((name) => DATA_SHARD.test(name));
  if (indexes.length === 0 && shard !== undefined) throw loneShard(shard);
  const [first = ""] = prefixes.values();
  const isOneCheckpoint = prefixes.size === 1 && (await opensCheckpoint(tree, folder + first));
  const others = latest === undefined ? names : names.filter((name) => name !== STATE);
  const choices = indexes.length > 0 ? indexes : isOneCheckpoint ? [first] : others;
  const [only] = choices;
  if (only !== undefined && choices.length === 1 && depth < MAX_DESCENT) {
    const path = folder + only;
    return tree.kindOf(path) === "folder" ? locateInFolder(tree, `${path}/`, depth + 1) : path;
  }
  const where = folder === "" ? "among the files" : `in ${quote(folder)}`;
  throw new TensorProtoError(
    only === undefined ? "NOT_FOUND" : "INVALID_ARGUMENT",
    `expected one model, checkpoint or file ${where}, found ${only === undefined ? "none" : `${someOf(choices)}: open one of them`}`,
  );
}

/** Only a checkpoint's shards are parts of one whole; those of a data set are separate files. */
async function opensCheckpoint(tree: Tree, path: string): Promise<boolean> {
  if (tree.kindOf(path) !== "file") return false;
  return INDEX.test(path) || (await identify(await tree.open(path))) === "table";
}

/** A path that names no file. */
async function locatePrefix(tree: Tree, path: string): Promise<string> {
  const [folder, name] = split(path);
  const names = tree.list(folder);
  const found = findPrefix(names, name);
  if (found !== undefined && (await opensCheckpoint(tree, folder + found))) return folder + found;
  const shard = names.find((other) => DATA_SHARD.exec(other)?.[1] === name);
  if (shard !== undefined) throw loneShard(shard);
  const hint = found === undefined ? "" : `; open ${quote(found)} and the like one by one`;
  throw new TensorProtoError(
    "NOT_FOUND",
    `there is no file, folder or checkpoint prefix ${quote(path)}${hint}`,
  );
}

/** The path of the file to read first: a checkpoint's index, a SavedModel's graph, or itself. */
export async function locate(tree: Tree, path: string): Promise<string> {
  const [folder, name] = split(path);
  const kind = tree.kindOf(path);
  if (kind === "folder") return locateInFolder(tree, path.replace(/[^/]$/, "$&/"), 0);
  if (kind === undefined) return locatePrefix(tree, path);
  const prefix = DATA_SHARD.exec(path)?.[1];
  if (prefix !== undefined) {
    if (tree.kindOf(`${prefix}.index`) === "file") return `${prefix}.index`;
    // A data set's shard may have such a name too.
    const data = await tree.open(path);
    if (data.size > 0 && ["tfrecord", "gzip"].includes(await identify(data))) return path;
    throw loneShard(name);
  }
  const latest = name === STATE ? await latestPrefix(tree, path) : undefined;
  if (latest === undefined) return path;
  const found = findPrefix(tree.list(folder), latest);
  if (found !== undefined) return folder + found;
  throw new TensorProtoError(
    "NOT_FOUND",
    `${quote(name)} only names the checkpoint ${quote(latest)}, whose files are not beside it: open those`,
  );
}

// Works out which files a path stands for, by the rules that `open` follows.
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { quote, TensorProtoError } from "../errors.js";
import { Session } from "../files/io/data.js";
import { identify } from "../files/identify.js";
import { DATA_SHARD, locate, SHARD, split } from "../files/locate.js";
import { openTree, type Tree } from "../files/io/tree.js";

export interface ServedFile {
  /** What the page calls it. */
  name: string;
  path: string;
}

/** The names in a folder that make up the V2 checkpoint of a prefix. */
const checkpointParts = (tree: Tree, folder: string, prefix: string): string[] =>
  tree
    .list(folder)
    .filter((name) => name === `${prefix}.index` || DATA_SHARD.exec(name)?.[1] === prefix);

/** The files that are read with the first, by their paths from its folder. */
async function partsOf(tree: Tree, folder: string, first: string): Promise<string[]> {
  if (first.endsWith(".index")) return checkpointParts(tree, folder, first.replace(/\.index$/, ""));
  if (/^saved_model\.pb(txt)?$/.test(first)) {
    const variables = checkpointParts(tree, `${folder}variables/`, "variables");
    return [first, ...variables.map((name) => `variables/${name}`)];
  }
  // The shards of a V1 checkpoint belong together; those of a data set do not.
  const [, prefix, , count] = SHARD.exec(first) ?? [];
  if (prefix === undefined || (await identify(await tree.open(folder + first))) !== "table") {
    return [first];
  }
  return tree.list(folder).filter((name) => {
    const shard = SHARD.exec(name);
    return shard?.[1] === prefix && shard[3] === count;
  });
}

function refuseStream(found: string): never {
  const message = `expected a file that can be read by ranges, found ${found}: save it first`;
  throw new TensorProtoError("UNSUPPORTED", message);
}

/** It does not open them, as the page explains a broken file better than a message can. */
export async function filesToServe(given: string): Promise<ServedFile[]> {
  if (given === "-") refuseStream("standard input");
  const { tree, path } = openTree(new Session({}), given);
  const [folder, first] = split(await locate(tree, path));
  if (!(await stat(folder + first)).isFile()) refuseStream(`the pipe or device ${quote(given)}`);
  const parts = await partsOf(tree, folder, first);
  // A SavedModel goes by its folder's name.
  const parent = first.startsWith("saved_model.") ? `${basename(folder)}/` : "";
  return parts.map((part) => ({ name: parent + part, path: folder + part }));
}

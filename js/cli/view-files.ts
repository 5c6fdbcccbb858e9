// Works out which files a path stands for.
import { stat } from "node:fs/promises";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { groupFiles } from "../files/index.js";
import { TensorProtoError } from "../index.js";

export interface ServedFile {
  /** What the page calls it. */
  name: string;
  path: string;
}

function refuseStream(found: string): never {
  const message = `expected a file that can be read by ranges, found ${found}: save it first`;
  throw new TensorProtoError("UNSUPPORTED", message);
}

/** The deepest folder that holds all the paths. A SavedModel goes by its folder's name. */
function rootOf(paths: string[]): string {
  let root = dirname(paths[0] ?? ".");
  while (paths.some((path) => relative(root, path).startsWith(`..${sep}`))) root = dirname(root);
  const isModel = paths.some((path) => /^saved_model\.pb(txt)?$/.test(relative(root, path)));
  return isModel && basename(root) !== "" ? dirname(root) : root;
}

/** It does not open them, as the page explains a broken file better than a message can. */
export async function filesToServe(given: string): Promise<ServedFile[]> {
  if (given === "-") refuseStream("standard input");
  if (/^https?:\/\//i.test(given)) {
    throw new TensorProtoError(
      "UNSUPPORTED",
      "expected files on this machine, found a URL: download them first",
    );
  }
  const groups = await groupFiles(given);
  const chosen = groups.filter(({ isDefault }) => isDefault);
  const logs = groups.filter(({ name }) => basename(name).includes("tfevents"));
  // A training folder opens as its latest checkpoint, and its logs are wanted too.
  const served = chosen.length > 0 ? new Set([...chosen, ...logs]) : groups;
  const paths = [...served].flatMap(({ files }) => files.map(String));
  const [first] = paths;
  if (first === undefined) {
    throw new TensorProtoError(
      "NOT_FOUND",
      `expected files in ${JSON.stringify(given)}, found none`,
    );
  }
  if (!(await stat(first)).isFile()) refuseStream(`the pipe or device ${JSON.stringify(given)}`);
  const isFolder = (await stat(given).catch(() => undefined))?.isDirectory();
  // Names begin with the folder's own, as those of a picked folder do, however it grows.
  const isWholeFolder = isFolder && (chosen.length === 0 || logs.length > 0);
  const root = isWholeFolder ? dirname(resolve(given)) : rootOf(paths);
  return paths.map((path) => ({ name: relative(root, path).replaceAll(sep, "/"), path }));
}

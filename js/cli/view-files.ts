// Works out which files a path stands for.
import { stat } from "node:fs/promises";
import { basename, dirname, relative, resolve, sep } from "node:path";
import { type FileGroup, groupFiles } from "../entry/files.js";
import { TensorProtoError } from "../entry/index.js";
import { isLogFile } from "../io/names.js";
import { isPattern } from "../io/sources.js";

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

/** Checkpoints of one training differ only in their numbers. */
const seriesOf = ({ name }: FileGroup): string => name.replace(/\d+/g, "0");

/** A training folder opens as its latest checkpoint. Its earlier ones and its logs are wanted too. */
function groupsToServe(groups: FileGroup[]): FileGroup[] {
  const chosen = groups.find(({ isDefault }) => isDefault);
  if (!chosen) return groups;
  const models = groups.filter((group) => seriesOf(group) === seriesOf(chosen));
  return [...new Set([...models, ...groups.filter(({ name }) => isLogFile(name))])];
}

/** The part of a glob that has no wildcard, if there are folders among what it can match. */
function folderAboveWildcards(given: string): string | undefined {
  const parts = given.split("/");
  const first = parts.findIndex(isPattern);
  const hasFolders = first >= 0 && (first < parts.length - 1 || given.includes("**"));
  return hasFolders ? resolve([...parts.slice(0, first), "."].join("/")) : undefined;
}

/**
 * It does not open them, as the page explains a broken file better than a message can. A folder may
 * have none yet.
 */
export async function filesToServe(given: string): Promise<ServedFile[]> {
  if (given === "-") refuseStream("standard input");
  if (/^https?:\/\//i.test(given)) {
    throw new TensorProtoError(
      "UNSUPPORTED",
      "expected files on this machine, found a URL: download them first",
    );
  }
  const status = await stat(given).catch(() => undefined);
  if (status && !status.isFile() && !status.isDirectory()) {
    refuseStream(`the pipe or device ${JSON.stringify(given)}`);
  }
  const warnings: string[] = [];
  const groups = groupsToServe(
    await groupFiles(given, { onWarning: (text) => warnings.push(text) }),
  );
  // From a folder's `checkpoint` file the page learns which is the latest, or that it is gone.
  const needsExtras = groups.length > 1 || warnings.length > 0;
  const sources = groups.flatMap(({ files, extras }) => [...files, ...(needsExtras ? extras : [])]);
  const paths = [...new Set(sources.map(String))];

  // Names begin with the folder's own, as those of a picked folder do, however it grows.
  let folder = status ? undefined : folderAboveWildcards(given);
  if (status?.isDirectory()) folder = resolve(given);
  const isOneModel =
    groups.length === 1 && dirname(paths[0] ?? "") === folder && !paths.some(isLogFile);
  const root = folder === undefined || isOneModel ? rootOf(paths) : dirname(folder);
  return paths.map((path) => ({ name: relative(root, path).replaceAll(sep, "/"), path }));
}

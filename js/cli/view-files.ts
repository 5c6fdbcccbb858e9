// Works out which files a path stands for.
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { quote, TensorProtoError } from "../errors.js";

export interface ServedFile {
  /** What the page calls it. */
  name: string;
  path: string;
}

const CHECKPOINT_PART = /^(.*?)(?:\.index|(?:\.data)?-\d+-of-\d+)$/;

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

export async function filesToServe(given: string): Promise<ServedFile[]> {
  const path = resolve(given);
  const found = await stat(path).catch(() => null);
  let names: string[];
  let folder = dirname(path);
  if (found?.isDirectory()) {
    folder = path;
    const variables = (await namesIn(join(path, "variables"))).map((name) => `variables/${name}`);
    names = [...(await namesIn(path)), ...variables].filter(
      (name) => /^saved_model\.pb(txt)?$/.test(name) || CHECKPOINT_PART.test(name),
    );
  } else {
    const own = basename(path);
    const prefix = CHECKPOINT_PART.exec(own)?.[1] ?? (found ? null : own);
    names = (await namesIn(folder)).filter(
      (name) => name === own || CHECKPOINT_PART.exec(name)?.[1] === prefix,
    );
  }
  if (names.length === 0) {
    const message = `expected a file, a SavedModel or a checkpoint at ${quote(given)}, found none`;
    throw new TensorProtoError("NOT_FOUND", message);
  }
  return names.map((name) => ({ name, path: join(folder, name) }));
}

// A model of several files is written under one name, and its other files take the names that its
// format gives them. Those must not replace files that belong to something else.
import { quote, TensorProtoError } from "../base/errors.js";
import { once } from "../io/once.js";
import { requireNode } from "../io/node.js";
import { split } from "../io/tree.js";
import { groupFiles } from "./groups.js";

/** Only such files name the other files of their models, and so may share them. */
const NAMING_FILE = /\.(json|onnx|tflite)$/i;

const fileSystem = () => requireNode().getBuiltinModule("node:fs");

const isFile = (path: string): boolean =>
  fileSystem().statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** The files of the model that `lead` is the first file of. One that cannot be read has none. */
async function filesOf(lead: string): Promise<string[]> {
  if (!isFile(lead)) return [];
  const groups = await groupFiles(lead, { onWarning: () => undefined }).catch((error: unknown) => {
    if (error instanceof TensorProtoError) return [];
    throw error;
  });
  return groups.flatMap(({ files, extras }) => [...files, ...extras].map(String));
}

/** The models beside `target`, by the files that they read. */
async function neighboursOf(target: string): Promise<Map<string, string>> {
  const [folder, own] = split(target);
  const owners = new Map<string, string>();
  for (const name of fileSystem().readdirSync(folder)) {
    if (name === own || !NAMING_FILE.test(name)) continue;
    const [lead, ...others] = await filesOf(folder + name);
    if (lead !== target) for (const path of others) owners.set(path, name);
  }
  return owners;
}

/**
 * Gives a check for each file that is written along with `target`. It may replace only a file of the
 * model that is at `target` now, and of no other. All paths are absolute.
 */
export function sideFileGuard(target: string): (path: string) => Promise<void> {
  const own = once(() => filesOf(target));
  const neighbours = once(() => neighboursOf(target));
  return async (path) => {
    if (path === target || !isFile(path)) return;
    const owner = (await neighbours()).get(path);
    if (owner === undefined && (await own()).includes(path)) return;
    const whose =
      owner === undefined
        ? `is no part of ${quote(split(target)[1])}`
        : `belongs to ${quote(owner)}`;
    const message = `writing it would replace ${quote(path)}, which ${whose}; choose a target in another folder`;
    throw new TensorProtoError("INVALID_ARGUMENT", message);
  };
}

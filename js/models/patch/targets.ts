// Which files make up a model, and where each of them goes in its copy.
import { REGISTRY } from "../../files/formats/index.js";
import type { Data } from "../../io/data.js";
import { absolutePath, requireNode } from "../../io/node.js";
import type { Place } from "../../io/sources.js";
import { asFolder, split, type Tree, walk } from "../../io/tree.js";
import { quote, TensorProtoError, unexpected } from "../../base/errors.js";

export interface Model {
  tree: Tree;
  /** What the user gave: a file, a folder or a prefix. */
  given: string;
  /** The file that is read first. */
  path: string;
  format: string;
}

/** For the path of each of the model's files, that of its copy. The file that is read first is last. */
export type Targets = Map<string, string>;

/** Endings that promise a format, in groups that mean the same. */
const ENDINGS = [
  [".keras"],
  [".h5", ".hdf5"],
  [".safetensors"],
  [".npz"],
  [".npy"],
  [".onnx"],
  [".tflite"],
  [".json"],
  [".pb", ".meta"],
  [".ckpt", ".index"],
];

const endingsOf = (path: string): string[] | undefined =>
  ENDINGS.find((group) => group.some((ending) => path.toLowerCase().endsWith(ending)));

const fileSystem = () => requireNode().getBuiltinModule("node:fs");

const isFolder = (path: string): boolean =>
  fileSystem().statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

function wrongKind(expected: string, target: string): never {
  const message = `expected ${expected} as the target, found ${quote(target)}: a model keeps its format`;
  throw new TensorProtoError("INVALID_ARGUMENT", message);
}

async function companionsOf({
  tree,
  path,
  format,
}: Model): Promise<{ name: string; paths: string[]; parts: string[] }> {
  const row = REGISTRY.find(({ names }) => names.includes(format));
  const { name = path, parts = [], extras = [] } = (await row?.companions?.(tree, path)) ?? {};
  const paths: string[] = [];
  for (const each of [...parts, ...extras]) if (await tree.kindOf(each)) paths.push(each);
  return { name, paths, parts: paths.filter((each) => parts.includes(each)) };
}

function moved(paths: string[], from: string, to: string): Targets {
  return new Map(paths.map((path) => [path, to + path.slice(from.length)]));
}

/** A checkpoint's files all start with its prefix, but for the state file, which is left alone. */
async function checkpointTargets(
  model: Model,
  target: string,
  isInside: boolean,
): Promise<Targets> {
  const { name: prefix, paths } = await companionsOf(model);
  if (!isInside && endingsOf(target)?.includes(".ckpt") === false) wrongKind("a prefix", target);
  const own = [...paths.filter((path) => path.startsWith(prefix) && !isState(path)), model.path];
  const to = isInside ? asFolder(target) + split(prefix)[1] : target.replace(/\.index$/, "");
  return moved(own, prefix, to);
}

const isState = (path: string): boolean => split(path)[1] === "checkpoint";

/** All that is in the folder goes along, such as assets, a config or a tokenizer. */
async function folderTargets(model: Model, folder: string, target: string): Promise<Targets> {
  const { paths } = await companionsOf(model);
  const to = asFolder(target);
  // The copy may lie inside the folder, from an earlier run.
  const isEarlierCopy = (path: string): boolean => to.length > folder.length && path.startsWith(to);
  const others = (await walk(model.tree, folder)).filter((path) => !isEarlierCopy(path));
  const all = [...paths, ...others].filter((path) => path !== model.path);
  return moved([...all, model.path], folder, to);
}

/** The files that the first one names keep their names. */
async function fileTargets(model: Model, target: string, isInside: boolean): Promise<Targets> {
  const [folder, name] = split(model.path);
  const lead = isInside ? asFolder(target) + name : target;
  const [own, other] = [endingsOf(model.path), endingsOf(lead)];
  if (own && other && own !== other) wrongKind(`a path that ends in ${own[0]}`, target);
  // A file of weights that is given by itself leaves the config of its folder behind.
  const { paths, parts } = await companionsOf(model);
  return moved(model.format === "safetensors" ? parts : paths, folder, split(lead)[0]).set(
    model.path,
    lead,
  );
}

export function checkTarget(target: unknown): string {
  if (typeof target !== "string" && !(target instanceof URL)) unexpected("a path", target);
  return absolutePath(target) + (String(target).endsWith("/") ? "/" : "");
}

/** `target` is from `checkTarget`. */
export async function targetsOf(model: Model, target: string): Promise<Targets> {
  const { tree, given, path, format } = model;
  const isInside = target.endsWith("/") || isFolder(target);
  const plain = target.replace(/\/+$/, "") || "/";
  if (format.startsWith("checkpoint-")) return checkpointTargets(model, plain, isInside);
  const isSavedModel = format === "saved-model";
  const isOneFile = !isInside && endingsOf(plain) !== undefined;
  if (isSavedModel && isOneFile) {
    const [folder, name] = split(plain);
    if (name !== split(path)[1]) wrongKind("a folder", target);
    return folderTargets(model, split(path)[0], folder);
  }
  const isGivenAsFolder = (await tree.kindOf(given)) === "folder";
  if (isGivenAsFolder && (!isOneFile || endingsOf(given) !== undefined)) {
    return folderTargets(model, asFolder(given), plain);
  }
  if (isSavedModel) return folderTargets(model, split(path)[0], plain);
  return fileTargets(model, plain, isInside);
}

/** Whether a file of the model is the one at `target`, by any path or link. */
export function isSameFile({ tree, path }: Place, target: string): boolean {
  const source = tree.sourceOf(path);
  if (typeof source !== "string" || !fileSystem().existsSync(target)) return false;
  return fileSystem().realpathSync(source) === fileSystem().realpathSync(target);
}

/** Whether the file at `target` has just the bytes of `data`. */
export async function hasContent(target: string, data: Data): Promise<boolean> {
  const stats = fileSystem().statSync(target, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size !== data.size) return false;
  let at = 0;
  for await (const piece of fileSystem().createReadStream(target) as AsyncIterable<Buffer>) {
    if (!piece.equals(await data.read(at, piece.length))) return false;
    at += piece.length;
  }
  return true;
}

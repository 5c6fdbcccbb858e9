// Which files make up one model or checkpoint, and which of them a path stands for.
import { quote, TensorProtoError } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import type { Companions, Located } from "./listing/format.js";
import { REGISTRY } from "./formats/index.js";
import type { ByteSource } from "../io/data.js";
import { Inventory, type Item as InventoryItem, passedOver } from "../io/inventory.js";
import { isLogFile } from "../io/names.js";
import { Session, type SourceOptions } from "../io/session.js";
import { type Place, type Places } from "../io/sources.js";
import { asFolder, split, type Tree, visibleNames } from "../io/tree.js";
import { naming } from "../io/faults.js";

/** This stops a cycle of links. */
const MAX_DESCENT = 8;

/** Files that are opened as one. `path` is the one that is read first. */
export interface Group extends InventoryItem, Located, Required<Companions> {}

function notThere({ tree, path }: Place): TensorProtoError {
  const [folder, name] = split(path);
  const hasShards = tree.list(folder).some((other) => other.startsWith(`${name}-0`));
  const hint = hasShards ? `; for all the shards of a data set, give ${quote(`${name}-*`)}` : "";
  return naming(
    path,
    new TensorProtoError(
      "NOT_FOUND",
      `there is no file, folder or checkpoint prefix ${quote(path)}${hint}`,
    ),
  );
}

/** The file to read first, or undefined for a folder that is not one model, checkpoint or file. */
export async function locate(
  { tree, path }: Place,
  warn: Warn,
  depth = 0,
): Promise<Located | undefined> {
  for (const row of REGISTRY) {
    const located = await row.locate?.(tree, path, warn);
    if (located) return located;
  }
  const kind = await tree.kindOf(path);
  if (kind === undefined) {
    // A server's own answer says more than that the file is not there.
    if (tree.sourceOf(path) instanceof URL) await tree.open(path);
    throw notThere({ tree, path });
  }
  if (kind !== "folder") return { path };
  const [only, another] = visibleNames(tree, asFolder(path));
  if (only === undefined || another !== undefined || depth >= MAX_DESCENT) return undefined;
  return locate({ tree, path: asFolder(path) + only }, warn, depth + 1);
}

/** Lets each format warn of a folder in which `locate` found no one thing. */
export async function warnAboutFolder({ tree, path }: Place, warn: Warn): Promise<void> {
  for (const row of REGISTRY) await row.warnAbout?.(tree, asFolder(path), warn);
}

async function companionsOf({ tree, path }: Place): Promise<Companions | undefined> {
  for (const row of REGISTRY) {
    // A fault in the file shows when it is opened.
    const found = await row.companions?.(tree, path).catch((error: unknown) => {
      if (!(error instanceof TensorProtoError)) throw error;
    });
    if (found) return found;
  }
  return undefined;
}

/** Gathers files into groups, in the order of each one's first. A file that comes twice counts once. */
async function gather(files: (InventoryItem & Located)[]): Promise<Group[]> {
  const keyOf = (tree: Tree, path: string): string => {
    const source = tree.sourceOf(path);
    return source instanceof URL ? source.href : path;
  };
  const groups = new Map<string, Group>();
  const parts = new Set<string>();
  const extras = new Set<string>();
  const leads = new Set<string>();
  for (const file of files) {
    const { tree, path } = file;
    const key = keyOf(tree, path);
    if (groups.has(key) || parts.has(key)) continue;
    const found = file.fault ? undefined : await companionsOf(file);
    groups.set(key, {
      ...file,
      name: found?.name ?? path,
      parts: found?.parts ?? [],
      extras: found?.extras ?? [],
    });
    if (found) leads.add(key);
    for (const part of found?.parts ?? []) parts.add(keyOf(tree, part));
    for (const extra of found?.extras ?? []) extras.add(keyOf(tree, extra));
  }
  const standsAlone = (key: string): boolean =>
    !parts.has(key) && (leads.has(key) || !extras.has(key));
  return [...groups].filter(([key]) => standsAlone(key)).map(([, group]) => group);
}

/** All that a source holds, folders at any depth. Each group's `file` is its name as users see it. */
export async function groupsIn(inventory: Inventory): Promise<Group[]> {
  const files: (InventoryItem & Located)[] = [];
  // As in TensorBoard, a log counts even in a hidden folder.
  for (const item of inventory.files(isLogFile)) {
    if (!item.isNamed) {
      files.push(item);
      continue;
    }
    // What the user names may be a prefix, or any file of a model.
    const located = await locate(item, inventory.session.warn);
    if (located) files.push({ ...item, fault: undefined, ...located });
  }
  const groups = await gather(files);
  return groups.map((group) => ({ ...group, file: relativeName(group, inventory.source) }));
}

/** A group's name as seen from the folder that holds all that was given. */
function relativeName({ name, path }: Group, { base }: Places): string {
  if (name.startsWith(base) && name !== base) return name.slice(base.length);
  // A model that is that folder goes by the folder's own name.
  return split(name)[1] || split(path)[1];
}

/** One file, or the files of one model or checkpoint. */
export interface FileGroup<Item = string | URL> {
  /** Its path from the folder that was given: a model's folder, a checkpoint's prefix, or the file. */
  name: string;
  /** What is read, starting with the file that is read first. `open` takes the list as it is. */
  files: Item[];
  /** What else belongs to it, such as a SavedModel's assets. */
  extras: Item[];
  /** Whether this is what `open` gives for the same source, as the latest checkpoint of a folder is. */
  isDefault: boolean;
}

/**
 * Sorts the files that a user has picked or dropped into models, checkpoints and single files. `open`
 * takes each group's `files`.
 *
 * @example
 * const [first] = await groupFiles(input.files);
 * const file = await open(first.files);
 */
export function groupFiles<Item extends File | ByteSource>(
  source: Iterable<Item>,
  options?: SourceOptions,
): Promise<FileGroup<Item>[]>;
/** Sorts the files of a folder, a glob or a list of paths into models, checkpoints and single files. */
export function groupFiles(
  source: string | URL | Iterable<string | URL>,
  options?: SourceOptions,
): Promise<FileGroup[]>;
export async function groupFiles(
  source: unknown,
  options?: SourceOptions,
): Promise<FileGroup<unknown>[]> {
  const session = new Session(options);
  try {
    const inventory = await Inventory.at(session, source);
    const groups = await groupsIn(inventory);
    const [only, another] = inventory.source.places;
    // If that is a fault, `open` gives nothing, but each group can still be opened.
    const chosen =
      only && !another ? await choose(session, only).catch(() => undefined) : undefined;
    const described: FileGroup<unknown>[] = [];
    for (const group of groups) {
      const { tree, path, file, parts, extras, fault } = group;
      if (fault) {
        session.warn(passedOver("IGNORED_FILE", [{ file, reason: fault.message }]));
        continue;
      }
      described.push({
        name: file,
        files: [tree.sourceOf(path), ...(await present(tree, parts))],
        extras: await present(tree, extras),
        isDefault: groups.length === 1 || chosen?.path === path,
      });
    }
    return described;
  } finally {
    await session.close();
  }
}

/** What `open` gives for one place, with the warnings that it would give. */
async function choose(session: Session, place: Place): Promise<Located | undefined> {
  const located = await locate(place, session.warn);
  if (!located) await warnAboutFolder(place, session.warn);
  return located;
}

async function present(tree: Tree, paths: string[]): Promise<unknown[]> {
  const sources: unknown[] = [];
  for (const path of paths) {
    if ((await tree.kindOf(path)) === "file") sources.push(tree.sourceOf(path));
  }
  return sources;
}

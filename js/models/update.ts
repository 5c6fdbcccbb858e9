// A copy of a model in which only the changed weights' bytes, and what covers them, differ.
import { groupBy } from "../base/collections.js";
import type { Located } from "../files/listing/format.js";
import type { Cover, Edit } from "../files/listing/storage.js";
import { openFile } from "../files/detect.js";
import { OpenFile } from "../files/file.js";
import { groupsIn, locate } from "../files/groups.js";
import { sideFileGuard } from "../files/side-files.js";
import { NewFolders } from "../io/new-folders.js";
import type { Data } from "../io/data.js";
import { someOf } from "../io/faults.js";
import { Inventory } from "../io/inventory.js";
import { isCompanion } from "../io/names.js";
import { commitAll, createSink, type Sink } from "../io/output.js";
import { Session, type SourceOptions } from "../io/session.js";
import { type FileSource, type Place, resolveSource } from "../io/sources.js";
import { inOrder, piecesOf, type Splice, spliced } from "../io/spliced.js";
import { split } from "../io/tree.js";
import { type MemberData, type ZipMember } from "../io/zip.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { patchArchive } from "./patch/archive.js";
import { putAside } from "./patch/aside.js";
import { checkChanges, editsFor, type WeightChanges } from "./patch/changes.js";
import { checkTarget, hasContent, isSameFile, type Model, targetsOf } from "./patch/targets.js";

type Covered = Splice & { cover?: Cover };

/** One file of the copy. */
interface Copy {
  data: Data;
  splices: Splice[];
  target: string;
  /** The target is the source's own file. */
  isInPlace: boolean;
}

/** The one model in a source, and the path by which the user gave it. */
async function findModel(session: Session, source: FileSource): Promise<[Place, Located]> {
  const resolved = await resolveSource(session, source);
  const only = resolved.places.length === 1 ? resolved.places[0] : undefined;
  const located = only && (await locate(only, session.warn));
  if (only && located) return [only, located];
  const groups = await groupsIn(await Inventory.of(session, resolved));
  const [model, another] = groups.filter(({ path }) => !isCompanion(path));
  if (model && !another) return [only ?? model, model];
  const found = model ? someOf(groups.map(({ file }) => file)) : "none";
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    `expected one model or checkpoint, found ${found}`,
  );
}

async function openModel(session: Session, source: FileSource): Promise<[Model, OpenFile]> {
  const [place, located] = await findModel(session, source);
  const file = new OpenFile(
    session,
    await openFile({ tree: place.tree, path: located.path, format: undefined, warn: session.warn }),
  );
  if (file.compression !== null) {
    const message = `expected a model that can be patched, found one that is compressed with ${file.compression}; decompress it first`;
    throw new TensorProtoError("UNSUPPORTED", message);
  }
  return [{ tree: place.tree, given: place.path, path: located.path, format: file.format }, file];
}

function keep(session: Session, edits: AsyncIterable<Edit>): Promise<Covered[]> {
  async function* items(): AsyncGenerator<[Omit<Edit, "bytes">, Uint8Array[]]> {
    for await (const { bytes, ...place } of edits) {
      if (place.size + bytes.length > 0) yield [place, [bytes]];
    }
  }
  return putAside(session, items());
}

async function* editsOfCovers(splices: Covered[]): AsyncGenerator<Edit> {
  for (const [cover, covered] of groupBy(splices, ({ cover }) => cover)) {
    if (cover) yield* await cover(inOrder(covered));
  }
}

const memberOf = ({ member }: MemberData): ZipMember | undefined => member;

/** Gives splices of whole files, in place of any that are of an archive's members. */
async function throughArchives(splices: Splice[]): Promise<Splice[]> {
  const result: Splice[][] = [];
  for (const [archive, inside] of groupBy(splices, ({ data }) => memberOf(data)?.archive)) {
    const changes = groupBy(inside, ({ data }) => memberOf(data) as ZipMember);
    result.push(archive ? await patchArchive(archive, changes) : inside);
  }
  return result.flat();
}

async function planCopies(model: Model, targets: Map<string, string>, splices: Splice[]) {
  const { tree } = model;
  const unplaced = groupBy(splices, ({ data }) => data.name);
  const copies: Copy[] = [];
  for (const [path, target] of targets) {
    const data = await tree.open(path);
    const own = unplaced.get(data.name) ?? [];
    if (own.every((splice) => splice.data.size === data.size)) unplaced.delete(data.name);
    copies.push({ data, splices: own, target, isInPlace: isSameFile({ tree, path }, target) });
  }
  for (const name of unplaced.keys()) {
    const message = `${quote(split(name)[1])} is not known as a file of the model; give the model its usual name`;
    throw new TensorProtoError("UNSUPPORTED", message);
  }
  const isModelInPlace = copies.at(-1)?.isInPlace;
  const shared = copies.find(({ isInPlace, splices }) => isInPlace && splices.length > 0);
  if (shared && !isModelInPlace) {
    const message = `the copy would share ${quote(split(shared.target)[1])} with its source, which would change too; choose a target in another folder`;
    throw new TensorProtoError("INVALID_ARGUMENT", message);
  }
  return withoutNeedless(model, copies);
}

/** Whether a file that is copied as it is lies at its target already. */
async function isThere({ data, splices, target, isInPlace }: Copy): Promise<boolean> {
  if (splices.length > 0) return false;
  return isInPlace || hasContent(target, data);
}

/** Also refuses to replace a file that is no part of the target. */
async function withoutNeedless({ format }: Model, copies: Copy[]): Promise<Copy[]> {
  const guard = sideFileGuard((copies.at(-1) as Copy).target);
  const needed: Copy[] = [];
  for (const copy of copies) {
    if (await isThere(copy)) continue;
    // A checkpoint's files are all named by its prefix.
    if (!format.startsWith("checkpoint-")) await guard(copy.target);
    needed.push(copy);
  }
  return needed;
}

async function write(copies: Copy[]): Promise<void> {
  const sinks: Sink[] = [];
  const folders = new NewFolders();
  try {
    for (const { data, splices, target } of copies) {
      folders.makeFor(target);
      const sink = await createSink(target);
      sinks.push(sink);
      for await (const piece of piecesOf(spliced(data, splices))) await sink.write(piece);
      await sink.finish();
    }
    await commitAll(sinks);
  } catch (error) {
    for (const sink of sinks) await sink.abort(error);
    folders.remove();
    throw error;
  }
}

/**
 * Writes a model with some of its weights replaced, and all else in it as it was. Each tensor must
 * have its weight's dtype and shape. `target` is a path of the source's own kind, and may be the
 * source. A failure or an interrupt leaves what was there.
 *
 * @example
 * await updateWeights("my_model", "my_model_2", { "hidden/bias": tensor(new Float32Array(16)) });
 */
export async function updateWeights(
  source: FileSource,
  target: string | URL,
  changes: WeightChanges,
  options?: SourceOptions,
): Promise<void> {
  const session = new Session(options);
  try {
    const place = checkTarget(target);
    checkChanges(changes);
    const [model, file] = await openModel(session, source);
    const targets = await targetsOf(model, place);
    const values = await keep(session, editsFor(file, changes));
    const covers = await keep(session, editsOfCovers(values));
    await write(await planCopies(model, targets, await throughArchives([...values, ...covers])));
  } finally {
    await session.close();
  }
}

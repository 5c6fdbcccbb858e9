import { isSameShape } from "../base/arrays.js";
import { exactly } from "../core/cast.js";
import { checkDType, checkObject, checkShape, checkText } from "../base/check.js";
import { quote, tagOf, TensorProtoError, unexpected, within } from "../base/errors.js";
import type { Tensor } from "../base/types.js";
import { type Warn, warnerOf, type WarningOptions } from "../base/warnings.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import type { Entry, ReadOptions } from "./listing/types.js";
import type { Item, Output, Writer } from "./listing/writer.js";
import { REGISTRY } from "./formats/index.js";
import { sideFileGuard } from "./side-files.js";
import { someOf } from "../io/faults.js";
import { absolutePath } from "../io/node.js";
import { commitAll, createSink, type Sink, type WriteTarget } from "../io/output.js";
import { split } from "../io/tree.js";

/** A tensor, or what reads one when its turn comes, as an entry of an open file does. */
export type WritableTensor =
  | Tensor
  | (Pick<Entry, "dtype" | "shape" | "error"> & {
      /** Gives the values. It may put them in `reuse`, which the writer has finished with. */
      read(options: Pick<ReadOptions, "reuse">): Promise<Tensor>;
    });

type Pair = readonly [name: string, tensor: WritableTensor];

/** Tensors by name: an object, or any list of `[name, tensor]` pairs, such as a `Map` or a generator. */
export type WritableTensors =
  Readonly<Record<string, WritableTensor>> | Iterable<Pair> | AsyncIterable<Pair>;

/** A format that `writeTensors` can write. */
export type WriteFormat = Writer["name"];

/** The options of `writeTensors`. */
export interface WriteTensorsOptions extends WarningOptions {
  /** The format to write. By default the path's extension decides, so a stream needs this. */
  format?: WriteFormat;
  /** What `file.metadata` is to give. Only safetensors holds it; any other format warns. */
  metadata?: Readonly<Record<string, string>>;
}

const WRITE_OPTIONS: OptionNames<WriteTensorsOptions> = {
  format: true,
  metadata: true,
  onWarning: true,
};

const WRITERS = /* @__PURE__ */ REGISTRY.flatMap(({ writer }) => writer ?? []);

export interface WriteFormatInfo {
  name: WriteFormat;
  /** The usual one comes first. A path without an extension is a checkpoint's prefix too. */
  extensions: readonly string[];
  /** The files that are written for a target. */
  pathsOf(target: string): string[];
}

/** What `writeTensors` writes. */
export const WRITE_FORMATS: readonly WriteFormatInfo[] = /* @__PURE__ */ WRITERS.map(
  ({ name, extensions, pathsOf = (target) => [target] }) => ({
    name,
    extensions: [...extensions],
    pathsOf,
  }),
);

const isPath = (target: WriteTarget): target is string | URL =>
  typeof target === "string" || target instanceof URL;

function chooseWriter(target: WriteTarget, format: unknown): Writer {
  const names = WRITERS.map(({ name }) => name).join(", ");
  if (format !== undefined || !isPath(target))
    return (
      WRITERS.find(({ name }) => name === format) ?? unexpected(`format as one of ${names}`, format)
    );
  // TensorFlow puts a step after a prefix, as in "model.ckpt-100".
  const fileName = split(absolutePath(target))[1].replace(/-\d+$/, "");
  const extension = /\.[^.]*$/.exec(fileName)?.[0].toLowerCase() ?? ".ckpt";
  const known = WRITERS.flatMap(({ extensions }) => extensions).join(", ");
  return (
    WRITERS.find(({ extensions }) => extensions.includes(extension)) ??
    unexpected(`a path that ends in one of ${known}, or the option format`, String(target))
  );
}

function itemOf(name: string, value: WritableTensor, isKept: boolean): Item {
  const given = checkObject(value, "a tensor or an entry");
  if (!("read" in value)) {
    const tensor = exactly(value);
    const { dtype, shape } = tensor;
    return { name, dtype, shape, isTransient: !isKept, load: () => Promise.resolve(tensor) };
  }
  if (value.error) throw value.error;
  const dtype = checkDType(given.dtype).name;
  const shape = checkShape(given.shape);
  const load: Item["load"] = async (borrow) => {
    const tensor = exactly(await value.read({ reuse: borrow?.() }));
    if (tensor.dtype === dtype && isSameShape(tensor.shape, shape)) return tensor;
    throw new TensorProtoError(
      "SIZE_MISMATCH",
      `${quote(name)}: expected ${dtype} [${shape.join(", ")}], but read ${tensor.dtype} [${tensor.shape.join(", ")}]`,
    );
  };
  return { name, dtype, shape, isTransient: false, load };
}

async function* itemsOf(tensors: WritableTensors, writer: Writer): AsyncGenerator<Item> {
  const given = checkObject(tensors, "tensors as an object, a Map or an iterable of pairs");
  const isIterable = Symbol.iterator in given || Symbol.asyncIterator in given;
  if (!isIterable && !["Object", "Module"].includes(tagOf(given)))
    unexpected("tensors by name", given);
  const pairs = (isIterable ? given : Object.entries(given)) as AsyncIterable<unknown>;
  const isKept = Array.isArray(pairs) || tagOf(pairs) === "Map";
  const names = new Set<string>();
  for await (const pair of pairs) {
    if (!Array.isArray(pair)) unexpected("each tensor as [name, tensor]", pair);
    const name = checkText(pair[0], "a tensor's name");
    if (names.has(name))
      throw new TensorProtoError("INVALID_ARGUMENT", `two tensors have the name ${quote(name)}`);
    names.add(name);
    let item: Item;
    try {
      item = itemOf(name, pair[1] as WritableTensor, isKept);
    } catch (error) {
      // An entry's own error names it already.
      throw error === (pair[1] as Partial<Entry> | null)?.error
        ? error
        : within(quote(name), error);
    }
    if (!writer.has(item.dtype)) {
      const message = `${quote(name)}: expected a dtype that ${writer.name} has, found ${item.dtype}; cast it, or leave it out`;
      throw new TensorProtoError("UNSUPPORTED", message);
    }
    yield item;
  }
}

function checkMetadata(given: unknown, writer: Writer, warn: Warn): Record<string, string> {
  if (given === undefined) return {};
  if (tagOf(given) !== "Object") unexpected("metadata as an object of strings", given);
  const pairs = Object.entries(given as object).map(
    ([key, value]) =>
      [
        checkText(key, "a key of the metadata"),
        checkText(value, `the metadata's ${quote(key)}`),
      ] as const,
  );
  if (pairs.length > 0 && !writer.hasMetadata) {
    const keys = someOf(pairs.map(([key]) => key));
    warn({
      code: "LEFT_OUT",
      message: `the metadata is left out, as ${writer.name} cannot hold it: ${keys}`,
    });
  }
  return Object.fromEntries(pairs);
}

function placesOf(
  target: WriteTarget,
  writer: Writer,
  sinks: Sink[],
): Omit<Output, "metadata" | "warn"> {
  const createAt = async (place: WriteTarget): Promise<Sink> => {
    const sink = await createSink(place);
    sinks.push(sink);
    // A stream's reader may keep the bytes, or take their buffer, and a tensor is the caller's.
    return isPath(place) ? sink : { ...sink, write: (bytes) => sink.write(new Uint8Array(bytes)) };
  };
  const path = (): string =>
    isPath(target)
      ? absolutePath(target)
      : unexpected(`a path, as ${writer.name} is several files`, target);
  const createBeside = async (place: string): Promise<Sink> => {
    // A checkpoint's files are all named by its prefix.
    if (writer.name !== "checkpoint-v2") await sideFileGuard(path())(place);
    return createAt(place);
  };
  return { create: () => createAt(target), path, createAt: createBeside };
}

/**
 * Writes tensors by name as a safetensors file, an `.npz` file, a checkpoint or TensorFlow.js weights.
 * An entry of an open file is read only when its turn comes. A failure or an interrupt leaves the
 * files that were there.
 *
 * @example
 * await writeTensors("model.safetensors", { kernel: await model.get("hidden/kernel") });
 */
export async function writeTensors(
  target: WriteTarget,
  tensors: WritableTensors,
  options?: WriteTensorsOptions,
): Promise<void> {
  const warn = warnerOf(options, WRITE_OPTIONS);
  const writer = chooseWriter(target, checkOptions(options, WRITE_OPTIONS).format);
  const metadata = checkMetadata(options?.metadata, writer, warn);
  const sinks: Sink[] = [];
  try {
    const output = { ...placesOf(target, writer, sinks), metadata, warn };
    await writer.write(output, itemsOf(tensors, writer));
    await commitAll(sinks);
  } catch (error) {
    for (const sink of sinks) await sink.abort(error);
    throw error;
  }
}

// What the formats of weights share: a list of tensors, often as JSON, that names other files.
import { MAX_RANK } from "../../generated/core/base/limits.js";
import { countOf } from "../../base/arrays.js";
import { quote, TensorProtoError, unexpected, within } from "../../base/errors.js";
import { readPasted } from "../../messages/pasted.js";
import type { Data, Range } from "../../io/data.js";
import type { Session } from "../../io/session.js";
import { pathInside, split, type Tree } from "../../io/tree.js";
import { type Load, LoadedEntry } from "./entry.js";
import { looksLikeText, type Probe, faultOfPointer } from "./probe.js";
import { type Description, placeOf } from "./rows.js";
import type { Entry } from "./types.js";

/** The limit of safetensors' own reader. */
const MAX_JSON_BYTES = 100_000_000;

export const isSize = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

export function malformed(expected: string, found: unknown): never {
  return unexpected(expected, found, "MALFORMED");
}

export function checkJsonSize(size: number, what: string): void {
  if (size <= MAX_JSON_BYTES) return;
  const message = `${what} has ${size} bytes; the limit is ${MAX_JSON_BYTES}`;
  throw new TensorProtoError("LIMIT_EXCEEDED", message);
}

export async function readJson(data: Data, what: string): Promise<unknown> {
  checkJsonSize(data.size, what);
  const text = readPasted(await data.read(0, data.size));
  try {
    return JSON.parse(text);
  } catch (cause) {
    const reason = quote((cause as Error).message).slice(1, -1);
    throw new TensorProtoError("MALFORMED", `${what} is not JSON: ${reason}`, { cause });
  }
}

export function checkStoredShape(shape: unknown): number[] {
  const isShape = Array.isArray(shape) && shape.length <= MAX_RANK && shape.every(isSize);
  if (isShape && isSize(countOf(shape))) return shape;
  return unexpected(`a shape of up to ${MAX_RANK} sizes`, shape, "INVALID_SHAPE");
}

export function checkApart(places: (Range & { name: string })[]): void {
  const sorted = places.filter(({ size }) => size > 0).sort((a, b) => a.offset - b.offset);
  for (const [i, { name, offset, size }] of sorted.entries()) {
    const next = sorted[i + 1];
    if (!next || offset + size <= next.offset) continue;
    const message = `the bytes of ${quote(name)} and ${quote(next.name)} overlap`;
    throw new TensorProtoError("MALFORMED", message);
  }
}

export function checkInside(data: Data, end: number): void {
  if (end <= data.size) return;
  const file = data.name === "" ? "the file" : quote(split(data.name)[1]);
  throw new TensorProtoError(
    "TRUNCATED",
    `${file} is cut short: expected at least ${end} bytes, found ${data.size}; copy it again`,
  );
}

/** An entry that cannot be read. Anything but this package's own errors is thrown again. */
export function brokenEntry(session: Session, description: Description, fault: unknown): Entry {
  if (!(fault instanceof TensorProtoError)) throw fault;
  const error = within(placeOf(description), fault, null) as TensorProtoError;
  return new LoadedEntry(session, { ...description, error }, () => Promise.reject(error));
}

/** An entry whose `error` is whatever `prepare` throws. It may fill in the description first. */
export function entryOf(session: Session, description: Description, prepare: () => Load): Entry {
  try {
    const load = prepare();
    return new LoadedEntry(session, description, load);
  } catch (fault) {
    return brokenEntry(session, description, fault);
  }
}

/** The paths of the files that a file names, leaving out any that lie outside its folder. */
export function pathsBeside(path: string, names: Iterable<string>): string[] {
  return [...new Set(names)].flatMap((name) => pathInside(split(path)[0], name) ?? []);
}

/** The files that one file names. */
export class Shards {
  readonly #tree: Tree;
  readonly #folder: string;
  readonly #faults = new Map<string, TensorProtoError | undefined>();
  readonly #opened = new Map<string, Promise<Data>>();

  constructor(tree: Tree, path: string) {
    this.#tree = tree;
    this.#folder = split(path)[0];
  }

  /** Why the first of these files that cannot be opened cannot, if there is one. */
  async faultOf(names: Iterable<string>): Promise<TensorProtoError | undefined> {
    for (const name of names) {
      if (!this.#faults.has(name)) this.#faults.set(name, await this.#look(name));
      if (this.#faults.get(name)) return this.#faults.get(name);
    }
    return undefined;
  }

  async #look(name: string): Promise<TensorProtoError | undefined> {
    const path = pathInside(this.#folder, name);
    if (path === undefined)
      return new TensorProtoError(
        "MALFORMED",
        `the name ${quote(name)} leads outside the model's folder`,
      );
    if ((await this.#tree.kindOf(path)) === "file") return undefined;
    return new TensorProtoError(
      "NOT_FOUND",
      `the file ${quote(name)} is missing: put it in the model's folder, or pass the files together`,
    );
  }

  async open(name: string): Promise<Data> {
    const fault = await this.faultOf([name]);
    if (fault) throw fault;
    const opened =
      this.#opened.get(name) ?? this.#tree.open(pathInside(this.#folder, name) as string);
    this.#opened.set(name, opened);
    try {
      const pointer = await faultOfPointer(await opened);
      if (pointer) throw pointer;
      return await opened;
    } catch (error) {
      this.#opened.delete(name);
      throw within(quote(name), error);
    }
  }
}

/** Whether the file starts as JSON does, and has this key in its head. */
export function hasJsonKey({ head }: Probe, key: string): boolean {
  if (!looksLikeText(head)) return false;
  const text = new TextDecoder().decode(head);
  return /^\s*[{[]/.test(text) && new RegExp(`[{,]\\s*"${key}"\\s*:`).test(text);
}

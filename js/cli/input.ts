// A FILE operand: opening it, choosing its entries, and reporting its faults.
import { statSync } from "node:fs";
import {
  type ByteSource,
  type Entry,
  type EntryFilter,
  type FileSource,
  type FileSummary,
  FORMATS,
  type ReadOptions,
  type Weight,
  weightsOf,
} from "../entry/files.js";
import { parseSlice, type Tensor, TensorProtoError } from "../entry/index.js";
import type { StoredEntry } from "../files/listing/storage.js";
import { withoutScales } from "../models/weights.js";
import type { OpenFile } from "../files/file.js";
import { openWith } from "../files/open.js";
import { withoutPlaces } from "../base/errors.js";
import { placeOf } from "../files/listing/rows.js";
import { type Screen } from "../files/listing/findings.js";
import { shownUrl } from "../io/faults.js";
import { type SourceFile, listInputs } from "../io/inputs.js";
import { Session } from "../io/session.js";
import { labelOf } from "./entries.js";
import { about, Failure, UsageError } from "./failure.js";
import { choiceOption, entryFilter, type ReadingOptions, sizeOption } from "./options.js";
import { endProgress, showProgress } from "./progress.js";
import { ReadAhead } from "./read-ahead.js";
import { complain } from "./terminal.js";
import { HeldWarnings } from "./warnings.js";
import { byteCount } from "../present/entries.js";

export const isUrl = (operand: string): boolean => /^https?:\/\//i.test(operand);

export const isStandardInput = (operand: string): boolean =>
  operand === "-" || operand === "/dev/stdin";

export const isPipe = (path: string): boolean =>
  isStandardInput(path) || statSync(path, { throwIfNoEntry: false })?.isFIFO() === true;

export function addressOf(operand: string): string | URL {
  if (!isUrl(operand)) return operand;
  if (URL.canParse(operand)) return new URL(operand);
  throw new UsageError(`expected a URL, found ${JSON.stringify(shownUrl(operand))}`);
}

/** What the readers take for one or several FILE operands. */
export function sourceOf(operands: string[]): FileSource {
  if (!operands.some(isStandardInput)) return operands.map(addressOf);
  if (operands.length === 1) return process.stdin;
  throw new UsageError("standard input cannot be one of several files");
}

/** What messages call them. */
export function titleOf([first = "", ...others]: string[]): string {
  const name = isUrl(first) ? shownUrl(first) : first;
  if (others.length > 0) return `${name} and ${others.length} more`;
  return name === "-" ? "standard input" : name;
}

function sliceOption({ slice }: ReadingOptions): string | undefined {
  try {
    // NumPy's notation can be checked only against a shape.
    if (slice !== undefined && !slice.trimStart().startsWith("[")) parseSlice(slice);
    return slice;
  } catch (error) {
    throw new UsageError(
      `--slice: ${(error as Error).message}; the first ten rows of a matrix are [:10] or 0,10:-`,
    );
  }
}

function reportProgress(done: number, total: number): void {
  if (total < Infinity) showProgress(done, total);
  // Someone may be typing.
  else if (!process.stdin.isTTY) showProgress(done, null);
}

/** Takes in all of a pipe, and keeps it until the session is closed. */
async function keptPipe(session: Session, pipe: FileSource): Promise<ByteSource> {
  const [input] = (await listInputs(session, pipe)) as [SourceFile];
  const data = await input.open();
  return { name: input.name, size: data.size, read: (offset, length) => data.read(offset, length) };
}

const keyOf = ({ file, source, name }: Entry): string => JSON.stringify([file, source, name]);

/** The package starts a message with the entry's place. The command has its own way to say that. */
function withoutPlace(error: TensorProtoError, entry: Entry): string {
  const parts = [entry, { name: "", file: entry.file }, { ...entry, file: undefined }];
  return withoutPlaces(error, parts.map(placeOf));
}

/** What a command may choose for one tensor. */
type OwnOptions = Pick<ReadOptions, "dtype" | "reuse" | "dequantize">;

interface Opening {
  isWhole?: boolean;
  isReadAgain?: boolean;
  /** A slice is only to be shown, which is not worth a pass over all of a checkpoint's variable. */
  isGlance?: boolean;
  screen?: Screen;
}

interface Settings {
  filter: EntryFilter;
  slice: string | undefined;
  maxBytes: number | undefined;
  dequantize: boolean;
  checksSlices: boolean;
  onlyWeights: boolean;
  hasOptimizer: boolean;
}

export class Input {
  readonly operands: string[];
  /** What `file` was opened from. */
  readonly source: FileSource;
  readonly title: string;
  /** `read` takes a tensor from here if its reading has been started. */
  readonly ahead = new ReadAhead((entry, reuse) => this.#load(entry, { reuse }));
  /** Whether any tensor has been reported as unreadable. */
  hasFaults = false;
  readonly #told = new Set<string>();
  #optimizerState: Promise<Set<string>> | undefined;

  private constructor(
    { operands, source }: Pick<Input, "operands" | "source">,
    readonly file: OpenFile,
    readonly settings: Settings,
    readonly warnings: HeldWarnings,
    readonly screen: Screen,
  ) {
    this.operands = operands;
    this.source = source;
    this.title = titleOf(operands);
  }

  /**
   * Opens the operands as one file, for the length of `use`. With `isWhole`, a folder opens as all
   * that it holds, and not only as its latest checkpoint. With `isReadAgain`, `source` can be given
   * to other readers, even if it is a pipe.
   */
  static async use<Result>(
    given: string | string[],
    options: ReadingOptions,
    use: (input: Input) => Promise<Result>,
    {
      isWhole = false,
      isReadAgain = false,
      isGlance = false,
      screen = { cleared: 0, files: new Map() },
    }: Opening = {},
  ): Promise<Result> {
    const operands = [given].flat();
    const title = titleOf(operands);
    const format = choiceOption(options, "format", FORMATS);
    const settings = {
      filter: entryFilter(options),
      slice: sliceOption(options),
      maxBytes: sizeOption(options, "max-bytes"),
      dequantize: options.dequantize ?? false,
      checksSlices: !isGlance,
      onlyWeights: options.weights ?? false,
      hasOptimizer: !options["no-optimizer"],
    };
    const warnings = new HeldWarnings();
    const onProgress = process.stderr.isTTY ? reportProgress : undefined;
    const pipes = new Session({ onProgress }, warnings.warn);
    let file: OpenFile | undefined;
    try {
      const isKept = isReadAgain && operands.some(isPipe);
      const source = isKept ? await keptPipe(pipes, sourceOf(operands)) : sourceOf(operands);
      const opening = { format, onProgress, onWarning: warnings.onWarning };
      file = await openWith(isWhole ? "whole" : "latest", source, opening, screen);
      endProgress();
      return await use(new Input({ operands, source }, file, settings, warnings, screen));
    } catch (error) {
      throw about(title, error);
    } finally {
      endProgress();
      await warnings.print(title);
      await file?.close();
      await pipes.close();
    }
  }

  get exitStatus(): number {
    return this.hasFaults ? 1 : 0;
  }

  /** Whether the options choose only some of the tensors. */
  get isFiltered(): boolean {
    return this.settings.onlyWeights || Object.keys(this.settings.filter).length > 0;
  }

  /**
   * Undefined where the listing did not have to come, or could not come, to its end. The caller
   * names the skipped files itself, so the warning about them is dropped.
   */
  async summary(): Promise<FileSummary | undefined> {
    if (this.settings.filter.record !== undefined) return undefined;
    const summary = await this.file.summary().catch((error: unknown) => {
      if (!this.#isTold(error)) throw about(this.title, error);
      return undefined;
    });
    if (summary) this.warnings.drop("SKIPPED_FILE");
    return summary;
  }

  #isTold(error: unknown): boolean {
    return this.#told.has((error as Error).message);
  }

  /** The weights as they will be read: those that are dequantized have their scales in them. */
  weightsAmong(entries: Entry[]): Weight[] {
    const weights = weightsOf(entries);
    return this.settings.dequantize ? withoutScales(weights) : weights;
  }

  async #weights(): Promise<Entry[]> {
    const all: Entry[] = [];
    for await (const entry of this.file) if (entry.record === undefined) all.push(entry);
    const weights = weightsOf(all).map(({ entry }) => entry);
    if (weights.length > 0) return weights;
    throw new Failure(`${this.title}: expected a model's weights, found none`);
  }

  /** The entries that `--no-optimizer` leaves out, by `keyOf`, as each listing may make them anew. */
  async #findOptimizerState(): Promise<Set<string>> {
    const all: Entry[] = [];
    try {
      for await (const entry of this.file) {
        if (entry.record === undefined) all.push(entry);
        else if (this.file.format !== "folder") break;
      }
    } catch (error) {
      // The listing that follows comes to the same fault, and reports it.
      if (!(error instanceof TensorProtoError)) throw error;
    }
    const state = weightsOf(all).filter(({ isOptimizer }) => isOptimizer);
    return new Set(state.flatMap(({ entry, copies = [] }) => [entry, ...copies]).map(keyOf));
  }

  /** The entries that the options choose, of one name or of any. */
  async *entries(name?: string): AsyncGenerator<Entry> {
    const { filter, onlyWeights, hasOptimizer } = this.settings;
    const leftOut = hasOptimizer
      ? undefined
      : await (this.#optimizerState ??= this.#findOptimizerState());
    const wanted = Object.entries(name === undefined ? filter : { ...filter, name });
    // The records after the chosen one may be many.
    const lastRecord = this.file.format === "folder" ? Infinity : (filter.record ?? Infinity);
    let isFound = false;
    try {
      for await (const entry of onlyWeights ? await this.#weights() : this.file) {
        if ((entry.record ?? 0) > lastRecord) break;
        if (leftOut?.has(keyOf(entry))) continue;
        if (wanted.some(([key, value]) => (entry[key as keyof EntryFilter] ?? "") !== value))
          continue;
        isFound = true;
        yield entry;
      }
      // This finds an alias, or fails with the nearest names.
      if (!isFound && name !== undefined) yield await this.file.get(name, filter);
    } catch (error) {
      // A damaged record is thrown after the last one, and may have been told of already.
      if (this.#isTold(error)) return;
      throw about(this.title, error);
    }
    if (!isFound && name === undefined && wanted.length > 0) {
      const described = wanted.map(([key, value]) => `${key} ${value}`).join(" and ");
      throw new Failure(`${this.title}: no tensor has ${described}`);
    }
  }

  /** The same, for reading each. A model's listing is instant, so progress follows the values. */
  async *entriesToRead(name?: string): AsyncGenerator<Entry> {
    let total = 0;
    if (process.stderr.isTTY && this.file.format !== "folder") {
      for await (const entry of this.entries(name)) {
        if (entry.record !== undefined) break;
        total += byteCount(entry) ?? 0;
      }
    }
    let done = 0;
    for await (const entry of this.entries(name)) {
      if (total > 0 && entry.record === undefined) showProgress(done, total);
      yield entry;
      done += byteCount(entry) ?? 0;
    }
  }

  /** The chosen entry, if it is the only one. A fault is left for the pass that follows. */
  async loneEntry(): Promise<Entry | undefined> {
    const entries = this.entries();
    try {
      const first = await entries.next();
      return !first.done && (await entries.next()).done ? first.value : undefined;
    } catch {
      return undefined;
    } finally {
      await entries.return(undefined);
    }
  }

  #subject(entry: Entry): string {
    return [this.title, labelOf(entry)].filter(Boolean).join(": ");
  }

  /** A fault that many entries share, such as a missing shard, is told once. */
  async report(entry: Entry, error: TensorProtoError): Promise<void> {
    this.hasFaults = true;
    const reason = withoutPlace(error, entry).replaceAll("maxBytes", "--max-bytes");
    // One checksum covers all of a Keras model's weights, so it is none of them that has failed.
    const isOfFile = error.code === "CHECKSUM_MISMATCH" && this.file.format === "keras";
    const fault = isOfFile ? reason : error.message;
    if (this.#told.has(fault)) return;
    this.#told.add(fault);
    if (isOfFile) return complain(`${this.title}: ${reason}`);
    const isShared = error.code === "NOT_FOUND" && error === entry.error;
    await complain(
      isShared ? `${this.title}: ${error.message}` : `${this.#subject(entry)}: ${reason}`,
    );
  }

  async #load(entry: Entry, options?: OwnOptions): Promise<Tensor> {
    const { slice, maxBytes, dequantize } = this.settings;
    const isChecked = this.settings.checksSlices || this.file.format === "keras";
    if (slice !== undefined && isChecked) await (entry as StoredEntry).verify?.();
    return entry.read({ dequantize, ...options, slice, maxBytes });
  }

  /** Reads the chosen slice and passes it to `use`. A failure is reported and returned. */
  async read<Result>(
    entry: Entry,
    use: (tensor: Tensor) => Result | Promise<Result>,
    options?: OwnOptions,
  ): Promise<Result | TensorProtoError> {
    const warnAndUse = async (tensor: Tensor): Promise<Result> => {
      for (const { message } of tensor.warnings ?? []) {
        await complain(`${this.#subject(entry)}: warning: ${message}`);
      }
      return use(tensor);
    };
    try {
      if (this.ahead.has(entry)) return await this.ahead.use(entry, warnAndUse);
      return await warnAndUse(await this.#load(entry, options));
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      await this.report(entry, error);
      return error;
    }
  }
}

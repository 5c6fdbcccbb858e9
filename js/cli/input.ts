// A FILE operand: opening it, choosing its entries, and reporting its faults.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { type Entry, type EntryFilter, FORMATS, open, type TensorFile } from "../files/index.js";
import { parseSlice, type Slice, type Tensor, TensorProtoError } from "../index.js";
import { choiceOption, entryFilter, type Options } from "./arguments.js";
import { byteCount, labelOf } from "./entries.js";
import { about, Failure, UsageError } from "./failure.js";
import { endProgress, showProgress } from "./progress.js";
import { spool, type Spooled } from "./spool.js";
import { complain } from "./terminal.js";

async function spoolIfStream(path: string): Promise<Spooled | undefined> {
  if (path === "-" || path === "/dev/stdin") return spool(process.stdin, "standard input");
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFIFO() ? spool(createReadStream(path), path) : undefined;
}

function sliceOption({ slice }: Options): Slice | undefined {
  try {
    return slice === undefined ? undefined : parseSlice(slice);
  } catch (error) {
    throw new UsageError(
      `--slice: ${(error as Error).message}; the first ten rows of a matrix are 0,10:-`,
    );
  }
}

export class Input {
  /** Whether any tensor has been reported as unreadable. */
  hasFaults = false;

  private constructor(
    readonly title: string,
    readonly file: TensorFile,
    readonly filter: EntryFilter,
    readonly slice: Slice | undefined,
  ) {}

  /** Opens `path` for the length of `use`. */
  static async use<Result>(
    path: string,
    options: Options,
    use: (input: Input) => Promise<Result>,
  ): Promise<Result> {
    const title = path === "-" ? "standard input" : path;
    const format = choiceOption(options, "format", FORMATS);
    const [filter, slice] = [entryFilter(options), sliceOption(options)];
    let spooled: Spooled | undefined;
    let file: TensorFile | undefined;
    try {
      spooled = await spoolIfStream(path);
      file = await open(spooled ?? path, { format, onProgress: showProgress });
      return await use(new Input(title, file, filter, slice));
    } catch (error) {
      throw about(title, error);
    } finally {
      endProgress();
      await file?.close();
      await spooled?.close();
    }
  }

  /** The entries that the options choose, of one name or of any. */
  async *entries(name?: string): AsyncGenerator<Entry> {
    const wanted = Object.entries(name === undefined ? this.filter : { ...this.filter, name });
    let isFound = false;
    try {
      for await (const entry of this.file) {
        // The records after the chosen one may be many.
        if ((entry.record ?? 0) > (this.filter.record ?? Infinity)) break;
        if (wanted.some(([key, value]) => (entry[key as keyof EntryFilter] ?? "") !== value))
          continue;
        isFound = true;
        yield entry;
      }
      // This fails with the nearest names.
      if (!isFound && name !== undefined) yield await this.file.get(name, this.filter);
    } catch (error) {
      throw about(this.title, error);
    }
    if (!isFound && name === undefined && wanted.length > 0) {
      const described = wanted.map(([key, value]) => `${key} ${value}`).join(" and ");
      throw new Failure(`${this.title}: no tensor has ${described}`);
    }
  }

  /** The same, for reading each. A checkpoint's listing is instant, so progress follows the values. */
  async *entriesToRead(name?: string): AsyncGenerator<Entry> {
    if (this.file.format !== "checkpoint-v2" && this.file.format !== "saved-model") {
      yield* this.entries(name);
      return;
    }
    let [done, total] = [0, 0];
    if (process.stderr.isTTY) {
      for await (const entry of this.entries(name)) total += byteCount(entry) ?? 0;
    }
    for await (const entry of this.entries(name)) {
      showProgress(done, total);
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

  async report(entry: Entry, error: TensorProtoError): Promise<void> {
    this.hasFaults = true;
    await complain(`${this.#subject(entry)}: ${error.message}`);
  }

  /** Reads the chosen slice and passes it to `use`. A failure is reported and returned. */
  async read<Result>(
    entry: Entry,
    use: (tensor: Tensor) => Result,
  ): Promise<Result | TensorProtoError> {
    try {
      const tensor = await entry.read({ slice: this.slice });
      for (const { message } of tensor.warnings ?? []) {
        await complain(`${this.#subject(entry)}: warning: ${message}`);
      }
      return use(tensor);
    } catch (error) {
      if (!(error instanceof TensorProtoError)) throw error;
      await this.report(entry, error);
      return error;
    }
  }
}

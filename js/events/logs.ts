// Finds the event files of a log folder, and goes through their records.
import compile from "../generated/events.js";
import { type SourceFile, inputOf } from "../io/inputs.js";
import { Inventory, type Item } from "../io/inventory.js";
import { Session, SOURCE_OPTIONS, type SourceOptions } from "../io/session.js";
import { Buffers } from "../records/buffers.js";
import { withRecords } from "../records/find.js";
import type { Rows } from "../records/rows.js";
import { scanInput } from "../records/scan.js";
import { type Damage, rowsOf } from "../records/scanner.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import { Module } from "../wasm/module.js";
import type { Warn } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";

export const events = /* @__PURE__ */ new Module(compile);

/** The options of every function that reads a log. */
export interface LogOptions extends SourceOptions {
  /**
   * Is called for each damaged record, which is then skipped. Without it, reading throws at that
   * record. A last record that is cut short is not damage, as it may still be being written.
   */
  onDamage?: (error: TensorProtoError) => void;
}

export const LOG_OPTIONS: OptionNames<LogOptions> = { ...SOURCE_OPTIONS, onDamage: true };

export interface EventFile extends SourceFile {
  /** Its folder, relative to the source. */
  run: string;
  /** The mark changes with every write. It is undefined for a source, such as a URL, that must be read to find out. */
  mark(): string | undefined;
}

const eventFileOf = (item: Item): EventFile => ({
  ...inputOf(item),
  run: item.file.replace(/\/?[^/]*$/, "") || ".",
  mark: () => item.tree.markOf?.(item.path),
});

/** One reading of a source. */
export class Logs {
  readonly session: Session;
  readonly #source: unknown;
  readonly #onDamage: LogOptions["onDamage"];

  /** The paths that are known to hold records, which a follower need not judge again. */
  readonly #withRecords = new Set<string>();

  constructor(source: unknown, options: LogOptions = {}, warn: Warn) {
    this.session = new Session(options, warn);
    this.#source = source;
    const { onDamage } = options;
    if (onDamage !== undefined && typeof onDamage !== "function") {
      unexpected("onDamage as a function", onDamage);
    }
    this.#onDamage = onDamage;
  }

  /** The files that are there now. */
  async list(): Promise<EventFile[]> {
    const inventory = await Inventory.at(this.session, this.#source);
    const files = await withRecords(inventory, inventory.logs(), ({ path }) =>
      this.#withRecords.has(path),
    );
    return files.map(eventFileOf);
  }

  /** Notes that a file has given records. */
  trust({ name }: EventFile): void {
    this.#withRecords.add(name);
  }

  /** A last record that is cut short is still being written, and no damage. */
  report({ error }: Damage): void {
    if (error.code === "TRUNCATED") return;
    if (!this.#onDamage) throw error;
    this.#onDamage(error);
  }

  /** Visits all the records, but for the rest of a run once `visit` has returned true for it. */
  async read(visit: (run: string, rows: Rows) => boolean | void): Promise<void> {
    try {
      const files = await this.list();
      if (files.length === 0) {
        throw new TensorProtoError(
          "NOT_FOUND",
          'expected event files, which have "tfevents" in their names, found none in the folder',
        );
      }
      const finished = new Set<string>();
      const buffers = new Buffers();
      for (const file of files) {
        if (finished.has(file.run)) continue;
        for await (const found of await scanInput(file, buffers)) {
          if ("error" in found) {
            this.report(found);
          } else if (visit(file.run, rowsOf(found, file.name))) {
            finished.add(file.run);
            break;
          }
        }
      }
    } finally {
      await this.session.close();
    }
  }
}

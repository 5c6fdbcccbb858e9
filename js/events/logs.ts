// Finds the event files of a log folder, and goes through their records.
import { type Input, listInputs } from "../io/inputs.js";
import { Session } from "../io/session.js";
import type { Buffers } from "../records/chunks.js";
import type { Rows } from "../records/rows.js";
import { type Damage, rowsOf, scanInput } from "../records/scan.js";
import instantiate from "../generated/events.js";
import { TensorProtoError, unexpected } from "../runtime/errors.js";
import { Module } from "../runtime/module.js";

export const events = /* @__PURE__ */ new Module(instantiate);

export interface LogOptions {
  /** Is told of each damaged record, which is then skipped. Without it, reading throws there. */
  onDamage?: (error: TensorProtoError) => void;
  signal?: AbortSignal;
}

export interface EventFile extends Input {
  /** Its folder, relative to the source. */
  run: string;
}

/** TensorBoard's rule for the files of a folder. */
const EVENT_FILE = /tfevents[^/]*(?<!\.profile-empty)$/;

/** One reading of a source. */
export class Logs {
  readonly session: Session;
  readonly #source: unknown;
  readonly #onDamage: LogOptions["onDamage"];

  constructor(source: unknown, options: LogOptions = {}) {
    this.session = new Session(options, () => undefined);
    this.#source = source;
    const { onDamage } = options;
    if (onDamage !== undefined && typeof onDamage !== "function") {
      unexpected("onDamage as a function", onDamage);
    }
    this.#onDamage = onDamage;
  }

  /** The files that are there now. */
  async list(): Promise<EventFile[]> {
    return (await listInputs(this.session, this.#source))
      .filter(({ isFound, path }) => !isFound || EVENT_FILE.test(path))
      .map((input) => ({ ...input, run: input.path.replace(/\/?[^/]*$/, "") || "." }));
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
      let buffers: Buffers = [];
      for (const file of files) {
        if (finished.has(file.run)) continue;
        for await (const found of scanInput(file, buffers)) {
          if ("error" in found) {
            this.report(found);
          } else if (visit(file.run, rowsOf(found, file.name))) {
            finished.add(file.run);
            // A read into them may still be under way.
            buffers = [];
            break;
          }
        }
      }
    } finally {
      await this.session.close();
    }
  }
}

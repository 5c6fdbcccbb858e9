// Looks at event files again and again, and reads only what has been appended to them. Watching
// for changes would miss those that other machines make on a shared disk.
import type { Data } from "../io/data.js";
import { DataStream } from "../io/stream.js";
import { areSame } from "../io/version.js";
import { Buffers } from "../records/buffers.js";
import { type Piece, type Position, Scanner, startsRecord } from "../records/scanner.js";
import { checkInteger } from "../base/check.js";
import { quote, TensorProtoError } from "../base/errors.js";
import type { OptionNames } from "../base/options.js";
import { type EventFile, LOG_OPTIONS, type LogOptions, type Logs } from "./logs.js";

/** The options of `followScalars` and `followEvents`. */
export interface FollowOptions extends LogOptions {
  /** The milliseconds between two looks at the folder. 500 by default. */
  interval?: number;
}

export const FOLLOW_OPTIONS: OptionNames<FollowOptions> = { ...LOG_OPTIONS, interval: true };

/** This many bytes at each end of what has been read show whether a file was replaced. */
const SAMPLE_BYTES = 64;
/** A file has a mark again this many milliseconds after a write. */
const SETTLING_TIME = 20;

interface Progress {
  /** The place of the first record that has not been read. */
  next: Position;
  /** What the file looked like when all of it had been read. */
  seen?: { size: number; mark: string | undefined };
  head?: Uint8Array;
  /** The bytes just before `next`. */
  tail?: Uint8Array;
}

export interface Appended {
  file: EventFile;
  piece: Piece;
  /** The run's log has been replaced, so what came before belongs to another training. */
  isRestart: boolean;
}

export const checkInterval = (options: FollowOptions | undefined): number =>
  checkInteger(options?.interval ?? 500, "interval", 1, 2 ** 31 - 1);

/** People delete old runs while a follower looks on. */
function unlessGone(error: unknown): undefined {
  const isGone =
    error instanceof TensorProtoError &&
    (error.code === "NOT_FOUND" || (Object(error.cause) as { code?: string }).code === "ENOENT");
  if (!isGone) throw error;
}

async function isReplaced(data: Data, { next, head, tail }: Progress): Promise<boolean> {
  if (data.size < next.offset) return true;
  if (!head || !tail) return false;
  const start = await data.read(0, head.length);
  const end = await data.read(next.offset - tail.length, tail.length);
  // Other bytes that are no log are damage to what has been read already, which no longer matters.
  return !(areSame(head, start) && areSame(tail, end)) && startsRecord(start);
}

function advance(progress: Progress, { bytes, start, end }: Piece): void {
  if (start.offset === 0) progress.head = bytes.slice(0, SAMPLE_BYTES);
  progress.tail = bytes.slice(-SAMPLE_BYTES);
  progress.next = end;
}

class Follower {
  readonly #logs: Logs;
  readonly #buffers = new Buffers();
  /** By run, and then by the file's name. */
  readonly #runs = new Map<string, Map<string, Progress>>();
  readonly #restarted = new Set<string>();

  constructor(logs: Logs) {
    this.#logs = logs;
  }

  async *look(files: readonly EventFile[]): AsyncGenerator<Appended> {
    const names = new Set(files.map(({ name }) => name));
    for (const file of files) {
      const mark = file.mark();
      try {
        yield* this.#readOn(file, mark, names);
      } catch (error) {
        // A file that has changed during the reading is read at the next look.
        const isRead = error instanceof TensorProtoError && error.code === "IO_ERROR";
        if (!isRead || !(await this.#hasChanged(file, mark))) unlessGone(error);
      }
    }
  }

  async #hasChanged(file: EventFile, before: string | undefined): Promise<boolean> {
    await this.#logs.session.pause(SETTLING_TIME);
    return file.mark() !== before;
  }

  #restart(run: string): void {
    this.#restarted.add(run);
    this.#logs.session.warn({
      code: "REPLACED",
      message: `the log of the run ${quote(run)} has been replaced, and is read from its start: the points before are another training's`,
    });
  }

  #progressOf({ run, name }: EventFile, present: ReadonlySet<string>): Progress {
    const known = this.#runs.get(run) ?? new Map<string, Progress>();
    this.#runs.set(run, known);
    if (!known.has(name)) {
      // A new file in a run whose files have all been deleted is a new training.
      if (known.size > 0 && ![...known.keys()].some((other) => present.has(other))) {
        this.#restart(run);
        known.clear();
      }
      known.set(name, { next: { offset: 0, record: 0 } });
    }
    return known.get(name) as Progress;
  }

  async *#readOn(
    file: EventFile,
    mark: string | undefined,
    present: ReadonlySet<string>,
  ): AsyncGenerator<Appended> {
    let progress = this.#progressOf(file, present);
    if (mark !== undefined && mark === progress.seen?.mark) return;
    const data = await file.open();
    if (await isReplaced(data, progress)) {
      this.#restart(file.run);
      progress = { next: { offset: 0, record: 0 } };
      this.#runs.get(file.run)?.set(file.name, progress);
    }
    const { name } = file;
    const start = progress.next;
    const hasNews = data.size !== progress.seen?.size;
    const options = { name, start, buffers: this.#buffers };
    for await (const found of hasNews
      ? new Scanner(new DataStream(data, start.offset), options)
      : []) {
      if ("error" in found) {
        if (found.end) Object.assign(progress, { next: found.end, tail: new Uint8Array(0) });
        this.#logs.report(found);
        continue;
      }
      advance(progress, found);
      this.#logs.trust(file);
      yield { file, piece: found, isRestart: this.#restarted.delete(file.run) };
    }
    progress.seen = { size: data.size, mark };
  }
}

/** It never ends by itself. Each piece is valid until the next is asked for. */
export async function* appended(logs: Logs, interval: number): AsyncGenerator<Appended> {
  const follower = new Follower(logs);
  try {
    for (let files = await logs.list(); ; files = (await logs.list().catch(unlessGone)) ?? []) {
      yield* follower.look(files);
      await logs.session.pause(interval);
    }
  } finally {
    await logs.session.close();
  }
}

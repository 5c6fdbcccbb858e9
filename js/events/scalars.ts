// Scalars over their steps.
import type { FileSource } from "../io/sources.js";
import { inNaturalOrder } from "../io/tree.js";
import { SENT_ROWS } from "../generated/bindings/arguments.js";
import { callOnRows, type Rows } from "../records/rows.js";
import { rowsOf } from "../records/scanner.js";
import { POINT, POINT_LENGTH } from "../generated/formats/events/series.js";
import { checkList, checkOptions, checkText } from "../runtime/check.js";
import { quote, tagOf, unexpected } from "../runtime/errors.js";
import { type OptionNames, warnerOf } from "../runtime/warnings.js";
import { events, LOG_OPTIONS, type LogOptions, Logs } from "./logs.js";
import { appended, checkInterval, FOLLOW_OPTIONS, type FollowOptions } from "./tail.js";

/** The points of one tag in one run. The three arrays are as long as one another. */
export interface Series {
  /** The folder of its files, relative to the source; `"."` for the source itself. */
  run: string;
  tag: string;
  steps: Float64Array;
  /** In seconds since 1970. */
  wallTimes: Float64Array;
  values: Float64Array;
  /** How many earlier points were replaced by later ones, if any were. See `repeats`. */
  replaced?: number;
  /** From a follower: the run's log has been replaced, so forget all its earlier series. */
  restartsRun?: true;
}

export interface ReadScalarsOptions extends LogOptions {
  /** Read only these tags, or those that match. */
  tags?: readonly string[] | RegExp;
  /**
   * What a point does to earlier ones of its series with the same step or a higher one, as after a
   * restart. By default it replaces them, as in TensorBoard.
   */
  repeats?: "replace" | "keep";
}

const READ_OPTIONS: OptionNames<ReadScalarsOptions> = { ...LOG_OPTIONS, tags: true, repeats: true };

/** The columns of a series while it grows. */
class Track {
  length = 0;
  #added = 0;
  #points = new Float64Array(3 * 16);

  constructor(
    readonly run: string,
    readonly tag: string,
  ) {}

  /** Drops the points at the end whose step is `step` or more. */
  rewind(step: number): void {
    while (this.length > 0 && (this.#points[3 * this.length - 3] as number) >= step) this.length--;
  }

  add(step: number, wallTime: number, value: number): void {
    const at = 3 * this.length++;
    this.#added++;
    if (at === this.#points.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.#points);
      this.#points = larger;
    }
    this.#points[at] = step;
    this.#points[at + 1] = wallTime;
    this.#points[at + 2] = value;
  }

  /** Removes the points so far, and gives them. */
  take(): Series {
    const [steps, wallTimes, values] = [0, 1, 2].map((member) => {
      const column = new Float64Array(this.length);
      for (let i = 0; i < column.length; i++) column[i] = this.#points[3 * i + member] as number;
      return column;
    }) as [Float64Array, Float64Array, Float64Array];
    const replaced = this.#added - this.length;
    this.length = this.#added = 0;
    return {
      run: this.run,
      tag: this.tag,
      steps,
      wallTimes,
      values,
      ...(replaced > 0 && { replaced }),
    };
  }
}

function checkTags(tags: unknown): (tag: string) => boolean {
  if (tags === undefined) return () => true;
  if (tagOf(tags) === "RegExp") return (tag) => tag.search(tags as RegExp) >= 0;
  const wanted = new Set(checkList(tags, "tags", (tag) => checkText(tag, "a tag")));
  return (tag) => wanted.has(tag);
}

/** The series of all runs so far. */
class Tracks {
  readonly #isWanted: (tag: string) => boolean;
  readonly #replaces: boolean;
  /** By run and tag; null for a tag that is not read. */
  readonly #runs = new Map<string, Map<string, Track | null>>();

  constructor(options: ReadScalarsOptions | undefined) {
    const { tags, repeats = "replace" } = checkOptions(options);
    if (repeats !== "replace" && repeats !== "keep") {
      unexpected('repeats as "replace" or "keep"', repeats);
    }
    this.#isWanted = checkTags(tags);
    this.#replaces = repeats === "replace";
  }

  add(run: string, rows: Rows): void {
    const { tags, isScalar, points } = callOnRows(events, rows, (wasm, host) =>
      wasm.readScalars(SENT_ROWS.send(host, rows)),
    );
    const known = this.#runs.get(run) ?? new Map<string, Track | null>();
    this.#runs.set(run, known);
    const tracks = tags.map((tag, index) => {
      if (!known.has(tag)) {
        known.set(tag, isScalar[index] && this.#isWanted(tag) ? new Track(run, tag) : null);
      }
      return known.get(tag);
    });
    for (let at = 0; at < points.length; at += POINT_LENGTH) {
      const track = tracks[points[at + POINT.tag] as number];
      if (!track) continue;
      const step = points[at + POINT.step] as number;
      if (this.#replaces) track.rewind(step);
      track.add(step, points[at + POINT.wallTime] as number, points[at + POINT.value] as number);
    }
  }

  get runs(): string[] {
    return inNaturalOrder([...this.#runs.keys()]);
  }

  forget(run: string): void {
    this.#runs.delete(run);
  }

  /** Removes a run's points so far, and gives them by tag. */
  take(run: string): Series[] {
    const tracks = this.#runs.get(run) as Map<string, Track | null>;
    const tags = [...tracks].flatMap(([tag, track]) => (track?.length ? [tag] : []));
    return inNaturalOrder(tags).map((tag) => (tracks.get(tag) as Track).take());
  }
}

/** Says how many points were replaced, if any were. */
export function replacedIn(all: Series[]): string | undefined {
  const changed = all.filter(({ replaced }) => replaced);
  const [first] = changed;
  if (!first) return undefined;
  const replaced = changed.reduce((sum, series) => sum + (series.replaced ?? 0), 0);
  const total = changed.reduce((sum, { steps }) => sum + steps.length, replaced);
  const more = changed.length > 1 ? ` and ${changed.length - 1} more series` : "";
  return `${replaced} of ${total} points of ${quote(first.tag)} in the run ${quote(first.run)}${more} were replaced by later ones with the same or an earlier step`;
}

/** Every point of every scalar in a log folder or event file, by run and then by tag. */
export async function readScalars(
  source: FileSource,
  options?: ReadScalarsOptions,
): Promise<Series[]> {
  const warn = warnerOf(options, READ_OPTIONS);
  const tracks = new Tracks(options);
  await new Logs(source, options, warn).read((run, rows) => {
    tracks.add(run, rows);
  });
  const all = tracks.runs.flatMap((run) => tracks.take(run));
  const warning = options?.repeats === undefined ? replacedIn(all) : undefined;
  if (warning !== undefined) warn(`${warning}; repeats: "keep" gives them all`);
  return all;
}

/**
 * The points that are in a log folder, and then those that are added, as stretches of series. What
 * was given cannot be replaced, so repeated steps all appear. It ends when the loop is left, or
 * throws the reason of `signal`.
 */
export function followScalars(
  source: FileSource,
  options?: FollowOptions & Pick<ReadScalarsOptions, "tags">,
): AsyncIterable<Series> {
  const interval = checkInterval(options);
  const known = { ...FOLLOW_OPTIONS, tags: true };
  const warn = warnerOf(options, known);
  return {
    async *[Symbol.asyncIterator]() {
      const tracks = new Tracks({ tags: options?.tags, repeats: "keep" });
      const restarted = new Set<string>();
      const logs = new Logs(source, options, warn);
      for await (const { file, piece, isRestart } of appended(logs, interval)) {
        const { run, name } = file;
        if (isRestart) {
          tracks.forget(run);
          restarted.add(run);
        }
        tracks.add(run, rowsOf(piece, name));
        for (const series of tracks.take(run)) {
          yield restarted.delete(run) ? { ...series, restartsRun: true } : series;
        }
      }
    },
  };
}

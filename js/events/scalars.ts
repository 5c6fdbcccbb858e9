// Scalars over their steps.
import type { FileSource } from "../io/sources.js";
import { inNaturalOrder } from "../io/tree.js";
import { callOnRows, type Rows } from "../records/rows.js";
import { rowsOf } from "../records/scanner.js";
import { checkList, checkText } from "../base/check.js";
import { quote, tagOf, unexpected } from "../base/errors.js";
import { warnerOf } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";
import { events, LOG_OPTIONS, type LogOptions, Logs } from "./logs.js";
import { appended, checkInterval, FOLLOW_OPTIONS, type FollowOptions } from "./tail.js";

/** The points of one tag in one run. The three arrays are as long as one another. */
export interface Series {
  /** The folder of its files, relative to the source; `"."` for the source itself. */
  run: string;
  /** The name under which the scalar was logged, such as `epoch_loss`. */
  tag: string;
  /** The step of each point. */
  steps: Float64Array;
  /** The time of each point, in seconds since 1970. */
  wallTimes: Float64Array;
  /** The value of each point. */
  values: Float64Array;
  /** How many earlier points were replaced by later ones, if any were. See `repeats`. */
  replaced?: number;
  /** Only from `followScalars`: the run's log has been replaced, so forget the run's earlier series. */
  restartsRun?: true;
}

/** The options of `readScalars`. */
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

type Columns = [steps: Float64Array, wallTimes: Float64Array, values: Float64Array];

/** Each stretch has its steps, then its wall times, then its values. */
function joined(stretches: Float64Array[]): Columns {
  const length = stretches.reduce((sum, stretch) => sum + stretch.length / 3, 0);
  return [0, 1, 2].map((member) => {
    const column = new Float64Array(length);
    let at = 0;
    for (const stretch of stretches) {
      const size = stretch.length / 3;
      column.set(stretch.subarray(member * size, (member + 1) * size), at);
      at += size;
    }
    return column;
  }) as Columns;
}

/** Moves the points that no later one replaces to the front, and gives how many they are. */
function keepLatest([steps, wallTimes, values]: Columns): number {
  let kept = 0;
  for (let at = 0; at < steps.length; at++, kept++) {
    const step = steps[at] as number;
    while (kept > 0 && (steps[kept - 1] as number) >= step) kept--;
    if (kept === at) continue;
    steps[kept] = step;
    wallTimes[kept] = wallTimes[at] as number;
    values[kept] = values[at] as number;
  }
  return kept;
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
  /** The stretches so far by run and tag, or null for a tag that is not read. */
  readonly #runs = new Map<string, Map<string, Float64Array[] | null>>();

  constructor(options: ReadScalarsOptions = {}) {
    const { tags, repeats = "replace" } = options;
    if (repeats !== "replace" && repeats !== "keep") {
      unexpected('repeats as "replace" or "keep"', repeats);
    }
    this.#isWanted = checkTags(tags);
    this.#replaces = repeats === "replace";
  }

  add(run: string, rows: Rows): void {
    const { tags, isScalar, sizes, columns } = callOnRows(events, rows, (wasm) =>
      wasm.readScalars(rows),
    );
    const known = this.#runs.get(run) ?? new Map<string, Float64Array[] | null>();
    this.#runs.set(run, known);
    let start = 0;
    tags.forEach((tag, index) => {
      if (!known.has(tag)) known.set(tag, isScalar[index] && this.#isWanted(tag) ? [] : null);
      const end = start + 3 * (sizes[index] as number);
      if (end > start) known.get(tag)?.push(columns.slice(start, end));
      start = end;
    });
  }

  get runs(): string[] {
    return inNaturalOrder([...this.#runs.keys()]);
  }

  forget(run: string): void {
    this.#runs.delete(run);
  }

  /** Removes a run's points so far, and gives them by tag. */
  take(run: string): Series[] {
    const tracks = this.#runs.get(run) as Map<string, Float64Array[] | null>;
    const tags = [...tracks].flatMap(([tag, stretches]) => (stretches?.length ? [tag] : []));
    return inNaturalOrder(tags).map((tag) => {
      const all = joined((tracks.get(tag) as Float64Array[]).splice(0));
      const replaced = this.#replaces ? all[0].length - keepLatest(all) : 0;
      const [steps, wallTimes, values] = all.map((column) =>
        replaced > 0 ? column.slice(0, -replaced) : column,
      ) as Columns;
      return { run, tag, steps, wallTimes, values, ...(replaced > 0 && { replaced }) };
    });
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

/**
 * Every point of every scalar in a log folder or event file, sorted by run and then by tag.
 *
 * @example
 * ```js
 * for (const { run, values } of await readScalars("logs", { tags: ["epoch_loss"] })) {
 *   console.log(run, values.at(-1));
 * }
 * ```
 */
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
  if (warning !== undefined)
    warn({ code: "REPLACED", message: `${warning}; repeats: "keep" gives them all` });
  return all;
}

/**
 * The points that are in a log folder, and then those that are added. Each item has some further
 * points of one run and tag. A step that is logged twice appears twice. The loop goes on until you
 * leave it, or until `signal` aborts, which throws its reason.
 *
 * @example
 * ```js
 * for await (const { tag, values } of followScalars("logs")) console.log(tag, values.at(-1));
 * ```
 */
export function followScalars(
  source: FileSource,
  options?: FollowOptions & Pick<ReadScalarsOptions, "tags">,
): AsyncIterable<Series> {
  const known = { ...FOLLOW_OPTIONS, tags: true };
  const warn = warnerOf(options, known);
  const interval = checkInterval(options);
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

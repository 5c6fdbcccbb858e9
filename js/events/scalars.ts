// Scalars over their steps.
import type { FileSource } from "../io/sources.js";
import { inNaturalOrder } from "../io/tree.js";
import { send } from "../records/arguments.js";
import { callOnRows, type Rows } from "../records/rows.js";
import { rowsOf } from "../records/scan.js";
import { POINT, POINT_LENGTH } from "../generated/formats/events/series.js";
import { checkList, checkOptions, checkText } from "../runtime/check.js";
import { tagOf, unexpected } from "../runtime/errors.js";
import { events, type LogOptions, Logs } from "./logs.js";
import { appended, checkInterval, type FollowOptions } from "./tail.js";

/** The points of one tag in one run. The three arrays are as long as one another. */
export interface Series {
  /** The folder of its files, relative to the source; `"."` for the source itself. */
  run: string;
  tag: string;
  steps: Float64Array;
  /** In seconds since 1970. */
  wallTimes: Float64Array;
  values: Float64Array;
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

/** The columns of a series while it grows. */
class Track {
  length = 0;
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
    if (at === this.#points.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.#points);
      this.#points = larger;
    }
    this.#points[at] = step;
    this.#points[at + 1] = wallTime;
    this.#points[at + 2] = value;
  }

  get series(): Series {
    const [steps, wallTimes, values] = [0, 1, 2].map((member) => {
      const column = new Float64Array(this.length);
      for (let i = 0; i < column.length; i++) column[i] = this.#points[3 * i + member] as number;
      return column;
    }) as [Float64Array, Float64Array, Float64Array];
    return { run: this.run, tag: this.tag, steps, wallTimes, values };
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
      wasm.readScalars(...send(host, [rows.bytes, rows.ranges])),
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

  /** Removes the points so far, and gives them by run and then by tag. */
  take(): Series[] {
    return inNaturalOrder([...this.#runs.keys()]).flatMap((run) => {
      const tracks = this.#runs.get(run) as Map<string, Track | null>;
      return inNaturalOrder([...tracks.keys()]).flatMap((tag) => {
        const track = tracks.get(tag);
        if (!track?.length) return [];
        const { series } = track;
        track.length = 0;
        return series;
      });
    });
  }
}

/** Every point of every scalar in a log folder or event file, by run and then by tag. */
export async function readScalars(
  source: FileSource,
  options?: ReadScalarsOptions,
): Promise<Series[]> {
  const tracks = new Tracks(options);
  await new Logs(source, options).read((run, rows) => {
    tracks.add(run, rows);
  });
  return tracks.take();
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
  return {
    async *[Symbol.asyncIterator]() {
      const tracks = new Tracks({ tags: options?.tags, repeats: "keep" });
      for await (const { file, piece } of appended(new Logs(source, options), interval)) {
        tracks.add(file.run, rowsOf(piece, file.name));
        yield* tracks.take();
      }
    },
  };
}

// Which runs are shown, and how each is drawn.
import { schemeTableau10 } from "d3-scale-chromatic";
import { isWithin } from "../display/library.js";
import type { Repeats } from "../display/types.js";
import { listOption, option, setOptions, textOfList } from "./session.js";

export interface RunStyle {
  colour: string;
  /** The lengths of its dashes and gaps; none for a solid line. */
  dashes: number[];
}

const DASHES = [[], [6, 4], [1, 4], [10, 4, 1, 4]];

export const repeats = (): Repeats => (option("repeats") === "keep" ? "keep" : "replace");

/** Whether the address chooses some runs, and none of those is there. All runs are then shown. */
export function areChosenRunsGone(runs: string[]): boolean {
  const only = new Set(listOption("only"));
  return only.size > 0 && !runs.some((run) => only.has(run));
}

export function shownRuns(runs: string[]): Set<string> {
  const except = new Set(listOption("except"));
  const chosen = new Set(areChosenRunsGone(runs) ? runs : (listOption("only") ?? runs));
  return new Set(runs.filter((run) => chosen.has(run) && !except.has(run)));
}

/** The address gets the shorter list. While that is of the hidden runs, new ones are shown. */
export function showRuns(runs: string[], isShown: (run: string) => boolean): void {
  const [shown, hidden] = [runs.filter(isShown), runs.filter((run) => !isShown(run))];
  if (shown.length < hidden.length) setOptions({ only: textOfList(shown), except: "" });
  else setOptions({ only: "", except: hidden.length > 0 ? textOfList(hidden) : "" });
}

/** The runs of a trial, such as its `train` and `validation`, share a colour and differ in their dashes. */
export function stylesOf(runs: string[], trials: string[]): Map<string, RunStyle> {
  const families = Map.groupBy(
    runs,
    (run) => trials.findLast((trial) => trial !== "." && isWithin(run, trial)) ?? run,
  );
  return new Map(
    [...families].flatMap(([head, members], family) => {
      const colour = schemeTableau10[family % schemeTableau10.length]!;
      const inside = members.filter((run) => run !== head);
      const dashesOf = (run: string): number[] => DASHES[inside.indexOf(run) % DASHES.length] ?? [];
      return members.map((run) => [run, { colour, dashes: dashesOf(run) }] as const);
    }),
  );
}

// The hyperparameters of each run, beside the last values of its scalars.
import { batch } from "@preact/signals";
import { useState } from "preact/hooks";
import { pageOf, Pager } from "../parts/small.js";
import { isWithin } from "../display/library.js";
import { rounded, visible, whole } from "../display/words.js";
import { pageOption } from "../state/hooks.js";
import { type RunStyle, showRuns } from "../state/runs.js";
import { chooseTab, listOption, option, setOptions, textOfList, visits } from "../state/session.js";

type Value = number | string | boolean | undefined;

export interface Trial {
  run: string;
  /** The folder has been trained in again since. */
  isEarlier: boolean;
  hparams: Map<string, Value>;
  results: Map<string, number>;
}

interface Column {
  name: string;
  /** What the address calls it. A hyperparameter and a scalar may have the same name. */
  key: string;
  isResult: boolean;
  valueOf: (trial: Trial) => Value;
}

const FIRST_RESULTS = 12;
const PAGE_TRIALS = 100;
const RUN: Column = { name: "Run", key: "run", isResult: false, valueOf: ({ run }) => run };

const byName = new Intl.Collator("en", { numeric: true });

const compare = (a: Value, b: Value): number =>
  typeof a === "number" && typeof b === "number" ? a - b : byName.compare(String(a), String(b));

/** Trials are mostly judged by their loss and accuracy on data that they were not trained on. */
function interestOf(name: string): number {
  // Keras logs each validation result a second time, by iteration.
  if (name.endsWith("_vs_iterations")) return -1;
  return 2 * Number(/loss|acc/i.test(name)) + Number(/(^|[/_])(val|eval|test)/i.test(name));
}

function columnsOf(trials: Trial[]): Column[] {
  const namesIn = (part: "hparams" | "results"): string[] => [
    ...new Set(trials.flatMap((trial) => [...trial[part].keys()])),
  ];
  const results = namesIn("results").sort((a, b) => interestOf(b) - interestOf(a));
  return [
    ...namesIn("hparams").map((name): Column => {
      return {
        name,
        key: `hparam:${name}`,
        isResult: false,
        valueOf: ({ hparams }) => hparams.get(name),
      };
    }),
    ...results.map((name): Column => {
      return {
        name,
        key: `last:${name}`,
        isResult: true,
        valueOf: ({ results }) => results.get(name),
      };
    }),
  ];
}

function chosenColumns(all: Column[]): Column[] {
  const keys = listOption("columns");
  if (keys) return all.filter(({ key }) => keys.includes(key));
  return all.slice(0, all.filter(({ isResult }) => !isResult).length + FIRST_RESULTS);
}

function ColumnChooser({ all, chosen }: Record<"all" | "chosen", Column[]>) {
  const [isOpen, setOpen] = useState(false);
  const toggle = (column: Column): void => {
    const next = all.filter((other) => chosen.includes(other) !== (other === column));
    setOptions({ columns: textOfList(next.map(({ key }) => key)) });
  };
  return (
    <details class="columns" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        Columns: {whole(chosen.length)} of {whole(all.length)}
      </summary>
      <ul>
        {isOpen &&
          all.map((column) => (
            <li key={column.key}>
              <label>
                <input
                  type="checkbox"
                  checked={chosen.includes(column)}
                  onChange={() => toggle(column)}
                />
                {visible(column.name, 80)}
              </label>
            </li>
          ))}
      </ul>
    </details>
  );
}

/** A trial that lacks the value, or whose result is NaN, comes last in either direction. */
function sorted(trials: Trial[], { valueOf }: Column, sign: number): Trial[] {
  const isBlank = (trial: Trial): number =>
    Number(valueOf(trial) === undefined || Number.isNaN(valueOf(trial)));
  return trials.toSorted(
    (a, b) => isBlank(a) - isBlank(b) || sign * compare(valueOf(a), valueOf(b)),
  );
}

function cellText(value: Value, isResult: boolean): string {
  if (value === undefined) return "–";
  return isResult ? rounded(Number(value)) : visible(String(value), 80);
}

export function Trials({ trials, styles }: { trials: Trial[]; styles: Map<string, RunStyle> }) {
  const paging = pageOption("page", PAGE_TRIALS, trials.length);
  const all = columnsOf(trials);
  const chosen = chosenColumns(all);
  // The option `rank` is a column's key, with a minus sign before it for the descending order.
  const rank = option("rank") ?? RUN.key;
  const by = all.find(({ key }) => key === rank.replace(/^-/, "")) ?? RUN;
  const isDescending = rank.startsWith("-");
  const direction = isDescending ? "descending" : "ascending";
  const { start, end } = pageOf(paging.page, PAGE_TRIALS);
  const colourOf = (trial: string): string | undefined =>
    [...styles].find(([run]) => isWithin(run, trial))?.[1].colour;
  const showCurves = ({ run: folder, isEarlier }: Trial): void =>
    batch(() => {
      showRuns([...styles.keys()], (run) => isWithin(run, folder));
      chooseTab("Scalars");
      if (isEarlier) setOptions({ repeats: "keep" });
      visits.value++;
    });
  return (
    <>
      <ColumnChooser all={all} chosen={chosen} />
      <Pager {...paging} />
      <div class="table-room trials" role="group" aria-label="Hyperparameters" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {[RUN, ...chosen].map(({ name, key, isResult }) => (
                <th key={key} scope="col" aria-sort={key === by.key ? direction : undefined}>
                  <button onClick={() => setOptions({ rank: key === rank ? `-${key}` : key })}>
                    {visible(name, 80)}
                  </button>
                  {isResult && <small>last value</small>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted(trials, by, isDescending ? -1 : 1)
              .slice(start, end)
              .map((trial) => (
                <tr onClick={() => showCurves(trial)}>
                  <th scope="row">
                    <button title="Show its curves">
                      <span class="swatch" style={{ background: colourOf(trial.run) }} />
                      {trial.run}
                      {trial.isEarlier && <span class="muted"> (earlier)</span>}
                    </button>
                  </th>
                  {chosen.map(({ valueOf, isResult }) => (
                    <td>{cellText(valueOf(trial), isResult)}</td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

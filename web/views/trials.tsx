// The hyperparameters of each run, beside the last values of its scalars.
import { useState } from "preact/hooks";
import { pageOf, Pager } from "../parts/small.js";
import { rounded, visible } from "../shared/words.js";

type Value = number | string | boolean | undefined;

export interface Trial {
  run: string;
  hparams: Map<string, Value>;
  results: Map<string, number>;
}

const MAX_RESULTS = 12;
const PAGE_TRIALS = 100;

const byName = new Intl.Collator("en", { numeric: true });

const compare = (a: Value, b: Value): number =>
  typeof a === "number" && typeof b === "number" ? a - b : byName.compare(String(a), String(b));

export function Trials({ trials, colours }: { trials: Trial[]; colours: Map<string, string> }) {
  const namesIn = (part: "hparams" | "results"): string[] => [
    ...new Set(trials.flatMap((trial) => [...trial[part].keys()])),
  ];
  const columns = [
    { name: "Run", isResult: false, valueOf: (trial: Trial): Value => trial.run },
    ...namesIn("hparams").map((name) => ({
      name,
      isResult: false,
      valueOf: (trial: Trial) => trial.hparams.get(name),
    })),
    ...namesIn("results")
      .slice(0, MAX_RESULTS)
      .map((name) => ({
        name,
        isResult: true,
        valueOf: (trial: Trial) => trial.results.get(name),
      })),
  ];
  const [order, setOrder] = useState({ column: 0, sign: 1 });
  const [page, setPage] = useState(0);
  const { valueOf } = columns[order.column] ?? columns[0]!;
  // A run that lacks the value, or whose result is NaN, comes last in either direction.
  const isBlank = (trial: Trial): number =>
    Number(valueOf(trial) === undefined || Number.isNaN(valueOf(trial)));
  const sorted = trials.toSorted(
    (a, b) => isBlank(a) - isBlank(b) || order.sign * compare(valueOf(a), valueOf(b)),
  );
  const direction = order.sign > 0 ? "ascending" : "descending";
  const { start, end } = pageOf(page, PAGE_TRIALS);
  const textOf = (value: Value, isResult: boolean): string => {
    if (value === undefined) return "–";
    return isResult ? rounded(Number(value)) : visible(String(value), 80);
  };
  return (
    <>
      <Pager page={page} size={PAGE_TRIALS} total={trials.length} onTurn={setPage} />
      <div class="table-room" role="group" aria-label="Hyperparameters" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map(({ name, isResult }, column) => (
                <th scope="col" aria-sort={column === order.column ? direction : undefined}>
                  <button
                    onClick={() =>
                      setOrder({ column, sign: column === order.column ? -order.sign : 1 })
                    }
                  >
                    {visible(name, 80)}
                  </button>
                  {isResult && <small>last value</small>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sorted.slice(start, end).map((trial) => (
              <tr key={trial.run}>
                <th scope="row">
                  <span class="swatch" style={{ background: colours.get(trial.run) }} />
                  {trial.run}
                </th>
                {columns.slice(1).map(({ valueOf, isResult }) => (
                  <td>{textOf(valueOf(trial), isResult)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

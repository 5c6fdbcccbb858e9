// The runs of a log folder as a tree, in which to choose those that are shown.
import { useState } from "preact/hooks";
import { type RunNode, runTree } from "../display/run-tree.js";
import { plural } from "../display/words.js";
import { type RunStyle, showRuns } from "../state/runs.js";

interface Props {
  /** Of every run. */
  styles: Map<string, RunStyle>;
  shown: Set<string>;
}

/** With more runs than this, they can be searched. */
const FEW_RUNS = 3;
/** More boxes would take the page long to draw. A search finds the others. */
const MAX_LISTED = 600;

/** A box stands for its folder's run and for all those within it. */
function Branches({ nodes, ...props }: Props & { nodes: RunNode[] }) {
  const { styles, shown } = props;
  const branch = ({ path, name, runs, children }: RunNode) => {
    const count = runs.filter((run) => shown.has(run)).length;
    const isWhole = count === runs.length;
    const toggle = (): void =>
      showRuns([...styles.keys()], (run) => (runs.includes(run) ? !isWhole : shown.has(run)));
    return (
      <li key={path} class={children.length > 0 ? "branch" : undefined}>
        <label>
          <input
            type="checkbox"
            aria-label={path}
            style={{ accentColor: styles.get(path)?.colour ?? "var(--muted)" }}
            checked={isWhole}
            indeterminate={count > 0 && !isWhole}
            onChange={toggle}
          />
          {name}
        </label>
        {children.length > 0 && <Branches nodes={children} {...props} />}
      </li>
    );
  };
  return <ul>{nodes.map(branch)}</ul>;
}

export function RunTree({ styles, shown }: Props) {
  const [query, setQuery] = useState("");
  const runs = [...styles.keys()];
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  const isMatch = (run: string): boolean => words.every((word) => run.toLowerCase().includes(word));
  const matches = runs.filter(isMatch);
  return (
    <div class="run-tree" role="group" aria-label="Runs">
      {runs.length > FEW_RUNS && (
        <div class="controls">
          <input
            aria-label="Search runs"
            placeholder="Search runs"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && showRuns(runs, isMatch)}
          />
          <button class="chip" onClick={() => showRuns(runs, isMatch)}>
            {words.length > 0 ? "Only these" : "All"}
          </button>
          <button class="chip" onClick={() => showRuns(runs, () => false)}>
            None
          </button>
          <span class="muted">
            {shown.size} shown
            {matches.length > MAX_LISTED &&
              `; search for the last ${plural(matches.length - MAX_LISTED, "run")}`}
          </span>
        </div>
      )}
      <Branches nodes={runTree(matches.slice(0, MAX_LISTED))} {...{ styles, shown }} />
      {matches.length === 0 && <p class="muted">No run matches.</p>}
    </div>
  );
}

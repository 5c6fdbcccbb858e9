// The rows of a model's overview. Only those in sight are drawn.
import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { Bars } from "../parts/bars.js";
import { Flaws } from "../parts/flaws.js";
import { moveByKey } from "../parts/keys.js";
import { type Box, itemsIn, percent, px, Scroller } from "../parts/scroller.js";
import { Name } from "../parts/small.js";
import { byteSize, rounded, whole } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import {
  cameFrom,
  option,
  report,
  search,
  setOptions,
  show,
  showComparison,
  targetOf,
} from "../state/session.js";
import type { SortKey, WeightQuery, WeightRow } from "../worker/weight-rows.js";
import type { Against, Change, Spread } from "../worker/weights.js";

const ROW_HEIGHT = 30;
const INDENT = 16;

type Column = [title: string, style: string, sortKey?: SortKey];

const COLUMNS: Column[] = [
  ["Name", "weight-name", "name"],
  ["Type", "weight-type"],
  ["Parameters", "weight-count", "parameters"],
  ["Size", "weight-size", "size"],
  ["Range", "weight-range", "range"],
  ["Values", "weight-bars"],
  ["NaN, inf", "weight-flaws", "flaws"],
];

const DIFFERENCE_COLUMNS: Column[] = [
  ["Name", "weight-name"],
  ["Type", "weight-type"],
  ["Values changed", "weight-range"],
  ["Largest difference", "weight-change"],
];

/** The branches of the tree that the user has folded. A new search unfolds them, to show its matches. */
const folded = signal({ search: "", paths: [] as string[] });

const foldedPaths = (): string[] =>
  folded.value.search === search.value ? folded.value.paths : [];

/** The option `sort` is a column's key, with a minus sign before it for the descending order. */
export function orderOf(tab: string, against: Against | null): WeightQuery["order"] {
  if (against !== null) return { kind: "differences", against };
  if (tab === "Tree") return { kind: "tree", closed: foldedPaths() };
  const sort = option("sort") ?? "-parameters";
  const by = COLUMNS.find(([, , key]) => key === sort.replace("-", ""))?.[2] ?? "name";
  return { kind: "table", by, isDescending: sort.startsWith("-") };
}

function rangeText({ min, max }: Spread): string {
  if (Number.isNaN(min)) return "";
  return min === max ? `all ${rounded(min, 3)}` : `${rounded(min, 3)} to ${rounded(max, 3)}`;
}

const Failure = ({ failure }: { failure: string }) => (
  <span class="bad" title={failure}>
    {failure}
  </span>
);

function spreadCells(row: WeightRow) {
  const { count, bytes, spread } = row;
  const read =
    spread &&
    ("failure" in spread
      ? [<Failure {...spread} />, null]
      : [rangeText(spread), spread.min < spread.max && <Bars counts={spread.bars} />]);
  return [
    whole(count),
    byteSize(bytes),
    ...(read ?? [null, null]),
    <Flaws {...row} holders={{ nan: row.id, infinity: row.id }} />,
  ];
}

function ChangeBar({ change, most }: { change: Change; most: number }) {
  return (
    <>
      <span
        class="change-bar"
        style={{ width: percent(Math.min(1, change.largest / most) || 0) }}
      />
      {change.largest === Infinity ? "NaN or infinite" : rounded(change.largest, 3)}
      {change.areBothFlawed && change.largest < Infinity && (
        <span class="bad"> (both not finite)</span>
      )}
    </>
  );
}

function changeCells({ count, change }: WeightRow, most: number) {
  if (!change) return [null, null];
  if ("failure" in change) return [null, <Failure {...change} />];
  return [
    `${whole(change.mismatches)} of ${whole(count)}`,
    <ChangeBar change={change} most={most} />,
  ];
}

/** Folds a branch, or shows a weight, beside its namesake if there is one. */
async function activate({ path, id, otherId, isOpen }: WeightRow): Promise<void> {
  if (id === undefined) {
    const others = foldedPaths().filter((other) => other !== path);
    folded.value = { search: search.peek(), paths: isOpen ? [...others, path] : others };
  } else if (otherId === undefined) {
    await show(targetOf(id));
  } else {
    await showComparison(targetOf(id), targetOf(otherId)).catch(report);
  }
}

interface Props {
  query: WeightQuery;
  /** How many weights have been read. The rows are asked for again when it changes. */
  read: number;
  /** The difference that fills a bar. */
  largest: number;
  /** The characters of the longest type. */
  typeLength: number;
  hasFlaws: boolean;
}

/** A column that would be empty leaves its room to the names. */
function columnsOf({ query, hasFlaws }: Props): Column[] {
  if (query.order.kind === "differences") return DIFFERENCE_COLUMNS;
  return COLUMNS.filter(([, , key]) => key !== "flaws" || hasFlaws);
}

function Head({ query, columns }: Pick<Props, "query"> & { columns: Column[] }) {
  const { order } = query;
  const header = ([title, style, key]: Column) => {
    if (!key || order.kind === "differences")
      return (
        <div role="columnheader" class={style}>
          {title}
        </div>
      );
    const isSorted = order.kind === "table" && order.by === key;
    const isDescending = isSorted && order.isDescending;
    const descendsNext = isSorted ? !isDescending : key !== "name";
    return (
      <div
        role="columnheader"
        class={style}
        aria-sort={isSorted ? (isDescending ? "descending" : "ascending") : undefined}
      >
        <button onClick={() => setOptions({ tab: "Table", sort: (descendsNext ? "-" : "") + key })}>
          {title}
        </button>
      </div>
    );
  };
  return (
    <div role="row" class="weight weight-head" aria-rowindex={1}>
      {columns.map(header)}
    </div>
  );
}

function Rows({
  query,
  read,
  largest,
  port,
  total,
  active,
  columns,
}: Props & { columns: Column[]; port: Box; total: number; active: number }) {
  const page = itemsIn(port.top, port.height, ROW_HEIGHT, total, 8);
  const { value } = useAnswer(() => engine.weightRows(query, page), [query, page, read]);
  return value?.rows.map((row, i) => {
    const [at, { path, name, otherName, depth, isOpen, type }] = [value.start + i, row];
    const cells = [
      <code title={type}>{type}</code>,
      ...(query.order.kind === "differences" ? changeCells(row, largest) : spreadCells(row)),
    ].slice(0, columns.length - 1);
    return (
      <div
        key={at}
        id={`weight-${at}`}
        role="row"
        class="weight"
        aria-rowindex={at + 2}
        aria-level={depth + 1}
        aria-expanded={isOpen}
        aria-selected={at === active}
        style={{ top: px((at + 1) * ROW_HEIGHT - port.top) }}
        onClick={() => void activate(row)}
      >
        <div
          role="rowheader"
          class="weight-name"
          title={otherName ? `${path}\nagainst ${otherName}` : path}
          style={{ paddingLeft: px(depth * INDENT) }}
        >
          <Name text={name} />
        </div>
        {cells.map((cell, column) => (
          <div role="gridcell" class={columns[column + 1]![1]}>
            {cell}
          </div>
        ))}
      </div>
    );
  });
}

export function WeightTable(props: Props) {
  const { query, read } = props;
  const { value: found } = useAnswer(
    () => engine.rankWeight(query, cameFrom.peek()?.id),
    [query, read > 0],
  );
  const [active, setActive] = useState(-1);
  // The weight that the user comes back from is the active row.
  useEffect(() => setActive(found?.rank ?? -1), [!found]);
  if (!found) return null;
  const { total } = found;
  if (total === 0)
    return (
      <p class="muted">
        {query.search ? "No weight matches the search." : "There are no weights."}
      </p>
    );
  const columns = columnsOf(props);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget) return;
    const to = moveByKey(event, { row: active, column: 0 }, { rows: total, columns: 1 });
    if (to) setActive(to.row);
    if (event.key !== "Enter" || active < 0) return;
    void engine
      .weightRows(query, { start: active, end: active + 1 })
      .then(({ rows: [row] }) => row && activate(row));
  };
  return (
    <Scroller
      class={`weights ${query.order.kind}-order`}
      style={{ "--type-length": props.typeLength }}
      role="treegrid"
      aria-label="Weights. Arrow keys choose a row, and Enter opens it."
      aria-rowcount={total + 1}
      aria-activedescendant={active < 0 ? undefined : `weight-${active}`}
      extent={{ width: 1, height: (total + 1) * ROW_HEIGHT }}
      reveal={
        active < 0 ? null : { left: 0, top: active * ROW_HEIGHT, width: 1, height: 2 * ROW_HEIGHT }
      }
      onKeyDown={onKeyDown}
    >
      {(port) => (
        <>
          <Head query={query} columns={columns} />
          <Rows {...props} {...{ columns, port, total, active }} />
        </>
      )}
    </Scroller>
  );
}

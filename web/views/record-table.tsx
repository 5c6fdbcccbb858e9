// A data set: its records as rows, and its features as columns.
import { useState } from "preact/hooks";
import { Alert, BlobImage, pageOf, Pager, Pixels } from "../parts/small.js";
import { termsOf } from "../display/search.js";
import { listed, plural, visible, whole } from "../display/words.js";
import { engine, runTask } from "../state/engine.js";
import { pageOption, useAnswer } from "../state/hooks.js";
import {
  listing,
  opened,
  option,
  report,
  search,
  setOptions,
  show,
  visits,
} from "../state/session.js";
import type { Cell } from "../worker/cells.js";
import type { FeatureInfo, RecordRow } from "../worker/record-rows.js";
import { ColumnHead } from "./column-summary.js";

const PAGE_RECORDS = 25;
const PAGE_FEATURES = 30;

export type Count = Awaited<ReturnType<typeof engine.countRecords>>;

/** The features whose name and type have every word of the search. */
export function searchedFeatures(features: FeatureInfo[]): FeatureInfo[] {
  const { isIn } = termsOf(search.value);
  return features.filter(({ name, type }) => isIn(() => `${name} ${type}`));
}

async function showFeature({ record, file, recordInFile }: RecordRow, name: string): Promise<void> {
  const [opening, visit] = [opened.peek(), visits.peek()];
  setOptions({ record: String(record) });
  const id = await runTask("Finding the feature", () =>
    engine.findFeature(opening, file, recordInFile, name),
  );
  if (visit !== visits.peek() || id === undefined) return;
  if (id === null) throw new Error(`Record ${record} lies past the end of the list of tensors.`);
  await show({ opening, id });
}

function CellContent({ text, remark, thumbnails }: Cell) {
  return (
    <>
      {thumbnails?.map((image) =>
        image instanceof Blob ? (
          <BlobImage blob={image} alt="Thumbnail" />
        ) : (
          <Pixels image={image} />
        ),
      )}
      <span>
        {text} {remark && <small>{remark}</small>}
      </span>
    </>
  );
}

const reveal = (line: HTMLElement | null): void => line?.scrollIntoView({ block: "nearest" });

function RecordLine({
  row,
  names,
  isSought,
}: {
  row: RecordRow;
  names: string[];
  isSought: boolean;
}) {
  const { record, cells, failure } = row;
  return (
    <tr aria-current={isSought} ref={isSought ? reveal : undefined}>
      <th scope="row">{record}</th>
      {failure ? (
        <td class="bad" colSpan={names.length}>
          {visible(failure)}
        </td>
      ) : (
        names.map((name) => (
          <td key={name}>
            {cells.has(name) ? (
              <button
                class="cell"
                title={`Show ${visible(name)}`}
                onClick={() => void showFeature(row, name).catch(report)}
              >
                <CellContent {...cells.get(name)!} />
              </button>
            ) : (
              <span class="muted" title="This record lacks the feature">
                –
              </span>
            )}
          </td>
        ))
      )}
    </tr>
  );
}

/** The list of tensors and the notices number the records of each file from 0. */
function Shards({ rows }: { rows: RecordRow[] }) {
  const parts = [...Map.groupBy(rows, ({ file }) => file)].map(([file, own]) => {
    const [first, last] = [own[0]!, own.at(-1)!].map(({ recordInFile }) => whole(recordInFile));
    const numbers = first === last ? `record ${first}` : `records ${first} to ${last}`;
    return `${numbers} of ${listing.value!.files[file]!.name.split("/").at(-1)}`;
  });
  return parts.length > 0 ? <> This page is {listed(parts)}.</> : null;
}

function GoToRecord({ count }: { count: Count | undefined }) {
  const [error, setError] = useState<string | null>(null);
  const go = (typed: string): void => {
    // The page itself writes numbers with commas.
    const digits = typed.trim().replace(/,(?=\d{3}(,|$))/g, "");
    const last = count?.isCounted ? count.count - 1 : Infinity;
    if (/^\d+$/.test(digits) && Number(digits) <= last) return setOptions({ record: digits });
    setError(
      `Expected a record from 0${last < Infinity ? ` to ${whole(last)}` : ""}, found "${typed}".`,
    );
  };
  return (
    <>
      <input
        class="record-number"
        aria-label="Go to record"
        placeholder="Go to record"
        inputMode="numeric"
        enterkeyhint="go"
        aria-invalid={error !== null}
        onInput={() => setError(null)}
        onKeyDown={(event) => event.key === "Enter" && go(event.currentTarget.value)}
      />
      <Alert>{error}</Alert>
    </>
  );
}

interface Props {
  set: number;
  schema: FeatureInfo[];
  count: Count | undefined;
  isSharded: boolean;
}

export function RecordTable({ set, schema, count, isSharded }: Props) {
  const sought = /^\d+$/.test(option("record") ?? "") ? Number(option("record")) : null;
  const page = Math.floor((sought ?? 0) / PAGE_RECORDS);
  const only = termsOf(search.value).numbered.find(({ property }) => property === "record")?.value;
  const range = only === undefined ? pageOf(page, PAGE_RECORDS) : { start: only, end: only + 1 };
  const { value: rows, error } = useAnswer(
    () => engine.recordRows(opened.value, set, range),
    [range],
  );
  const { value: summary, error: whyNoSummary } = useAnswer(
    () => engine.summariseFeatures(opened.value, set),
    [],
  );
  const types = new Map(schema.map(({ name, type }) => [name, type]));
  const all = new Set([...types.keys(), ...(rows ?? []).flatMap(({ cells }) => [...cells.keys()])]);
  const features = searchedFeatures(
    [...all].map((name) => ({ name, type: types.get(name) ?? "" })),
  );
  const paging = pageOption("features", PAGE_FEATURES, features.length);
  const { start, end } = pageOf(paging.page, PAGE_FEATURES);
  const names = features.slice(start, end).map(({ name }) => name);
  const total = Math.max(count?.count ?? 0, (rows?.at(-1)?.record ?? -1) + 1);
  return (
    <>
      <div class="controls">
        {only === undefined && (
          <>
            <GoToRecord count={count} />
            <Pager
              first={0}
              page={page}
              size={PAGE_RECORDS}
              total={total}
              onTurn={(page) => setOptions({ record: String(page * PAGE_RECORDS) })}
            />
          </>
        )}
        {features.length > PAGE_FEATURES && (
          <span role="group" aria-label="Features">
            Features <Pager {...paging} />
          </span>
        )}
        {features.length < all.size && (
          <span class="muted" role="status">
            The search keeps {whole(features.length)} of {plural(all.size, "feature")}.
          </span>
        )}
      </div>
      <Alert>{error}</Alert>
      <div class="table-room records" role="group" aria-label="Records" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Record</th>
              {names.map((name) => (
                <th key={name} scope="col">
                  {visible(name, 80)} <small>{types.get(name)}</small>
                </th>
              ))}
            </tr>
            {summary && (
              <tr class="column-summaries">
                <td />
                {names.map((name) => (
                  <td key={name}>
                    {summary.columns.has(name) && <ColumnHead {...summary.columns.get(name)!} />}
                  </td>
                ))}
              </tr>
            )}
          </thead>
          <tbody>
            {rows?.map((row) => (
              <RecordLine key={row.record} {...{ row, names }} isSought={row.record === sought} />
            ))}
          </tbody>
        </table>
      </div>
      <p class="muted table-note">
        {summary &&
          `The headings sum up ${summary.isAll ? "all" : "the first"} ${plural(summary.records, "record")}.`}
        {isSharded && rows && <Shards rows={rows} />}
      </p>
      {whyNoSummary && (
        <p class="muted">The columns cannot be summed up: {visible(whyNoSummary)}</p>
      )}
      {rows?.length === 0 && (
        <p class="muted">The data set ends before record {whole(range.start)}.</p>
      )}
    </>
  );
}

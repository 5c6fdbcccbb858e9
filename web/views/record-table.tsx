// One file of a data set: its records as rows, and its features as columns.
import { useState } from "preact/hooks";
import { Bars } from "../parts/bars.js";
import { Alert, BlobImage, pageOf, Pager, Pixels } from "../parts/small.js";
import { plural, visible, whole } from "../display/words.js";
import { engine, runTask } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { opened, option, report, setOptions, show, visits } from "../state/session.js";
import type { Cell } from "../worker/cells.js";
import type { FeatureInfo, RecordRow } from "../worker/data-set.js";
import type { ColumnSummary } from "../worker/feature-summaries.js";

const PAGE_RECORDS = 25;
const PAGE_FEATURES = 30;

export type Count = Awaited<ReturnType<typeof engine.countRecords>>;

async function showFeature(file: number, record: number, name: string): Promise<void> {
  const [opening, visit] = [opened.peek(), visits.peek()];
  setOptions({ record: String(record) });
  const id = await runTask("Finding the feature", () =>
    engine.findFeature(opening, file, record, name),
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
  file,
  names,
  isSought,
}: {
  row: RecordRow;
  file: number;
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
                onClick={() => void showFeature(file, record, name).catch(report)}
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

function Summary({ missing, bars, text, detail }: ColumnSummary) {
  return (
    <div title={detail}>
      {bars.length > 0 && <Bars counts={bars} />}
      <small>{text}</small>
      {missing > 0 && <small class="bad">{whole(missing)} missing</small>}
    </div>
  );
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

export function RecordTable({
  file,
  schema,
  count,
}: {
  file: number;
  schema: FeatureInfo[];
  count: Count | undefined;
}) {
  const sought = /^\d+$/.test(option("record") ?? "") ? Number(option("record")) : null;
  const page = Math.floor((sought ?? 0) / PAGE_RECORDS);
  const [featurePage, setFeaturePage] = useState(0);
  const { value: rows, error } = useAnswer(
    () => engine.recordRows(opened.value, file, pageOf(page, PAGE_RECORDS)),
    [page],
  );
  const { value: summary, error: whyNoSummary } = useAnswer(
    () => engine.summariseFeatures(opened.value, file),
    [],
  );
  const infos = new Map(schema.map((info) => [info.name, info]));
  const all = [
    ...new Set([...infos.keys(), ...(rows ?? []).flatMap(({ cells }) => [...cells.keys()])]),
  ];
  const { start, end } = pageOf(featurePage, PAGE_FEATURES);
  const names = all.slice(start, end);
  const total = Math.max(count?.count ?? 0, (rows?.at(-1)?.record ?? -1) + 1);
  return (
    <>
      <div class="controls">
        <GoToRecord count={count} />
        <Pager
          first={0}
          page={page}
          size={PAGE_RECORDS}
          total={total}
          onTurn={(page) => setOptions({ record: String(page * PAGE_RECORDS) })}
        />
        {all.length > PAGE_FEATURES && (
          <span role="group" aria-label="Features">
            Features{" "}
            <Pager
              page={featurePage}
              size={PAGE_FEATURES}
              total={all.length}
              onTurn={setFeaturePage}
            />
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
                  {visible(name, 80)}{" "}
                  <small>
                    {infos.get(name)?.dtype} {infos.get(name)?.length}
                  </small>
                </th>
              ))}
            </tr>
            {summary && (
              <tr class="column-summaries">
                <td />
                {names.map((name) => (
                  <td key={name}>
                    {summary.columns.has(name) && <Summary {...summary.columns.get(name)!} />}
                  </td>
                ))}
              </tr>
            )}
          </thead>
          <tbody>
            {rows?.map((row) => (
              <RecordLine
                key={row.record}
                {...{ row, file, names }}
                isSought={row.record === sought}
              />
            ))}
          </tbody>
        </table>
      </div>
      {summary && (
        <p class="muted">
          The headings sum up {summary.isAll ? "all" : "the first"}{" "}
          {plural(summary.records, "record")} of{" "}
          {summary.split === null ? "this file" : `the split ${visible(summary.split)}`}.
        </p>
      )}
      {whyNoSummary && (
        <p class="muted">The columns cannot be summed up: {visible(whyNoSummary)}</p>
      )}
      {rows?.length === 0 && (
        <p class="muted">The file ends before record {whole(page * PAGE_RECORDS)}.</p>
      )}
    </>
  );
}

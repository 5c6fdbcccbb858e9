// A data set: its records as rows, and its features as columns.
import { useState } from "preact/hooks";
import { Alert, BlobImage, FileSelect, pageOf, Pager, Pixels } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import { byteSize, plural, visible, whole } from "../shared/words.js";
import { engine, runTask } from "../state/engine.js";
import { useAnswer, useSurvey } from "../state/hooks.js";
import { filesOf, opened, option, report, setOptions, show, visits } from "../state/session.js";
import type { Cell, FeatureInfo, RecordRow } from "../worker/data-set.js";

const PAGE_RECORDS = 25;
const PAGE_FEATURES = 30;
const PAGE_SCHEMA = 200;

type Count = Awaited<ReturnType<typeof engine.countRecords>>;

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

function RecordTable({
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
      {rows?.length === 0 && (
        <p class="muted">The file ends before record {whole(page * PAGE_RECORDS)}.</p>
      )}
    </>
  );
}

function Schema({ schema }: { schema: FeatureInfo[] }) {
  const [page, setPage] = useState(0);
  const { start, end } = pageOf(page, PAGE_SCHEMA);
  return (
    <>
      <Pager page={page} size={PAGE_SCHEMA} total={schema.length} onTurn={setPage} />
      <div class="table-room" role="group" aria-label="Schema" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {["Feature", "Dtype", "Shape"].map((title) => (
                <th scope="col">{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {schema.slice(start, end).map(({ name, dtype, length }) => (
              <tr>
                <th scope="row">{visible(name)}</th>
                <td>{dtype}</td>
                <td>{length}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

function Shard({ file, count }: { file: number; count: Count | undefined }) {
  const { value: schema = [], error } = useAnswer(() => engine.schemaOf(opened.value, file), []);
  const tab = option("tab") === "Schema" ? "Schema" : "Records";
  return (
    <Tabs
      label="Parts of the data set"
      names={["Records", "Schema"]}
      chosen={tab}
      onChoose={(tab) => setOptions({ tab })}
    >
      {tab === "Schema" && <Alert>{error}</Alert>}
      {tab === "Schema" ? <Schema schema={schema} /> : <RecordTable {...{ file, schema, count }} />}
    </Tabs>
  );
}

export function RecordsPage() {
  const shards = filesOf("Records");
  const shard = shards.find(({ name }) => name === option("shard")) ?? shards[0]!;
  const { value: count } = useSurvey(
    () => engine.countRecords(opened.value, shard.index),
    ({ areAllCounted }) => areAllCounted,
    [shard.index],
  );
  const size = byteSize(shards.reduce((sum, { size }) => sum + size, 0));
  return (
    <main class="whole">
      <div class="whole-head">
        <div>
          <h1>{shard.name}</h1>
          <p class="summary">
            {count && <b>{plural(count.total, "record")}</b>}{" "}
            <span>
              {count?.areAllCounted === false && "so far, "}in{" "}
              {shards.length > 1 && `${plural(shards.length, "file")} of `}
              {size}
            </span>
          </p>
        </div>
        {shards.length > 1 && (
          <FileSelect
            label="File"
            files={shards}
            chosen={shard}
            onChoose={(shard) => setOptions({ shard, record: "" })}
          />
        )}
        {shard.notices.length === 0 && <Alert>{count?.failure}</Alert>}
      </div>
      <Shard key={shard.index} file={shard.index} count={count} />
    </main>
  );
}

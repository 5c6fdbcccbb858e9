// A data set: its splits and files, and the records and schema of one file.
import { useState } from "preact/hooks";
import { Alert, FileSelect, Missing, pageOf, Pager } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import { byteSize, plural, visible, whole } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer, usePinned, useSurvey } from "../state/hooks.js";
import {
  fileNamedBy,
  filesOf,
  listing,
  type NumberedFile,
  opened,
  option,
  setOptions,
} from "../state/session.js";
import { type Count, RecordTable } from "../views/record-table.js";
import type { FeatureInfo } from "../worker/data-set.js";
import type { Split } from "../worker/splits.js";

const PAGE_SCHEMA = 200;

const chooseShard = (shard: string): void => setOptions({ shard, record: "" });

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

function Splits({ splits, chosen }: { splits: Split[]; chosen: Split | undefined }) {
  const { files } = listing.value!;
  return (
    <div class="splits" role="group" aria-label="Splits">
      {splits.map((split) => (
        <button
          aria-pressed={split === chosen}
          disabled={split.files.length === 0}
          onClick={() => chooseShard(files[split.files[0]!]!.key)}
        >
          {visible(split.name, 80)} <span class="muted">{whole(split.records)}</span>
        </button>
      ))}
    </div>
  );
}

function DataSet({ shard, shards }: { shard: NumberedFile; shards: NumberedFile[] }) {
  usePinned({ shard: shard.key });
  const { value: count } = useSurvey(
    () => engine.countRecords(opened.value, shard.index),
    ({ areAllCounted }) => areAllCounted,
    [shard.index],
  );
  const { value: splits = [] } = useAnswer(
    () => engine.splitsOf(opened.value, shard.index),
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
        <span class="controls">
          {splits.length > 0 && (
            <Splits
              splits={splits}
              chosen={splits.find(({ files }) => files.includes(shard.index))}
            />
          )}
          {shards.length > 1 && (
            <FileSelect label="File" files={shards} chosen={shard} onChoose={chooseShard} />
          )}
        </span>
        {shard.notices.length === 0 && <Alert>{count?.failure}</Alert>}
      </div>
      <Shard key={shard.index} file={shard.index} count={count} />
    </main>
  );
}

export function RecordsPage() {
  const shards = filesOf("Records");
  const named = fileNamedBy("shard", shards);
  if (named !== null) return <DataSet shard={named ?? shards[0]!} shards={shards} />;
  return (
    <main class="whole">
      <div class="whole-head">
        <h1>Records</h1>
        <FileSelect label="File" files={shards} chosen={null} onChoose={chooseShard} />
        <Missing name={option("shard")} />
      </div>
    </main>
  );
}

// A data set: its records as one table across its shards, and its schema.
import { Alert, FileSelect, Missing, pageOf, Pager } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import { byteSize, plural, visible, whole } from "../display/words.js";
import { engine } from "../state/engine.js";
import { pageOption, useAnswer, usePinned, useSurvey } from "../state/hooks.js";
import { chooseTab, opened, option, setOptions } from "../state/session.js";
import { type Count, RecordTable, searchedFeatures } from "../views/record-table.js";
import type { DataSetSummary } from "../worker/data-sets.js";
import type { FeatureInfo } from "../worker/record-rows.js";

const PAGE_SCHEMA = 200;

const chooseSet = (set: string): void => setOptions({ set, record: "", features: "", page: "" });

function Schema({ schema }: { schema: FeatureInfo[] }) {
  const features = searchedFeatures(schema);
  const paging = pageOption("page", PAGE_SCHEMA, features.length);
  const { start, end } = pageOf(paging.page, PAGE_SCHEMA);
  return (
    <>
      <Pager {...paging} />
      <div class="table-room" role="group" aria-label="Schema" tabIndex={0}>
        <table>
          <thead>
            <tr>
              <th scope="col">Feature</th>
              <th scope="col">Type</th>
            </tr>
          </thead>
          <tbody>
            {features.slice(start, end).map(({ name, type }) => (
              <tr>
                <th scope="row">{visible(name)}</th>
                <td>{type}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

/** The splits of one folder are buttons, and any other data sets are a list. */
function SetChooser({ sets, chosen }: { sets: DataSetSummary[]; chosen?: DataSetSummary }) {
  const splitNames = new Set(sets.flatMap(({ split }) => split?.name ?? []));
  if (splitNames.size === sets.length)
    return (
      <div class="splits" role="group" aria-label="Splits">
        {sets.map((set) => (
          <button aria-pressed={set === chosen} onClick={() => chooseSet(set.keys[0]!)}>
            {set.split!.name} <span class="muted">{whole(set.split!.records)}</span>
          </button>
        ))}
      </div>
    );
  if (chosen && sets.length === 1) return null;
  const choiceOf = ({ name, keys }: DataSetSummary) => ({ name, key: keys[0]! });
  return (
    <FileSelect
      label="Data set"
      files={sets.map(choiceOf)}
      chosen={chosen ? choiceOf(chosen) : null}
      onChoose={chooseSet}
    />
  );
}

function Head({
  set,
  sets,
  count,
}: {
  set: DataSetSummary;
  sets: DataSetSummary[];
  count?: Count;
}) {
  const { name, keys, size } = set;
  return (
    <div class="whole-head">
      <div>
        <h1>{name}</h1>
        <p class="summary">
          {count && <b>{plural(count.count, "record")}</b>}{" "}
          <span>
            {count?.isCounted === false && "so far, "}in{" "}
            {keys.length > 1 && `${plural(keys.length, "file")} of `}
            {byteSize(size)}
          </span>
        </p>
      </div>
      <span class="controls">
        <SetChooser sets={sets} chosen={set} />
      </span>
      <Alert>{count?.failure}</Alert>
    </div>
  );
}

function DataSet({ set, sets }: { set: number; sets: DataSetSummary[] }) {
  usePinned({ set: sets[set]!.keys[0] });
  const { value: count } = useSurvey(
    () => engine.countRecords(opened.value, set),
    ({ isCounted }) => isCounted,
    [],
  );
  const { value: schema = [], error } = useAnswer(() => engine.schemaOf(opened.value, set), []);
  const tab = option("tab") === "Schema" ? "Schema" : "Records";
  return (
    <main class="whole">
      <Head set={sets[set]!} sets={sets} count={count} />
      <Tabs
        label="Parts of the data set"
        names={["Records", "Schema"]}
        chosen={tab}
        onChoose={chooseTab}
      >
        {tab === "Schema" && <Alert>{error}</Alert>}
        {tab === "Schema" ? (
          <Schema schema={schema} />
        ) : (
          <RecordTable {...{ set, schema, count }} isSharded={sets[set]!.keys.length > 1} />
        )}
      </Tabs>
    </main>
  );
}

export function RecordsPage() {
  const { value: sets, error } = useAnswer(() => engine.dataSetsOf(opened.value), []);
  if (!sets)
    return (
      <main class="overview">
        <Alert>{error}</Alert>
      </main>
    );
  const wanted = option("set");
  const training = sets.findIndex(({ split }) => split?.name === "train");
  const set = wanted ? sets.findIndex(({ keys }) => keys.includes(wanted)) : Math.max(0, training);
  if (set >= 0) return <DataSet key={set} set={set} sets={sets} />;
  return (
    <main class="whole">
      <div class="whole-head">
        <h1>Records</h1>
        <SetChooser sets={sets} />
        <Missing name={wanted} />
      </div>
    </main>
  );
}

// A model's weights, filled in as they are read.
import { Picker } from "../parts/inputs.js";
import { Alert, FileSelect } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import { type InputFile, topOf } from "../shared/types.js";
import { byteSize, plural, whole } from "../shared/words.js";
import { engine } from "../state/engine.js";
import { useSurvey } from "../state/hooks.js";
import {
  filesOf,
  input,
  listing,
  type NumberedFile,
  open,
  opened,
  option,
  report,
  search,
  setOptions,
  showOverview,
} from "../state/session.js";
import { Flaws, orderOf, WeightTable } from "../views/weight-table.js";

/** The new files go in a folder of their own if their names are taken. */
function addModel(added: InputFile[]): void {
  const now = input.peek();
  const files = now && now.kind !== "text" ? now.files : [];
  const taken = new Set(files.map(topOf));
  const folder = added.some((file) => taken.has(topOf(file))) ? `added ${files.length}/` : "";
  const renamed = added.map((file) => ({ ...file, name: folder + file.name }));
  open(
    { kind: "files", files: [...files, ...renamed] },
    { arrive: () => showOverview("Weights", { isVisit: false }) },
  ).catch(report);
}

type Survey = Awaited<ReturnType<typeof engine.surveyWeights>>;

function verdictOf({ total, read, changed, failures }: Survey): string {
  const parts = [
    `${whole(changed)} of ${plural(total, "weight")} ${changed === 1 ? "differs" : "differ"}`,
  ];
  if (failures > 0) parts.push(`${whole(failures)} cannot be compared`);
  return read === total && changed + failures === 0
    ? `All ${plural(total, "weight")} match`
    : parts.join(", ");
}

function Survey({
  model,
  other,
  tab,
}: {
  model: NumberedFile;
  other: NumberedFile | undefined;
  tab: string;
}) {
  const opening = opened.value;
  const against = tab === "Differences" ? other!.index : null;
  const { value: survey, error } = useSurvey(
    () => engine.surveyWeights(opening, model.index, against),
    ({ read, total }) => read === total,
    [model.isListed, other?.isListed],
  );
  if (!survey || !model.isListed) return <Alert>{error}</Alert>;
  const { weights, count, bytes, read, total, failures, optimizerCount } = survey;
  const query = { opening, model: model.index, search: search.value, order: orderOf(tab, against) };
  return (
    <>
      <p class="summary">
        {against === null ? (
          <>
            <b>{plural(count, "parameter")}</b>{" "}
            <span>
              in {plural(weights, "weight")}, {byteSize(bytes)}
              {optimizerCount > 0 && `; ${whole(optimizerCount)} are the optimizer's`}
            </span>{" "}
            <Flaws {...survey} />{" "}
            {failures > 0 && <span class="bad">{whole(failures)} unreadable</span>}
          </>
        ) : (
          total > 0 && <b>{verdictOf(survey)}</b>
        )}
        {read < total && <progress aria-label="Reading the weights" value={read / total} />}
      </p>
      {listing.value!.state === "stopped" && (
        <p class="warning">The listing was cancelled, so weights may be missing.</p>
      )}
      <WeightTable query={query} read={read} largest={survey.largest} />
    </>
  );
}

export function WeightsPage() {
  const models = filesOf("Weights");
  const named = (name: string, among: NumberedFile[]) =>
    among.find((model) => model.name === option(name));
  const model = named("model", models) ?? models.find(({ isLatest }) => isLatest) ?? models.at(-1)!;
  const others = models.filter((other) => other !== model);
  const other =
    named("against", others) ?? others.findLast(({ index }) => index < model.index) ?? others[0];
  const tabs = other ? ["Tree", "Table", "Differences"] : ["Tree", "Table"];
  const tab =
    tabs.find((name) => name === option("tab")) ?? (models.length === 2 ? "Differences" : "Tree");
  return (
    <main class="whole">
      <div class="whole-head">
        <h1>{model.name}</h1>
        <span class="controls">
          {other && (
            <FileSelect
              label="Model"
              files={models}
              chosen={model}
              onChoose={(model) => setOptions({ model })}
            />
          )}
          {other && tab === "Differences" && (
            <FileSelect
              label="Against"
              files={others}
              chosen={other}
              onChoose={(against) => setOptions({ against })}
            />
          )}
          {!other && (
            <span class="input-buttons">
              <span class="muted">Compare with</span>
              <Picker label="Files…" onPick={addModel} />
              <Picker label="Folder…" folder onPick={addModel} />
            </span>
          )}
        </span>
      </div>
      <Tabs label="Arrangement" names={tabs} chosen={tab} onChoose={(tab) => setOptions({ tab })}>
        <Survey key={[model.index, other?.index, tab].join()} {...{ model, other, tab }} />
      </Tabs>
    </main>
  );
}

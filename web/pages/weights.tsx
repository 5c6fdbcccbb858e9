// A model's overview: its weights, what it says of itself, and how it differs from another.
import { Picker } from "../parts/inputs.js";
import { FileSelect, Missing } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import { TfjsExportButton } from "../parts/tfjs-export.js";
import type { PickedFile } from "../display/types.js";
import { addModel } from "../state/addition.js";
import { usePinned } from "../state/hooks.js";
import {
  fileNamedBy,
  filesOf,
  type NumberedFile,
  option,
  report,
  setOptions,
} from "../state/session.js";
import { FileDetails, SignatureLine } from "../views/file-details.js";
import { WeightSurvey } from "../views/weight-survey.js";

/** It is `null` if the address names one that is not there. */
function chosenModel(models: NumberedFile[]): NumberedFile | null {
  const named = fileNamedBy("model", models);
  return named === undefined ? (models.find(({ isLatest }) => isLatest) ?? models.at(-1)!) : named;
}

/** By default it is the one before, as an earlier checkpoint is. */
function chosenOther(model: NumberedFile, others: NumberedFile[]): NumberedFile | null | undefined {
  const named = fileNamedBy("against", others);
  if (named !== undefined) return named;
  return others.findLast(({ index }) => index < model.index) ?? others[0];
}

function ModelSelect({ models, chosen }: { models: NumberedFile[]; chosen: NumberedFile | null }) {
  // Choosing the other model of a comparison turns it round.
  const choose = (model: string): void =>
    setOptions({ model, against: model === option("against") ? (chosen?.key ?? "") : "" });
  return <FileSelect label="Model" files={models} chosen={chosen} onChoose={choose} />;
}

function Model({ model, models }: { model: NumberedFile; models: NumberedFile[] }) {
  const others = models.filter((other) => other !== model);
  const other = chosenOther(model, others);
  const tabs = ["Tree", "Table", ...(other === undefined ? [] : ["Differences"]), "About"];
  const tab =
    tabs.find((name) => name === option("tab")) ?? (models.length === 2 ? "Differences" : "Tree");
  const compares = tab === "Differences";
  usePinned({ model: model.key, tab, against: compares ? other?.key : undefined });
  // An added model gives way to the next, so the comparison is then with one of the input's own.
  const kept = model.isAdded ? (others.find(({ isAdded }) => !isAdded) ?? model) : model;
  const add = (files: PickedFile[]): void => void addModel(files, kept.key).catch(report);

  const panel = () => {
    if (tab === "About")
      return (
        <div class="about">
          <FileDetails {...model} />
        </div>
      );
    if (compares && !other) return <Missing name={option("against")} />;
    const props = { model, other: compares ? other! : undefined, tab };
    return <WeightSurvey key={[model.index, other?.index, tab].join()} {...props} />;
  };
  return (
    <main class="whole">
      <div class="whole-head">
        <h1>{model.name}</h1>
        <span class="controls">
          {others.length > 0 && <ModelSelect models={models} chosen={model} />}
          {compares && others.length > 0 && (
            <FileSelect
              label="Against"
              files={others}
              chosen={other ?? null}
              onChoose={(against) => setOptions({ against })}
            />
          )}
          {(others.length === 0 || compares) && (
            <span class="input-buttons">
              <span class="muted">{others.length === 0 ? "Compare with" : "or with"}</span>
              <Picker label="Files…" onPick={add} />
              <Picker label="Folder…" folder onPick={add} />
            </span>
          )}
          {model.isKerasModel && !compares && <TfjsExportButton key={model.key} model={model} />}
        </span>
        <SignatureLine ends={model.ends} />
      </div>
      <Tabs label="Arrangement" names={tabs} chosen={tab} onChoose={(tab) => setOptions({ tab })}>
        {panel()}
      </Tabs>
    </main>
  );
}

export function WeightsPage() {
  const models = filesOf("Weights");
  const model = chosenModel(models);
  if (model) return <Model model={model} models={models} />;
  return (
    <main class="whole">
      <div class="whole-head">
        <h1>Weights</h1>
        <ModelSelect models={models} chosen={null} />
        <Missing name={option("model")} />
      </div>
    </main>
  );
}

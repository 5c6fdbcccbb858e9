// What a model's weights come to, or how they differ from another's, above their table.
import { Flaws } from "../parts/flaws.js";
import { Alert } from "../parts/small.js";
import { plural, whole } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useSurvey } from "../state/hooks.js";
import {
  listing,
  type NumberedFile,
  opened,
  option,
  search,
  setOptions,
} from "../state/session.js";
import { orderOf, WeightTable } from "./weight-table.js";

type Survey = Awaited<ReturnType<typeof engine.surveyWeights>>;

interface Props {
  model: NumberedFile;
  /** It is there for the tab of differences. */
  other?: NumberedFile;
  tab: string;
}

function verdictOf({ total, read, changed, failures, paired }: Survey): string {
  if (paired === 0) return "No weights could be paired";
  if (read === total && changed + failures === 0) return `All ${plural(total, "weight")} match`;
  const differ = `${whole(changed)} of ${plural(total, "weight")} ${changed === 1 ? "differs" : "differ"}`;
  return failures > 0 ? `${differ}, ${whole(failures)} cannot be compared` : differ;
}

const namesText = ({ count, names }: Survey["onlyOwn"]): string =>
  names.join(", ") +
  (count > names.length ? ` and ${plural(count - names.length, "other weight")}` : "");

function Unpaired({ file, count, names }: Survey["onlyOwn"] & { file: NumberedFile }) {
  if (count === 0) return null;
  return (
    <p>
      Only <b>{file.name}</b> has {namesText({ count, names })}.
    </p>
  );
}

function Pairing({
  survey,
  model,
  other,
}: {
  survey: Survey;
  model: NumberedFile;
  other: NumberedFile;
}) {
  const { onlyOwn, onlyOther, byPosition, doubts } = survey;
  const guesses = option("pair") === "position";
  if (onlyOwn.count + onlyOther.count + byPosition + doubts.length === 0 && !guesses) return null;
  return (
    <section class="warning" aria-label="Pairing">
      <Unpaired file={model} {...onlyOwn} />
      <Unpaired file={other} {...onlyOther} />
      {doubts.map((doubt) => (
        <p>
          {doubt.text}: {namesText(doubt)}.
        </p>
      ))}
      {byPosition > 0 && (
        <p>
          {plural(byPosition, "weight is", "weights are")} paired by position, as the names differ.
          Point at a row to see both names.
        </p>
      )}
      {(doubts.length > 0 || guesses) && (
        <label>
          <input
            type="checkbox"
            checked={guesses}
            onChange={() => setOptions({ pair: guesses ? "" : "position" })}
          />
          Pair the rest in order, which is a guess
        </label>
      )}
    </section>
  );
}

function Totals(survey: Survey) {
  const { parameters, optimizer, failures } = survey;
  return (
    <>
      <b>{parameters}</b> {optimizer && <span>and {optimizer} </span>}
      <Flaws {...survey} /> {failures > 0 && <span class="bad">{whole(failures)} unreadable</span>}
    </>
  );
}

export function WeightSurvey({ model, other, tab }: Props) {
  const opening = opened.value;
  const hasOptimizer = option("optimizer") === "yes";
  const byPosition = option("pair") === "position";
  const against = other ? { model: other.index, hasOptimizer, byPosition } : null;
  const { value: survey, error } = useSurvey(
    () => engine.surveyWeights(opening, model.index, against),
    ({ read, total }) => read === total,
    [model.isListed, other?.isListed, against],
  );
  if (!survey || !model.isListed) return <Alert>{error}</Alert>;
  const { read, total } = survey;
  const query = { opening, model: model.index, search: search.value, order: orderOf(tab, against) };
  return (
    <>
      {other && <Pairing {...{ survey, model, other }} />}
      <div class="controls survey">
        <p class="summary">
          {other ? total > 0 && <b>{verdictOf(survey)}</b> : <Totals {...survey} />}
          {survey.flawed > 0 && (
            <b class="bad">
              {" "}
              ({plural(survey.flawed, "weight holds", "weights hold")} NaN or infinities in both
              models)
            </b>
          )}
          {read < total && <progress aria-label="Reading the weights" value={read / total} />}
        </p>
        {other && survey.hasOptimizer && (
          <label>
            <input
              type="checkbox"
              checked={hasOptimizer}
              onChange={() => setOptions({ optimizer: hasOptimizer ? "" : "yes" })}
            />
            Include the optimizer's state
          </label>
        )}
      </div>
      {listing.value!.state === "stopped" && (
        <p class="warning">The listing was cancelled, so weights may be missing.</p>
      )}
      <WeightTable
        query={query}
        read={read}
        largest={survey.largest}
        typeLength={survey.typeLength}
        hasFlaws={survey.nans + survey.infinities > 0}
      />
    </>
  );
}

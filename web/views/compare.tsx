// The tensor on show against a reference.
import { signal } from "@preact/signals";
import { PlaneControls } from "../parts/axes.js";
import { Alert, Facts } from "../parts/small.js";
import type { ViewProps } from "../parts/tensor-page.js";
import { positionOf } from "../shared/geometry.js";
import type { Contents } from "../shared/types.js";
import { plural, rounded, shapeText, whole } from "../shared/words.js";
import { engine, runTask } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { goTo, selection } from "../state/selection.js";
import { reference, report } from "../state/session.js";
import { Heatmap } from "./heatmap.js";

/** As typed. It holds from one tensor to the next. */
const tolerance = signal({ atol: "0", rtol: "0" });

const LABELS = { atol: "Absolute tolerance", rtol: "Relative tolerance" };

const isTolerance = (text: string): boolean => Number(text) >= 0;

function keep(id: number | null, title: string, subjectKey?: number): void {
  runTask("Reading", () => engine.setReference(id)).then((type) => {
    if (type) reference.value = { title, type, subjectKey };
  }, report);
}

function Chooser({ subject }: Pick<ViewProps, "subject">) {
  const { value: peers = [] } = useAnswer(() => engine.peers(), []);
  const names = peers.map(({ title, place }) => (place ? `${title} (${place})` : title));
  return (
    <div class="chooser">
      {peers.length > 0 && (
        <label>
          Compare with
          <select
            onChange={({ currentTarget: { selectedIndex } }) =>
              selectedIndex > 0 && keep(peers[selectedIndex - 1]!.id, names[selectedIndex - 1]!)
            }
          >
            <option>a tensor of the same shape…</option>
            {names.map((name) => (
              <option>{name}</option>
            ))}
          </select>
        </label>
      )}
      <p>
        {peers.length > 0 ? "Or keep" : "Keep"} this tensor, then open, drop or paste another to
        compare with it.
      </p>
      <button class="primary" onClick={() => keep(null, subject.title, subject.key)}>
        Keep as reference
      </button>
    </div>
  );
}

function Pair({ shape }: { shape: number[] }) {
  const { cursor } = selection.value;
  const { value } = useAnswer(async () => {
    const position = positionOf(cursor, shape);
    const [a, b] = await Promise.all([
      engine.element("values", position),
      engine.referenceElement(position),
    ]);
    return { cursor, a: a.text, b: b.text };
  }, [cursor]);
  return (
    <p class="readout">
      {value && (
        <>
          {shapeText(value.cursor)} is <b>{value.a}</b> here and <b>{value.b}</b> in the reference.
        </>
      )}
    </p>
  );
}

function Result({ contents: { shape, count } }: { contents: Contents }) {
  const typed = tolerance.value;
  const { value: result, error } = useAnswer(() => {
    const wrong = Object.values(typed).find((text) => !isTolerance(text));
    if (wrong) throw new Error(`Expected a tolerance such as 0.001 or 1e-6, found "${wrong}".`);
    return runTask("Comparing", () =>
      engine.compare({ atol: Number(typed.atol), rtol: Number(typed.rtol) }),
    );
  }, [typed]);
  if (!result) return <Alert>{error}</Alert>;
  const { mismatches, firstMismatch, maxError, maxErrorAt, maxRelativeError, stats } = result;
  const link = (index: number[] | null) =>
    index && (
      <button class="chip" title="Go to this element" onClick={() => goTo(index)}>
        {shapeText(index)}
      </button>
    );
  return (
    <>
      <div class="verdict">
        <p class={mismatches > 0 ? "bad" : "good"} role="status">
          {mismatches > 0
            ? `${plural(mismatches, "mismatch", "mismatches")} in ${plural(count, "value")}`
            : `All ${whole(count)} match`}
        </p>
        {stats && (
          <Facts
            facts={[
              [
                "Largest error",
                <>
                  {rounded(maxError)} {link(maxErrorAt)}
                </>,
              ],
              ["Largest relative error", rounded(maxRelativeError)],
            ]}
          />
        )}
        {firstMismatch && <Facts facts={[["First mismatch", link(firstMismatch)]]} />}
      </div>
      {count > 0 && <Pair shape={shape} />}
      {stats && count > 1 && (
        <>
          <div class="controls">
            <PlaneControls shape={shape} />
            <span class="muted">This tensor minus the reference</span>
          </div>
          <Heatmap layer="difference" shape={shape} stats={stats} />
        </>
      )}
    </>
  );
}

export function CompareView({ subject, contents }: ViewProps) {
  const kept = reference.value;
  if (!kept) return <Chooser subject={subject} />;
  const forget = (): void => {
    reference.value = null;
    void engine.dropReference();
  };
  const isItself = kept.subjectKey === subject.key;
  return (
    <>
      <div class="controls">
        <span class="reference">
          Reference: <b>{kept.title}</b> <code>{kept.type}</code>
        </span>
        <button onClick={forget}>Change</button>
        {!isItself &&
          contents.stats &&
          (["atol", "rtol"] as const).map((name) => (
            <label title="Values match if |this − reference| ≤ atol + rtol × |reference|">
              {name}
              <input
                class="tolerance"
                aria-label={`${LABELS[name]} (${name})`}
                value={tolerance.value[name]}
                aria-invalid={!isTolerance(tolerance.value[name])}
                onInput={(event) =>
                  (tolerance.value = { ...tolerance.value, [name]: event.currentTarget.value })
                }
              />
            </label>
          ))}
      </div>
      {isItself ? (
        <p>This is the reference. Now choose another tensor, or open, drop or paste one.</p>
      ) : (
        <Result contents={contents} />
      )}
    </>
  );
}

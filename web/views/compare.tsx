// The tensor on show against a reference.
import { PlaneControls } from "../parts/axes.js";
import { Picker } from "../parts/inputs.js";
import { Alert, Cancelled, Facts } from "../parts/small.js";
import { positionOf, product } from "../display/geometry.js";
import { keyOf, type Subject, type TensorAddress, type ViewProps } from "../display/types.js";
import { plural, rounded, shapeText, typeText, whole } from "../display/words.js";
import { reopenReference } from "../state/address.js";
import { engine } from "../state/engine.js";
import { useAnswer, useTask } from "../state/hooks.js";
import { type LostReference, reference, tolerance } from "../state/reference.js";
import { goTo, selection } from "../state/selection.js";
import { readReference, report, setReference, targetOf } from "../state/session.js";
import { Heatmap } from "./heatmap.js";

const LABELS = { atol: "Absolute tolerance", rtol: "Relative tolerance" };

const isTolerance = (text: string): boolean => Number(text) >= 0;

const subjectTitle = ({ title, file, label: { place } }: Subject): string => {
  const where = [place, title === file ? "" : file].filter(Boolean);
  return where.length > 0 ? `${title} (${where.join(", ")})` : title;
};

/** Resolves to whether the tensor became the reference. */
async function take(target: TensorAddress, options?: { isKept: boolean }): Promise<boolean> {
  const read = await readReference(target, options).catch(report);
  if (read) setReference(read);
  return Boolean(read);
}

function Lost({ message, needsFiles }: LostReference) {
  return (
    <>
      <Alert>{message}</Alert>
      <div class="controls">
        {needsFiles && <Picker label="Files…" onPick={reopenReference} />}
        {needsFiles && <Picker label="Folder…" folder onPick={reopenReference} />}
        <button onClick={() => setReference(null)}>Choose another</button>
      </div>
    </>
  );
}

function Chooser({ subject: { target }, contents }: ViewProps) {
  const { value: peers = [] } = useAnswer(() => engine.peers(target, contents.shape), []);
  const choose = async (list: HTMLSelectElement): Promise<void> => {
    const peer = peers[list.selectedIndex - 1];
    if (peer && !(await take(targetOf(peer.id)))) list.selectedIndex = 0;
  };
  const names = peers.map(({ title, place }) => (place ? `${title} (${place})` : title));
  return (
    <div class="chooser">
      {peers.length > 0 && (
        <label>
          Compare with
          <select onChange={(event) => void choose(event.currentTarget)}>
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
      <button class="primary" onClick={() => void take(target, { isKept: true })}>
        Keep as reference
      </button>
    </div>
  );
}

interface PairProps {
  target: TensorAddress;
  minus: TensorAddress;
  shape: number[];
}

function Pair({ target, minus, shape }: PairProps) {
  const { cursor } = selection.value;
  const { value } = useAnswer(async () => {
    const position = positionOf(cursor, shape);
    const [a, b] = await Promise.all([
      engine.element({ target }, position),
      engine.element({ target: minus }, position),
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

function Result({ target, minus, shape, nans }: PairProps & { nans: number }) {
  const typed = tolerance.value;
  const count = product(shape);
  const {
    value: result,
    error,
    retry,
  } = useTask(
    "Comparing",
    async () => {
      const wrong = Object.values(typed).find((text) => !isTolerance(text));
      if (wrong) throw new Error(`Expected a tolerance such as 0.001 or 1e-6, found "${wrong}".`);
      return engine.compare(target, minus, { atol: Number(typed.atol), rtol: Number(typed.rtol) });
    },
    [typed],
  );
  if (retry) return <Cancelled work="The comparison" retry={retry} />;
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
        {mismatches === 0 && nans > 0 && (
          <b class="bad">{plural(nans, "of them is", "of them are")} NaN in both</b>
        )}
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
      {count > 0 && <Pair {...{ target, minus, shape }} />}
      {stats && count > 1 && (
        <>
          <div class="controls">
            <PlaneControls shape={shape} />
            <span class="muted">This tensor minus the reference</span>
          </div>
          <Heatmap layer={{ target, minus }} shape={shape} stats={stats} />
        </>
      )}
    </>
  );
}

export function CompareView({ subject, contents }: ViewProps) {
  const known = reference.value;
  if (!known) return <Chooser subject={subject} contents={contents} />;
  if (!known.subject) return <Lost {...known} />;
  const kept = known.subject;
  const isItself = keyOf(kept.target) === keyOf(subject.target);
  return (
    <>
      <div class="controls">
        <span class="reference">
          Reference: <b>{subjectTitle(kept)}</b> <code>{typeText(kept.contents!)}</code>
        </span>
        <button onClick={() => setReference(null)}>Change</button>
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
        <Result
          key={keyOf(kept.target)}
          target={subject.target}
          minus={kept.target}
          shape={contents.shape}
          nans={contents.stats?.nans ?? 0}
        />
      )}
    </>
  );
}

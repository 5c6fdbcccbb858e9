// Beside every view: the selected element, statistics, and where the tensor comes from.
import { useEffect, useState } from "preact/hooks";
import { indexAt, positionOf } from "../display/geometry.js";
import {
  type Contents,
  keyOf,
  type Special,
  type Summary,
  type ViewProps,
} from "../display/types.js";
import { byteSize, faultOf, figure, plural, rounded, shapeText, whole } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { foundSpecial, goTo, goToSpecial, selection } from "../state/selection.js";
import { report } from "../state/session.js";
import { Histogram } from "./histogram.js";
import { Partition } from "./partition.js";
import { Scales } from "./scales.js";
import { Alert, Facts, Swatch } from "./small.js";

/** Each click goes to the next such element. Its index is repeated here, as the details may be far below. */
export function SpecialButtons({ subject, contents: { stats, shape } }: ViewProps) {
  const next = (kind: Special) => goToSpecial(subject.target, kind);
  const found = foundSpecial.value;
  const isAtFound = found?.position === positionOf(selection.value.cursor, shape);
  if (!stats) return null;
  return (
    <>
      {stats.nans > 0 && (
        <button
          class="chip"
          title="Go to the next NaN"
          onClick={() => void next("nan").catch(report)}
        >
          <Swatch name="nan" />
          {whole(stats.nans)} NaN
        </button>
      )}{" "}
      {stats.infinities > 0 && (
        <button
          class="chip"
          title="Go to the next infinity"
          onClick={() => void next("infinity").catch(report)}
        >
          <Swatch name="inf" />
          {plural(stats.infinities, "infinity", "infinities")}
        </button>
      )}
      {isAtFound && found.tensor === keyOf(subject.target) && (
        <output class="found">at {shapeText(selection.value.cursor)}</output>
      )}
    </>
  );
}

/** One number for each axis, or a single row-major position. */
async function readIndex(text: string, { shape, count }: Contents): Promise<number[]> {
  if (shape.length > 1 && /^\s*\d+\s*$/.test(text)) {
    if (Number(text) < count) return indexAt(Number(text), shape);
    throw new Error(`Expected a position below ${whole(count)}, found ${text.trim()}.`);
  }
  const parts = await engine.readSlice(text, shape);
  if (parts.every((part) => typeof part === "number")) return parts;
  throw new Error(`Expected one number for each of the ${plural(shape.length, "axis", "axes")}.`);
}

function Selected({ subject: { target }, contents }: ViewProps) {
  const { cursor } = selection.value;
  const { shape } = contents;
  const [error, setError] = useState<string | null>(null);
  const { value } = useAnswer(
    async () => ({ cursor, ...(await engine.element({ target }, positionOf(cursor, shape))) }),
    [cursor],
  );
  useEffect(() => setError(null), [cursor]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter") return;
    setError(null);
    readIndex((event.target as HTMLInputElement).value, contents).then(goTo, (error: unknown) =>
      setError(faultOf(error).message),
    );
  };
  return (
    <section class="selected" aria-label="Selected element">
      <h2>Element {shape.length > 0 && value && <code>{shapeText(value.cursor)}</code>}</h2>
      <output tabIndex={0}>{value?.text}</output>
      {value?.hex && (
        <p class="muted selected-hex" tabIndex={value.size === null ? undefined : 0}>
          {value.size !== null && `${byteSize(value.size)}: `}
          <code>{value.hex}</code>
        </p>
      )}
      {contents.count > 1 && (
        <input
          aria-label="Go to index"
          placeholder="Go to index"
          title="One number for each axis, or a row-major position. Enter goes there."
          enterkeyhint="go"
          aria-invalid={error !== null}
          onInput={() => setError(null)}
          onKeyDown={onKeyDown}
        />
      )}
      <Alert>{error}</Alert>
    </section>
  );
}

function Statistics({ stats, isComplex }: { stats: Summary; isComplex: boolean }) {
  const { count, zeros, nans, infinities } = stats;
  const hasFinite = nans + infinities < count;
  const facts: [string, string][] = [
    ["Minimum", figure(stats.min, stats)],
    ["Maximum", figure(stats.max, stats)],
    ["Mean", figure(stats.mean, stats)],
    ["Std deviation", rounded(stats.std)],
  ].filter(() => hasFinite) as [string, string][];
  facts.push(["Zeros", zeros ? `${whole(zeros)} (${rounded((100 * zeros) / count, 3)}%)` : "0"]);
  if (!stats.isInteger) facts.push(["NaN", whole(nans)], ["Infinities", whole(infinities)]);
  return (
    <section aria-label="Statistics">
      <h2>Statistics{isComplex && " of the magnitudes"}</h2>
      {stats.min < stats.max && <Histogram stats={stats} />}
      <Facts facts={facts} />
    </section>
  );
}

export function Details({ subject, contents }: ViewProps) {
  const { stats, count, shape, isComplex, buckets } = contents;
  const { quantization } = subject;
  return (
    <div class="details" role="region" aria-label="Details" tabIndex={0}>
      {count > 0 && <Selected subject={subject} contents={contents} />}
      {subject.slices.length > 0 && <Partition slices={subject.slices} shape={shape} />}
      {stats && count > 1 && !buckets && <Statistics stats={stats} isComplex={isComplex} />}
      {quantization && quantization.scales.length > 1 && <Scales {...quantization} />}
      <section aria-label="Source">
        <h2>Source</h2>
        <Facts facts={subject.facts} />
      </section>
    </div>
  );
}

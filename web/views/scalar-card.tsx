// One scalar of a log, with its runs overlaid.
import { useCallback, useState } from "preact/hooks";
import uPlot from "uplot";
import {
  boundsOf,
  drawRule,
  frameOptions,
  logarithmic,
  type Palette,
  Plot,
  type PlotOptions,
  plottable,
} from "../parts/plot.js";
import { Replaced } from "../parts/replaced.js";
import { save } from "../parts/save.js";
import { Alert, Name } from "../parts/small.js";
import { css, SPECIAL_COLOURS, specialName } from "../display/colours.js";
import { nearestLine, type Point } from "../display/nearest.js";
import { plural, rounded, visible } from "../display/words.js";
import { engine, runTask } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { repeats, type RunStyle } from "../state/runs.js";
import { opened, report } from "../state/session.js";
import type { Curve, ScalarQuery } from "../worker/run-plots.js";

interface Props {
  tag: string;
  /** Of each run that is shown. */
  styles: Map<string, RunStyle>;
  smoothing: number;
  isLogarithmic: boolean;
  /** It changes when the log has grown. */
  version: number;
}

const MAX_READOUTS = 8;
const MAX_DIVERGENCES = 3;
const DOT_RADIUS = 3.5;
const EARLIER_OPACITY = 0.45;

/** The step under the pointer, and the curve that passes nearest to the pointer. */
interface Pointer {
  step: number;
  curve: Curve | undefined;
}

/** The points in the canvas's pixels, without those that have no height. */
const pointsOf = (plot: uPlot, steps: number[], heights: (number | null)[]): Point[] =>
  steps.flatMap((step, i) =>
    heights[i] === null
      ? []
      : [[plot.valToPos(step, "x", true), plot.valToPos(heights[i]!, "y", true)] as const],
  );

/** Marks each NaN and infinity at the top. Many runs may diverge together, so a place is marked once. */
function markFlaws(plot: uPlot, curves: Curve[]): void {
  const marks = new Map<number, [step: number, value: number]>();
  for (const { steps, values } of curves) {
    values.forEach((value, i) => {
      if (!Number.isFinite(value))
        marks.set(Math.round(plot.valToPos(steps[i]!, "x")), [steps[i]!, value]);
    });
  }
  for (const [step, value] of marks.values())
    drawRule(plot, step, css(SPECIAL_COLOURS[specialName(value)]), 0.06);
}

/** uPlot wants all series on the same steps, which runs are not. So it draws only the frame. */
function strokeCurve(
  { ctx }: uPlot,
  points: Point[],
  { colour, dashes }: RunStyle,
  opacity: number,
): void {
  ctx.save();
  Object.assign(ctx, { strokeStyle: colour, fillStyle: colour, globalAlpha: opacity });
  Object.assign(ctx, { lineJoin: "round", lineCap: "round", lineWidth: 1.6 * uPlot.pxRatio });
  ctx.setLineDash(dashes.map((length) => length * uPlot.pxRatio));
  // Points that are all at one step make no line.
  if (points[0]?.[0] === points.at(-1)?.[0]) {
    for (const point of points) {
      ctx.beginPath();
      ctx.arc(...point, DOT_RADIUS * uPlot.pxRatio, 0, 2 * Math.PI);
      ctx.fill();
    }
  } else {
    ctx.beginPath();
    for (const point of points) ctx.lineTo(...point);
    ctx.stroke();
  }
  ctx.restore();
}

function Stroke({ colour, dashes, isEarlier }: Partial<RunStyle> & Pick<Curve, "isEarlier">) {
  return (
    <svg class="stroke" width={20} height={10} aria-hidden>
      <path
        d="M0 5H20"
        stroke={colour}
        stroke-dasharray={dashes?.join()}
        opacity={isEarlier ? EARLIER_OPACITY : 1}
      />
    </svg>
  );
}

const nameOf = ({ run, isEarlier }: Curve): string => (isEarlier ? `${run} (earlier)` : run);

/** The point of a curve that is nearest to a step, or else its last. */
function pointNear({ steps }: Curve, step: number | null): number {
  if (step === null) return steps.length - 1;
  return steps.reduce(
    (best, at, i) => (Math.abs(at - step) < Math.abs(steps[best]! - step) ? i : best),
    0,
  );
}

function Readouts({
  curves,
  styles,
  pointer,
}: Pick<Props, "styles"> & { curves: Curve[]; pointer: Pointer | null }) {
  const listed = curves.slice(0, MAX_READOUTS);
  const pointed = curves.find((curve) => curve === pointer?.curve);
  // The curve under the pointer takes the last place, so that the card keeps its height.
  if (pointed && !listed.includes(pointed)) listed.splice(-1, 1, pointed);
  return (
    <ul class="curve-values">
      {listed.map((curve) => {
        const at = pointNear(curve, pointer?.step ?? null);
        return (
          <li aria-current={curve === pointed}>
            <Stroke {...styles.get(curve.run)} isEarlier={curve.isEarlier} />
            <Name text={nameOf(curve)} /> <span class="muted">step {curve.steps[at]}</span>{" "}
            <b>{rounded(curve.values[at]!)}</b>
          </li>
        );
      })}
      {curves.length > MAX_READOUTS && (
        <li class="muted">and {plural(curves.length - MAX_READOUTS, "more curve")}</li>
      )}
    </ul>
  );
}

function Divergences({ divergences }: { divergences: { run: string; text: string }[] }) {
  if (divergences.length === 0) return null;
  const named = divergences.slice(0, MAX_DIVERGENCES).map(({ run, text }) => `${run}: ${text}`);
  const more = divergences.length - named.length;
  return (
    <p class="bad divergences">
      {[...named, ...(more > 0 ? [`and ${plural(more, "more run")}`] : [])].join("; ")}
    </p>
  );
}

async function exportCsv(query: ScalarQuery): Promise<void> {
  const blob = await runTask("Exporting", () => engine.scalarCsv(query));
  if (blob) save(blob, query.tag, "csv");
}

export function ScalarCard({ tag, styles, smoothing, version, ...props }: Props) {
  const query = { opening: opened.value, tag, runs: [...styles.keys()], repeats: repeats() };
  const [span, setSpan] = useState<[number, number] | null>(null);
  const [pointer, setPointer] = useState<Pointer | null>(null);
  const { value: { curves, replaced, notPositive = 0, divergences = [] } = {}, error } = useAnswer(
    () => engine.curvesOf(query, smoothing, span),
    [query, smoothing, span, version],
  );
  const hasPositive = curves?.some(({ values }) => values.some((one) => one > 0 && one < Infinity));
  const isLogarithmic = props.isLogarithmic && hasPositive === true;
  const build = useCallback(
    (palette: Palette) => {
      const isDrawable = (value: number): boolean =>
        Number.isFinite(value) && (value > 0 || !isLogarithmic);
      const drawable = curves!.flatMap(({ values }) => values.filter(isDrawable));
      const scale = isLogarithmic ? logarithmic(drawable) : undefined;
      const { place, label } = scale ?? plottable(drawable);
      const heightsOf = (values: number[]) =>
        values.map((value) => (isDrawable(value) ? place(value) : null));
      let lines: Point[][] = [];
      const draw = (plot: uPlot): void => {
        lines = curves!.map(({ run, isEarlier, steps, values, smoothed }) => {
          const style = styles.get(run) ?? { colour: palette.muted, dashes: [] };
          const opacity = isEarlier ? EARLIER_OPACITY : 1;
          const line = pointsOf(plot, steps, heightsOf(smoothed));
          if (smoothing > 0)
            strokeCurve(plot, pointsOf(plot, steps, heightsOf(values)), style, opacity / 4);
          strokeCurve(plot, line, style, opacity);
          return line;
        });
        markFlaws(plot, curves!);
      };
      const point = (plot: uPlot): void => {
        const { left = -1, top = -1 } = plot.cursor;
        if (left < 0) return setPointer(null);
        const { bbox } = plot;
        const at = [bbox.left + left * uPlot.pxRatio, bbox.top + top * uPlot.pxRatio] as const;
        setPointer({ step: plot.posToVal(left, "x"), curve: curves![nearestLine(lines, at)] });
      };
      const [first, last] = boundsOf(curves!.flatMap(({ steps }) => steps));
      const frame = frameOptions(palette, undefined, label);
      if (scale) frame.axes![1]!.splits = () => scale.ticks;
      const options: PlotOptions = {
        ...frame,
        scales: { x: { time: false }, y: scale ? { range: scale.range } : {} },
        cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 6 } },
        series: [{}, { paths: () => null, points: { show: false } }],
        hooks: {
          draw: [draw],
          setCursor: [point],
          setSelect: [
            (plot) => {
              const { left, width } = plot.select;
              if (width > 0) setSpan([plot.posToVal(left, "x"), plot.posToVal(left + width, "x")]);
            },
          ],
        },
      };
      const across = first < last ? [first, last] : [first - 1, last + 1];
      return { options, data: [across, boundsOf(drawable.map(place))] as uPlot.AlignedData };
    },
    [curves, isLogarithmic],
  );
  const drawn = curves?.filter(({ steps }) => steps.length > 0) ?? [];
  return (
    <section class="card" aria-label={visible(tag)}>
      <header>
        <h2 title={visible(tag)}>
          <Name text={visible(tag)} />
        </h2>
        {span && (
          <button class="chip" onClick={() => setSpan(null)}>
            Show all
          </button>
        )}
        <button
          class="chip"
          title="Save every step of these runs"
          onClick={() => void exportCsv(query).catch(report)}
        >
          CSV
        </button>
      </header>
      <Alert>{error}</Alert>
      <div class="card-plot">
        {curves && (
          <Plot
            class="curves"
            label={`${plural(new Set(drawn.map(({ run }) => run)).size, "run")} over steps`}
            build={build}
          />
        )}
        {pointer?.curve && drawn.length > 1 && (
          <Name class="pointed" text={nameOf(pointer.curve)} />
        )}
      </div>
      <Readouts curves={drawn} styles={styles} pointer={pointer} />
      <Divergences divergences={divergences} />
      {props.isLogarithmic && notPositive > 0 && (
        <p class="muted scale-note">
          {isLogarithmic
            ? `The log scale leaves out ${plural(notPositive, "value that is", "values that are")} zero or negative.`
            : "No value here is positive, so this chart keeps a linear scale."}
        </p>
      )}
      <Replaced count={replaced} />
    </section>
  );
}

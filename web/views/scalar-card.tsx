// One scalar of a log, with its runs overlaid.
import { useCallback, useState } from "preact/hooks";
import uPlot from "uplot";
import {
  drawRule,
  frameOptions,
  type Palette,
  Plot,
  type PlotOptions,
  plottable,
} from "../parts/plot.js";
import { save } from "../parts/save.js";
import { Alert, Name } from "../parts/small.js";
import { css, SPECIAL_COLOURS, specialName } from "../shared/colours.js";
import { plural, rounded, visible } from "../shared/words.js";
import { engine, runTask } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { opened, report } from "../state/session.js";
import type { Curve } from "../worker/run-plots.js";

interface Props {
  tag: string;
  /** The colour of each run that is shown. */
  colours: Map<string, string>;
  smoothing: number;
  isLogarithmic: boolean;
  /** It changes when the log has grown. */
  version: number;
}

const MAX_READOUTS = 8;
const MAX_MARKS = 50;

/** uPlot wants all series on the same steps, which runs are not. So it draws only the frame. */
function strokeCurve(
  plot: uPlot,
  steps: number[],
  heights: (number | null)[],
  colour: string,
  opacity: number,
): void {
  const { ctx } = plot;
  const points = steps.flatMap((step, i) =>
    heights[i] === null
      ? []
      : [[plot.valToPos(step, "x", true), plot.valToPos(heights[i]!, "y", true)] as const],
  );
  ctx.save();
  Object.assign(ctx, {
    strokeStyle: colour,
    globalAlpha: opacity,
    lineJoin: "round",
    lineCap: "round",
  });
  // A lone point is a line of no length, which its round ends make a dot.
  ctx.lineWidth = (points.length === 1 ? 7 : 1.6) * uPlot.pxRatio;
  ctx.beginPath();
  if (points[0]) ctx.moveTo(...points[0]);
  for (const point of points) ctx.lineTo(...point);
  ctx.stroke();
  ctx.restore();
}

function boundsOf(numbers: (number | null)[]): [number, number] {
  const known = numbers.filter((number) => number !== null);
  return known.length > 0
    ? [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))]
    : [1, 1];
}

/** The point of a curve that is nearest to a step, or else its last. */
function pointNear({ steps }: Curve, step: number | null): number {
  if (step === null) return steps.length - 1;
  return steps.reduce(
    (best, at, i) => (Math.abs(at - step) < Math.abs(steps[best]! - step) ? i : best),
    0,
  );
}

async function exportCsv(tag: string, runs: string[]): Promise<void> {
  const blob = await runTask("Exporting", () => engine.scalarCsv(opened.peek(), tag, runs));
  if (blob) save(blob, tag, "csv");
}

export function ScalarCard({ tag, colours, smoothing, isLogarithmic, version }: Props) {
  const runs = [...colours.keys()];
  const [span, setSpan] = useState<[number, number] | null>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  const { value: curves, error } = useAnswer(
    () => engine.curvesOf(opened.value, tag, runs, smoothing, span),
    [runs, smoothing, span, version],
  );
  const build = useCallback(
    (palette: Palette) => {
      const isDrawable = (value: number): boolean =>
        Number.isFinite(value) && (value > 0 || !isLogarithmic);
      const drawable = curves!.flatMap(({ values }) => values.filter(isDrawable));
      const { place, label } = isLogarithmic
        ? { place: Number, label: (tick: number) => rounded(tick, 3) }
        : plottable(drawable);
      const heightsOf = (values: number[]) =>
        values.map((value) => (isDrawable(value) ? place(value) : null));
      const draw = (plot: uPlot): void => {
        for (const { run, steps, values, smoothed } of curves!) {
          const colour = colours.get(run) ?? palette.muted;
          if (smoothing > 0) strokeCurve(plot, steps, heightsOf(values), colour, 0.25);
          strokeCurve(plot, steps, heightsOf(smoothed), colour, 1);
          const flawed = values.flatMap((value, i) => (Number.isFinite(value) ? [] : [i]));
          for (const i of flawed.slice(0, MAX_MARKS))
            drawRule(plot, steps[i]!, css(SPECIAL_COLOURS[specialName(values[i]!)]), 0.06);
        }
      };
      const [first, last] = boundsOf(curves!.flatMap(({ steps }) => steps));
      const options: PlotOptions = {
        ...frameOptions(palette, undefined, label),
        scales: { x: { time: false }, y: { distr: isLogarithmic ? 3 : 1 } },
        cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 6 } },
        series: [{}, { paths: () => null, points: { show: false } }],
        hooks: {
          draw: [draw],
          setCursor: [
            (plot) =>
              setHovered(plot.cursor.left! < 0 ? null : plot.posToVal(plot.cursor.left!, "x")),
          ],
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
          onClick={() => void exportCsv(tag, runs).catch(report)}
        >
          CSV
        </button>
      </header>
      <Alert>{error}</Alert>
      <div class="card-plot">
        {curves && (
          <Plot class="curves" label={`${plural(drawn.length, "run")} over steps`} build={build} />
        )}
      </div>
      <ul class="curve-values">
        {drawn.slice(0, MAX_READOUTS).map((curve) => {
          const at = pointNear(curve, hovered);
          return (
            <li key={curve.run}>
              <span class="swatch" style={{ background: colours.get(curve.run) }} />
              <Name text={curve.run} /> <span class="muted">step {curve.steps[at]}</span>{" "}
              <b>{rounded(curve.values[at]!)}</b>
            </li>
          );
        })}
        {drawn.length > MAX_READOUTS && (
          <li class="muted">and {plural(drawn.length - MAX_READOUTS, "more run")}</li>
        )}
      </ul>
    </section>
  );
}

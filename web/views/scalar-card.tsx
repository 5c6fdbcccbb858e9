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
const MAX_MARKS = 50;
const DOT_RADIUS = 3.5;
const EARLIER_OPACITY = 0.45;

/** uPlot wants all series on the same steps, which runs are not. So it draws only the frame. */
function strokeCurve(
  plot: uPlot,
  steps: number[],
  heights: (number | null)[],
  { colour, dashes }: RunStyle,
  opacity: number,
): void {
  const { ctx } = plot;
  const points = steps.flatMap((step, i) =>
    heights[i] === null
      ? []
      : [[plot.valToPos(step, "x", true), plot.valToPos(heights[i]!, "y", true)] as const],
  );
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

/** The point of a curve that is nearest to a step, or else its last. */
function pointNear({ steps }: Curve, step: number | null): number {
  if (step === null) return steps.length - 1;
  return steps.reduce(
    (best, at, i) => (Math.abs(at - step) < Math.abs(steps[best]! - step) ? i : best),
    0,
  );
}

async function exportCsv(query: ScalarQuery): Promise<void> {
  const blob = await runTask("Exporting", () => engine.scalarCsv(query));
  if (blob) save(blob, query.tag, "csv");
}

export function ScalarCard({ tag, styles, smoothing, isLogarithmic, version }: Props) {
  const query = { opening: opened.value, tag, runs: [...styles.keys()], repeats: repeats() };
  const [span, setSpan] = useState<[number, number] | null>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  const { value: { curves, replaced } = {}, error } = useAnswer(
    () => engine.curvesOf(query, smoothing, span),
    [query, smoothing, span, version],
  );
  const build = useCallback(
    (palette: Palette) => {
      const isDrawable = (value: number): boolean =>
        Number.isFinite(value) && (value > 0 || !isLogarithmic);
      const drawable = curves!.flatMap(({ values }) => values.filter(isDrawable));
      const scale = isLogarithmic ? logarithmic(drawable) : undefined;
      const { place, label } = scale ?? plottable(drawable);
      const heightsOf = (values: number[]) =>
        values.map((value) => (isDrawable(value) ? place(value) : null));
      const draw = (plot: uPlot): void => {
        for (const { run, isEarlier, steps, values, smoothed } of curves!) {
          const style = styles.get(run) ?? { colour: palette.muted, dashes: [] };
          const opacity = isEarlier ? EARLIER_OPACITY : 1;
          if (smoothing > 0) strokeCurve(plot, steps, heightsOf(values), style, opacity / 4);
          strokeCurve(plot, steps, heightsOf(smoothed), style, opacity);
          const flawed = values.flatMap((value, i) => (Number.isFinite(value) ? [] : [i]));
          for (const i of flawed.slice(0, MAX_MARKS))
            drawRule(plot, steps[i]!, css(SPECIAL_COLOURS[specialName(values[i]!)]), 0.06);
        }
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
      </div>
      <ul class="curve-values">
        {drawn.slice(0, MAX_READOUTS).map((curve) => {
          const at = pointNear(curve, hovered);
          return (
            <li>
              <Stroke {...styles.get(curve.run)} isEarlier={curve.isEarlier} />
              <Name text={curve.isEarlier ? `${curve.run} (earlier)` : curve.run} />{" "}
              <span class="muted">step {curve.steps[at]}</span> <b>{rounded(curve.values[at]!)}</b>
            </li>
          );
        })}
        {drawn.length > MAX_READOUTS && (
          <li class="muted">and {plural(drawn.length - MAX_READOUTS, "more curve")}</li>
        )}
      </ul>
      <Replaced count={replaced} />
    </section>
  );
}

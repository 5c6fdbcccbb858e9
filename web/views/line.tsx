// Line plots: along one axis of a tensor, and of a scalar over steps.
import { proxy } from "comlink";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import type uPlot from "uplot";
import { AxisSelect, SliceField, Sliders } from "../parts/axes.js";
import { moveByKey } from "../parts/keys.js";
import {
  drawRule,
  frameOptions,
  type Palette,
  Plot,
  type PlotOptions,
  plottable,
} from "../parts/plot.js";
import { Alert, Cancelled } from "../parts/small.js";
import { css, SPECIAL_COLOURS } from "../display/colours.js";
import { lineOf, positionOf, type Range, rangeOf, stridesOf } from "../display/geometry.js";
import type { ViewProps } from "../display/types.js";
import { plural } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer, useTask } from "../state/hooks.js";
import { goTo, selection, setAxis } from "../state/selection.js";
import { chosen, listing, show, targetOf } from "../state/session.js";
import type { Line } from "../worker/line.js";

interface Props {
  /** What the horizontal axis counts. */
  unit: "Index" | "Step";
  /** What the traced values lack. */
  base?: bigint;
  items: Range;
  trace: (items: Range) => Promise<Line>;
  /** An item's exact value. */
  read: (item: number) => Promise<string>;
  /** What `trace` and `read` depend on. */
  inputs: unknown[];
  selected: number;
  onSelect: (item: number) => void;
}

/** More marks than this would hide the line, so they are drawn short. */
const FEW_MARKS = 20;

function LinePlot({ unit, base, items, trace, read, inputs, selected, onSelect }: Props) {
  const [zoomed, setZoomed] = useState<Range | null>(null);
  const [hovered, setHovered] = useState<number | null>(null);
  const shown = zoomed ?? items;
  useLayoutEffect(() => setZoomed(null), [items.start, items.end]);
  useLayoutEffect(() => {
    if (selected < shown.start || selected >= shown.end) setZoomed(null);
  }, [selected]);
  const { value: line, error } = useAnswer(() => trace(shown), [shown, ...inputs]);
  const item = hovered ?? selected;
  const { value: readout } = useAnswer(async () => {
    const [text, { x }] = await Promise.all([read(item), trace({ start: item, end: item + 1 })]);
    return { text, x: x[0]! };
  }, [item, ...inputs]);
  const { value: selectedPoint } = useAnswer(
    () => trace({ start: selected, end: selected + 1 }),
    [selected, ...inputs],
  );

  const build = useCallback(
    (palette: Palette) => {
      const { accent, muted, surface } = palette;
      const { items, x, marks } = line!;
      const { place, label } = plottable(line!.y, base);
      const y = line!.y.map((value) => (value === null ? null : place(value)));
      const options: PlotOptions = {
        ...frameOptions(palette, unit, label),
        cursor: { y: false, drag: { setScale: false, dist: 6 } },
        // The marks show where values are missing, and the line goes on past them.
        series: [
          {},
          {
            stroke: accent,
            width: 1.5,
            spanGaps: true,
            points: { fill: surface, ...(x.length - marks.length === 1 && { show: true }) },
          },
        ],
        hooks: {
          ready: [
            (plot) =>
              plot.over.addEventListener("click", () => onSelect(items[plot.cursor.idx ?? 0]!)),
          ],
          setCursor: [(plot) => setHovered(items[plot.cursor.idx ?? -1] ?? null)],
          setSelect: [
            (plot) => {
              const { left, width } = plot.select;
              const [start, last] = [left, left + width].map((at) => items[plot.posToIdx(at)]!);
              if (last! > start!) setZoomed({ start: start!, end: last! + 1 });
            },
          ],
          drawAxes: [
            (plot) => {
              const share = marks.length > FEW_MARKS ? 0.03 : 1;
              for (const { x, name } of marks) drawRule(plot, x, css(SPECIAL_COLOURS[name]), share);
              const at = selectedPoint?.x[0] ?? NaN;
              if (at >= x[0]! && at <= x.at(-1)!) drawRule(plot, at, `${muted}66`);
            },
          ],
        },
      };
      return { options, data: [x, y] as uPlot.AlignedData };
    },
    [line, selectedPoint],
  );
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = { row: 0, column: selected - items.start };
    const to = moveByKey(event, at, { rows: 1, columns: items.end - items.start });
    if (to) onSelect(items.start + to.column);
  };
  return (
    <>
      <Alert>{error}</Alert>
      <div
        class="line"
        role="application"
        aria-label="Line plot. Arrow keys select a point."
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {line && (
          <Plot class="line-plot" label={plural(shown.end - shown.start, "point")} build={build} />
        )}
      </div>
      <div class="controls">
        <span class="readout" aria-live="polite">
          {readout && (
            <>
              {unit} {readout.x}: <b>{readout.text}</b>
            </>
          )}
        </span>
        <span class="zoom muted">
          {zoomed ? (
            <button onClick={() => setZoomed(null)}>Show all</button>
          ) : (
            "Drag across the plot to zoom"
          )}
        </span>
      </div>
    </>
  );
}

export function LineView({ subject: { target }, contents: { shape, stats } }: ViewProps) {
  const shown = lineOf(selection.value);
  const axis = shown.rowAxis!;
  const offset = positionOf(shown.cursor.with(axis, 0), shape);
  const stride = stridesOf(shape)[axis]!;
  return (
    <>
      <div class="controls">
        {shape.length > 1 && (
          <AxisSelect
            label="Along"
            shape={shape}
            axis={axis}
            onChoose={(axis) => setAxis("columnAxis", axis)}
          />
        )}
        <SliceField shape={shape} shown={shown} />
        <Sliders shape={shape} shown={[axis]} />
      </div>
      <LinePlot
        key={axis}
        unit="Index"
        base={stats!.base}
        items={rangeOf(shown, axis)}
        trace={(items) => engine.line(target, offset, stride, items)}
        read={async (item) => (await engine.element({ target }, offset + item * stride)).text}
        inputs={[offset, stride]}
        selected={shown.cursor[axis]!}
        onSelect={(item) => goTo(selection.peek().cursor.with(axis, item))}
      />
    </>
  );
}

/** Selecting a step shows that step's entry, so this view outlives the tensor that it began with. */
export function StepsView({ subject: { target } }: ViewProps) {
  const { state, count } = listing.value!;
  const {
    value: series,
    error,
    retry,
  } = useTask("Reading steps", (progress) => engine.readSteps(target, proxy(progress)), [
    state === "listing" || count,
  ]);
  if (retry) return <Cancelled work="Reading the steps" retry={retry} />;
  if (!series) return <Alert>{error}</Alert>;
  const { ids, repeats } = series;
  // The chosen entry runs ahead of the one on show while a key repeats.
  const ahead = ids.indexOf(chosen.value?.id ?? -1);
  const selected = ahead >= 0 ? ahead : Math.max(0, ids.indexOf(target.id));
  return (
    <>
      {repeats > 0 && (
        <p class="warning">
          This run logged some steps more than once, so the plot leaves out{" "}
          {plural(repeats, "other point")}.
        </p>
      )}
      <LinePlot
        unit="Step"
        items={{ start: 0, end: ids.length }}
        trace={(items) => engine.traceSteps(target, items)}
        read={(item) => engine.stepAt(target, item)}
        inputs={[ids.length]}
        selected={selected}
        onSelect={(item) => void show(targetOf(ids[item]!), { isVisit: false })}
      />
    </>
  );
}

// Line plots: along one axis of a tensor, and of a scalar over steps.
import { proxy } from "comlink";
import { useCallback, useLayoutEffect, useState } from "preact/hooks";
import uPlot from "uplot";
import { AxisSelect, SliceField, Sliders } from "../parts/axes.js";
import { moveByKey } from "../parts/keys.js";
import { type Palette, Plot } from "../parts/plot.js";
import { Alert } from "../parts/small.js";
import type { ViewProps } from "../parts/tensor-page.js";
import { css, fractionOf, SPECIAL_COLOURS } from "../shared/colours.js";
import { positionOf, type Range, stridesOf } from "../shared/geometry.js";
import { plural, rounded } from "../shared/words.js";
import { engine, runTask } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { goTo, selection } from "../state/selection.js";
import { listing } from "../state/session.js";
import type { Line } from "../worker/line.js";

interface Props {
  /** What the horizontal axis counts. */
  unit: "Index" | "Step";
  items: Range;
  trace: (items: Range) => Promise<Line>;
  /** An item's exact value. */
  read: (item: number) => Promise<string>;
  /** What `trace` and `read` depend on. */
  inputs: unknown[];
  selected: number;
  onSelect: (item: number) => void;
}

/**
 * uPlot's ticks fail on values that are huge, tiny or nearly equal. Those are plotted as fractions
 * of their range and labelled with what they stand for.
 */
function verticalScale(values: (number | null)[]) {
  const finite = values.filter((value) => value !== null);
  const [low, high] = finite.length > 0 ? [Math.min(...finite), Math.max(...finite)] : [0, 0];
  const size = Math.max(-low, high);
  const isPlain =
    size === 0 || (size > 1e-9 && size < 1e12 && (low === high || high - low > size * 1e-4));
  if (isPlain) return { y: values, label: (tick: number) => rounded(tick, 6) };
  return {
    y: values.map((value) => (value === null ? null : fractionOf(value, low, high))),
    label: (tick: number) =>
      tick < 0 || tick > 1 ? "" : rounded(low * (1 - tick) + high * tick, 7),
  };
}

function drawRule(plot: uPlot, x: number, colour: string): void {
  const { ctx, bbox } = plot;
  ctx.fillStyle = colour;
  ctx.fillRect(
    plot.valToPos(x, "x", true) - uPlot.pxRatio,
    bbox.top,
    2 * uPlot.pxRatio,
    bbox.height,
  );
}

function LinePlot({ unit, items, trace, read, inputs, selected, onSelect }: Props) {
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
    ({ accent, muted, line: faint, surface }: Palette) => {
      const { items, x, marks } = line!;
      const { y, label } = verticalScale(line!.y);
      const axis = { stroke: muted, grid: { stroke: faint, width: 1 }, ticks: { show: false } };
      const wholeSteps = Array.from(
        { length: 48 },
        (_, i) => [1, 2, 5][i % 3]! * 10 ** Math.floor(i / 3),
      );
      const options: Omit<uPlot.Options, "width" | "height"> = {
        scales: { x: { time: false } },
        padding: [12, 24, 0, 0],
        cursor: { y: false, drag: { setScale: false, dist: 6 } },
        axes: [
          {
            ...axis,
            label: unit,
            labelFont: "12px system-ui",
            size: 28,
            space: 90,
            incrs: wholeSteps,
          },
          {
            ...axis,
            values: (_, ticks) => ticks.map(label),
            size: (_, labels) => 16 + 7 * Math.max(3, ...(labels ?? []).map((text) => text.length)),
          },
        ],
        series: [{}, { stroke: accent, width: 1.5, points: { fill: surface } }],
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
              for (const mark of marks) drawRule(plot, mark.x, css(SPECIAL_COLOURS[mark.name]));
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

export function LineView({ contents: { shape } }: ViewProps) {
  const { cursor, ranges, rowAxis, columnAxis } = selection.value;
  const [chosen, setChosen] = useState<number | null>(null);
  useLayoutEffect(() => setChosen(null), [rowAxis, columnAxis]);
  const axis = chosen ?? (columnAxis !== null && shape[columnAxis]! > 1 ? columnAxis : rowAxis!);
  const offset = positionOf(cursor.with(axis, 0), shape);
  const stride = stridesOf(shape)[axis]!;
  return (
    <>
      <div class="controls">
        {shape.length > 1 && (
          <AxisSelect label="Along" shape={shape} axis={axis} onChoose={setChosen} />
        )}
        <SliceField shape={shape} />
        <Sliders shape={shape} shown={[axis]} />
      </div>
      <LinePlot
        key={axis}
        unit="Index"
        items={ranges[axis] ?? { start: 0, end: shape[axis]! }}
        trace={(items) => engine.line(offset, stride, items)}
        read={async (item) => (await engine.element("values", offset + item * stride)).text}
        inputs={[offset, stride]}
        selected={cursor[axis]!}
        onSelect={(item) => goTo(selection.peek().cursor.with(axis, item))}
      />
    </>
  );
}

export function StepsView() {
  const [selected, setSelected] = useState<number | null>(null);
  const { value: steps, error } = useAnswer(
    () => runTask("Reading steps", (progress) => engine.readSteps(proxy(progress))),
    [listing.value?.state],
  );
  if (!steps) return <Alert>{error}</Alert>;
  return (
    <LinePlot
      unit="Step"
      items={{ start: 0, end: steps.count }}
      trace={(items) => engine.steps(items)}
      read={(item) => engine.stepText(item)}
      inputs={[steps.count]}
      selected={selected ?? steps.own}
      onSelect={setSelected}
    />
  );
}

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { PlaneControls } from "../parts/axes.js";
import { moveByKey } from "../parts/keys.js";
import { percent, px } from "../parts/scroller.js";
import { Alert, Pixels } from "../parts/small.js";
import { type Pointed, Tooltip } from "../parts/tooltip.js";
import { css, scaleOf, SPECIAL_COLOURS } from "../display/colours.js";
import {
  cellOfCursor,
  clamp,
  crop,
  indexOfCell,
  planeOf,
  rangeOf,
  type Selection,
} from "../display/geometry.js";
import type { Layer, Summary, ViewProps } from "../display/types.js";
import { engine } from "../state/engine.js";
import { useAnswer, useSize } from "../state/hooks.js";
import { goTo, reveals, selection } from "../state/selection.js";
import { contains, frameOf, WHOLE } from "./camera.js";
import { Legend, Ticks } from "./heatmap-guides.js";

const ZOOM_STEP = 2;
const WHEEL_PIXELS_PER_DOUBLING = 300;
/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;
/** Cells smaller than this get a ring if they are not finite. The ring is about twice as wide. */
const MARK_PIXELS = 8;

/** A vector lies across the page, where there is more room. */
const oriented = (now: Selection): Selection =>
  now.columnAxis === null ? { ...now, rowAxis: null, columnAxis: now.rowAxis } : now;

interface Props {
  layer: Layer;
  shape: number[];
  stats: Summary;
}

export function Heatmap({ layer, shape, stats }: Props) {
  const now = oriented(selection.value);
  const plane = planeOf(now, shape);
  const cursor = cellOfCursor(now);
  const box = useRef<HTMLDivElement>(null);
  const room = useSize(box);
  const [camera, setCamera] = useState(WHOLE);
  const [clip, setClip] = useState(false);
  const [pointed, setPointed] = useState<Pointed | null>(null);
  const drag = useRef<{ x: number; y: number; row: number; column: number; moved: boolean } | null>(
    null,
  );
  const scale = scaleOf(stats, { clip, centred: layer.minus !== undefined });
  const frame = frameOf(camera, plane, room);
  const { area } = frame;

  const { value: drawn, error } = useAnswer(async () => {
    if (room.width === 0 || room.height === 0) return undefined;
    const { width, height } = frame;
    return { frame, ...(await engine.heatmap(layer, crop(plane, area), { width, height }, scale)) };
  }, [layer, plane, frame, scale]);

  const isFine = Math.min(frame.width / area.columns, frame.height / area.rows) < MARK_PIXELS;
  const marks = drawn && isFine ? drawn.marks : [];

  useLayoutEffect(() => setCamera(WHOLE), [plane.rows, plane.columns]);
  useLayoutEffect(() => {
    if (room.width === 0 || contains(area, cursor)) return;
    setCamera((camera) => ({
      ...camera,
      row: cursor.row - area.rows / 2,
      column: cursor.column - area.columns / 2,
    }));
  }, [cursor.row, cursor.column, reveals.value]);

  /** Keeps the cell at some fractions of the picture where it is. */
  const zoomBy = (factor: number, across: number, down: number): void => {
    const zoom = clamp(camera.zoom * factor, 1, frame.maxZoom);
    const next = frameOf({ ...camera, zoom }, plane, room).area;
    setCamera({
      zoom,
      row: area.row + down * (area.rows - next.rows),
      column: area.column + across * (area.columns - next.columns),
    });
  };
  const zoomOnCursor = (factor: number): void =>
    contains(area, cursor)
      ? zoomBy(
          factor,
          (cursor.column - area.column + 0.5) / area.columns,
          (cursor.row - area.row + 0.5) / area.rows,
        )
      : zoomBy(factor, 0.5, 0.5);
  const fractionsAt = (event: MouseEvent): [across: number, down: number] => {
    const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
    return [(event.clientX - left) / width, (event.clientY - top) / height];
  };
  const indexUnder = (event: MouseEvent): number[] => {
    const [across, down] = fractionsAt(event);
    const distanceTo = ({ x, y }: { x: number; y: number }): number =>
      Math.hypot(
        ((x + 0.5) / drawn!.image.width - across) * frame.width,
        ((y + 0.5) / drawn!.image.height - down) * frame.height,
      );
    const [mark] = marks.toSorted((a, b) => distanceTo(a) - distanceTo(b));
    if (mark && distanceTo(mark) <= MARK_PIXELS) {
      return indexOfCell(now, area.row + mark.row, area.column + mark.column);
    }
    const within = (fraction: number, count: number) =>
      clamp(Math.floor(fraction * count), 0, count - 1);
    return indexOfCell(
      now,
      area.row + within(down, area.rows),
      area.column + within(across, area.columns),
    );
  };

  const onPointerDown = (event: PointerEvent): void => {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    drag.current = {
      x: event.clientX,
      y: event.clientY,
      row: area.row,
      column: area.column,
      moved: false,
    };
  };
  const onPointerMove = (event: PointerEvent): void => {
    const { clientX: x, clientY: y } = event;
    const from = drag.current;
    if (from) from.moved ||= Math.hypot(x - from.x, y - from.y) > DRAG_PIXELS;
    setPointed(from?.moved ? null : { indexes: [indexUnder(event)], x, y });
    if (!from?.moved) return;
    setCamera({
      zoom: camera.zoom,
      row: from.row - ((y - from.y) * area.rows) / frame.height,
      column: from.column - ((x - from.x) * area.columns) / frame.width,
    });
  };
  const onPointerUp = (event: PointerEvent): void => {
    if (drag.current?.moved === false) goTo(indexUnder(event));
    drag.current = null;
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    setPointed(null);
    zoomBy(2 ** (-event.deltaY / WHEEL_PIXELS_PER_DOUBLING), ...fractionsAt(event));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = moveByKey(event, cellOfCursor(oriented(selection.peek())), plane);
    if (to) goTo(indexOfCell(now, to.row, to.column));
    else if (event.ctrlKey || event.metaKey) return;
    else if (event.key === "+" || event.key === "=") zoomOnCursor(ZOOM_STEP);
    else if (event.key === "-") zoomOnCursor(1 / ZOOM_STEP);
    else if (event.key === "0") setCamera(WHOLE);
  };

  const picture = ({ frame: { area, width, height }, image }: NonNullable<typeof drawn>) => (
    <div
      class={camera.zoom > 1 ? "heatmap zoomed" : "heatmap"}
      role="application"
      aria-label="Heatmap. Arrow keys select an element; plus and minus zoom."
      tabIndex={0}
      style={{ width: px(width), height: px(height) }}
      {...{ onPointerDown, onPointerMove, onPointerUp, onWheel, onKeyDown }}
      onPointerCancel={() => (drag.current = null)}
      onPointerLeave={() => setPointed(null)}
    >
      <Pixels image={image} />
      {now.rowAxis !== null && (
        <Ticks
          side="top"
          first={rangeOf(now, now.rowAxis).start + area.row}
          count={area.rows}
          pixels={height}
        />
      )}
      <Ticks
        side="left"
        first={rangeOf(now, now.columnAxis).start + area.column}
        count={area.columns}
        pixels={width}
      />
      {marks.map(({ x, y, name }) => (
        <span
          class="mark"
          style={{
            left: percent((x + 0.5) / image.width),
            top: percent((y + 0.5) / image.height),
            color: css(SPECIAL_COLOURS[name]),
          }}
        />
      ))}
      {contains(area, cursor) && (
        <span
          class="cursor"
          style={{
            left: percent((cursor.column - area.column + 0.5) / area.columns),
            top: percent((cursor.row - area.row + 0.5) / area.rows),
            width: percent(1 / area.columns),
            height: percent(1 / area.rows),
          }}
        />
      )}
    </div>
  );
  const isPooled =
    drawn &&
    drawn.image.width * drawn.image.height < drawn.frame.area.rows * drawn.frame.area.columns;
  return (
    <>
      <Alert>{error}</Alert>
      <div class="heatmap-room" ref={box}>
        {drawn && picture(drawn)}
      </div>
      <div class="controls heatmap-foot">
        <Legend scale={scale} stats={stats} />
        <label title="Leaves the lowest and highest 1% of the values out of the colour scale">
          <input type="checkbox" checked={clip} onChange={() => setClip(!clip)} />
          Clip outliers
        </label>
        <span class="zoom">
          <button
            aria-label="Zoom out"
            disabled={camera.zoom === 1}
            onClick={() => zoomOnCursor(1 / ZOOM_STEP)}
          >
            −
          </button>
          <button
            aria-label="Zoom in"
            disabled={camera.zoom >= frame.maxZoom}
            onClick={() => zoomOnCursor(ZOOM_STEP)}
          >
            +
          </button>
          <button disabled={camera.zoom === 1} onClick={() => setCamera(WHOLE)}>
            Fit
          </button>
        </span>
      </div>
      {isPooled && (
        <p class="pooled muted">Each pixel shows the largest magnitude among its cells.</p>
      )}
      {pointed && <Tooltip at={pointed} shape={shape} layer={layer} />}
    </>
  );
}

export function HeatmapView({ subject: { target }, contents: { shape, stats } }: ViewProps) {
  return (
    <>
      <div class="controls">
        <PlaneControls shape={shape} />
      </div>
      <Heatmap layer={{ target }} shape={shape} stats={stats!} />
    </>
  );
}

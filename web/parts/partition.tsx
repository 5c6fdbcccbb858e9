// The slices that a partitioned variable is stored in, drawn on its shape.
import type { Slice } from "tensorproto";
import { type Range, sequence, sliceText } from "../display/geometry.js";
import { plural } from "../display/words.js";
import { applySlice, selection } from "../state/selection.js";
import { percent } from "./scroller.js";

const MAX_DRAWN = 1000;

export function Partition({ slices, shape }: { slices: Slice[]; shape: number[] }) {
  const { cursor } = selection.value;
  const parts = slices
    .slice(0, MAX_DRAWN)
    .map((slice) =>
      slice.map(({ start, length }, axis) => ({ start, end: start + (length ?? shape[axis]!) })),
    );
  const axes = sequence(0, shape.length);
  const isCut = (axis: number): number =>
    Number(parts.some((part) => part[axis]!.end - part[axis]!.start < shape[axis]!));
  // The axes that are cut are the ones drawn. On any other, the cursor picks the layer.
  const drawn = axes
    .toSorted((a, b) => isCut(b) - isCut(a))
    .slice(0, 2)
    .sort((a, b) => a - b);
  const [across, down] = drawn.toReversed();
  const holdsCursor = (part: Range[], axis: number): boolean =>
    cursor[axis]! >= part[axis]!.start && cursor[axis]! < part[axis]!.end;
  const place = (part: Range[], axis: number | undefined): string[] =>
    axis === undefined
      ? ["0", "100%"]
      : [part[axis]!.start, part[axis]!.end - part[axis]!.start].map((n) =>
          percent(n / shape[axis]!),
        );
  return (
    <section aria-label="Stored slices">
      <h2>Stored in {plural(slices.length, "slice")}</h2>
      <div class="partition">
        {parts.map((ranges) => {
          if (!axes.every((axis) => drawn.includes(axis) || holdsCursor(ranges, axis))) return null;
          const [[left, width], [top, height]] = [place(ranges, across), place(ranges, down)];
          const text = sliceText({ ranges, cursor }, shape);
          return (
            <button
              title={`Show ${text}`}
              aria-label={`Show slice ${text}`}
              aria-current={axes.every((axis) => holdsCursor(ranges, axis))}
              style={{ left, width, top, height }}
              onClick={() => applySlice(ranges)}
            >
              <span>{text}</span>
            </button>
          );
        })}
      </div>
      <p class="muted">
        {drawn.map((axis) => `axis ${axis} ${axis === down ? "down" : "across"}`).join(", ")}
        {slices.length > MAX_DRAWN && `; only the first ${plural(MAX_DRAWN, "slice")}`}
      </p>
    </section>
  );
}

// A scrolling box whose content is drawn only where it shows, and may be of any size.
import type { ComponentChildren, HTMLAttributes } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp, type Range } from "../display/geometry.js";
import { type Size, useSize } from "../state/hooks.js";

/** A rectangle of the content, in pixels. */
export interface Box extends Size {
  left: number;
  top: number;
}

interface Props extends Omit<HTMLAttributes<HTMLDivElement>, "children"> {
  extent: Size;
  /** Scrolled into view whenever it changes. */
  reveal?: Box | null;
  /** A change of this scrolls to `reveal` again. */
  revealKey?: unknown;
  children: (port: Box) => ComponentChildren;
}

/** Browsers cap an element's size, so beyond this one pixel of scrolling stands for several. */
const MAX_PIXELS = 8_000_000;

export const px = (pixels: number): string => `${pixels}px`;

export const percent = (fraction: number): string => `${100 * fraction}%`;

export const boxStyle = ({ left, top, width, height }: Box) => ({
  left: px(left),
  top: px(top),
  width: px(width),
  height: px(height),
});

/** The items of one size that show, and `margin` more on each side. */
export function itemsIn(
  from: number,
  length: number,
  size: number,
  count: number,
  margin = 0,
): Range {
  return {
    start: clamp(Math.floor(from / size) - margin, 0, count),
    end: clamp(Math.ceil((from + length) / size) + margin, 0, count),
  };
}

const gearing = (extent: number, room: number): number =>
  extent <= MAX_PIXELS ? 1 : (extent - room) / (MAX_PIXELS - room);

/** A near target is just brought in; a far one is centred. */
function revealing(at: number, room: number, start: number, size: number): number {
  const nearest = Math.min(start, Math.max(at, start + size - room));
  return Math.abs(nearest - at) > 2 * size && size < room ? start - (room - size) / 2 : nearest;
}

export function Scroller({ extent, reveal, revealKey, children, ...attributes }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const room = useSize(ref);
  const [position, setPosition] = useState({ left: 0, top: 0 });
  // Where the scroll bars were last put. They are too coarse to read a position back from.
  const bars = useRef({ left: 0, top: 0 });
  const gears = {
    left: gearing(extent.width, room.width),
    top: gearing(extent.height, room.height),
  };
  const bounded = (left: number, top: number) => ({
    left: clamp(left, 0, extent.width - room.width),
    top: clamp(top, 0, extent.height - room.height),
  });
  const { left, top } = bounded(position.left, position.top);

  const moveTo = (...to: [left: number, top: number]): void => {
    const [element, next] = [ref.current!, bounded(...to)];
    element.scrollTo(next.left / gears.left, next.top / gears.top);
    bars.current = { left: element.scrollLeft, top: element.scrollTop };
    setPosition(next);
  };
  const onScroll = ({ currentTarget }: Event): void => {
    const [{ scrollLeft, scrollTop }, before] = [currentTarget as Element, bars.current];
    bars.current = { left: scrollLeft, top: scrollTop };
    setPosition((known) => ({
      left: scrollLeft === before.left ? known.left : scrollLeft * gears.left,
      top: scrollTop === before.top ? known.top : scrollTop * gears.top,
    }));
  };
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    moveTo(left + event.deltaX, top + event.deltaY);
  };
  useLayoutEffect(() => {
    if (!reveal || room.width === 0) return;
    moveTo(
      revealing(left, room.width, reveal.left, reveal.width),
      revealing(top, room.height, reveal.top, reveal.height),
    );
  }, [reveal?.left, reveal?.top, revealKey, room.width > 0]);

  const [width, height] = [extent.width, extent.height].map((size) =>
    px(Math.min(size, MAX_PIXELS)),
  );
  return (
    <div
      {...attributes}
      ref={ref}
      tabIndex={0}
      data-scroller
      onScroll={onScroll}
      onWheel={gears.left > 1 || gears.top > 1 ? onWheel : undefined}
    >
      <div class="scroller-extent" style={{ width, height }}>
        <div class="scroller-port" style={{ width: px(room.width), height: px(room.height) }}>
          {room.width > 0 && children({ left, top, ...room })}
        </div>
      </div>
    </div>
  );
}

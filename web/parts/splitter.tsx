// The edge of the list, which can be dragged or moved by the arrow keys.
import { signal } from "@preact/signals";
import { clamp } from "../display/geometry.js";
import { readSetting, writeSetting } from "../state/settings.js";

const MIN_WIDTH = 180;
const MAX_WIDTH = 1200;
const KEY_STEPS: Record<string, number | undefined> = { ArrowLeft: -40, ArrowRight: 40 };

/** In pixels, once the user has chosen it. */
export const listWidth = signal(Number(readSetting("list-width")) || undefined);

function resize(width: number): void {
  listWidth.value = Math.round(clamp(width, MIN_WIDTH, MAX_WIDTH));
  writeSetting("list-width", String(listWidth.value));
}

export function Splitter() {
  return (
    <div
      class="splitter"
      role="separator"
      aria-label="Width of the list"
      aria-orientation="vertical"
      aria-valuemin={MIN_WIDTH}
      aria-valuemax={MAX_WIDTH}
      aria-valuenow={listWidth.value ?? MIN_WIDTH}
      tabIndex={0}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) resize(clientX);
      }}
      onKeyDown={({ key, currentTarget }) => {
        const step = KEY_STEPS[key];
        if (step) resize(currentTarget.parentElement!.offsetWidth + step);
      }}
    />
  );
}

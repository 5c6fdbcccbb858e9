import { positionOf } from "../display/geometry.js";
import type { Layer } from "../display/types.js";
import { shapeText } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { px } from "./scroller.js";

export interface Pointed {
  /** The elements under the pointer: one, or a pixel's channels. */
  indexes: number[][];
  x: number;
  y: number;
}

const GAP = 14;

/** The exact value under the pointer. */
export function Tooltip({ at, shape, layer }: { at: Pointed; shape: number[]; layer: Layer }) {
  const { indexes, x, y } = at;
  const { value: lines } = useAnswer(
    () =>
      Promise.all(
        indexes.map(async (index) => ({
          index,
          ...(await engine.element(layer, positionOf(index, shape))),
        })),
      ),
    [indexes, layer],
  );
  const side = x < innerWidth * 0.6 ? { left: px(x + GAP) } : { right: px(innerWidth - x + GAP) };
  return lines ? (
    <div class="tooltip" role="tooltip" style={{ ...side, top: px(y + GAP) }}>
      {lines.map(({ index, text }) => (
        <div>
          {shapeText(index)} <b>{text}</b>
        </div>
      ))}
    </div>
  ) : null;
}

// The legend and the index labels around a heatmap.
import { useMemo } from "preact/hooks";
import { percent } from "../parts/scroller.js";
import { Swatch } from "../parts/small.js";
import { css, rampOf, type Scale } from "../display/colours.js";
import type { Summary } from "../display/types.js";
import { figure } from "../display/words.js";

export function Legend({ scale, stats }: { scale: Scale; stats: Summary }) {
  const ramp = useMemo(
    () =>
      rampOf(scale)
        .map((colour) => css(colour))
        .join(),
    [scale.diverging],
  );
  const { low, high } = scale;
  const ticks = new Set([low, low / 2 + high / 2, high]);
  // Whole 64-bit integers leave no room for the middle one.
  if (stats.base !== 0n && ticks.size === 3) ticks.delete(low / 2 + high / 2);
  return (
    <div class="legend" role="group" aria-label="Legend">
      <div class="ramp">
        <div style={{ background: `linear-gradient(to right, ${ramp})` }} />
        <p>
          {[...ticks].map((tick) => (
            <span>{figure(tick, stats, 3)}</span>
          ))}
        </p>
      </div>
      {(["nan", "inf", "-inf"] as const).map(
        (name) =>
          (name === "nan" ? stats.nans : stats.infinities) > 0 && (
            <span>
              <Swatch name={name} />
              {name}
            </span>
          ),
      )}
    </div>
  );
}

/** Round indexes, each at its fraction of the way along. */
export function Ticks({
  side,
  first,
  count,
  pixels,
}: {
  side: "left" | "top";
  first: number;
  count: number;
  pixels: number;
}) {
  const spacing = side === "top" ? 30 : 24 + 8 * String(first + count).length;
  const least = Math.max(1, (count * spacing) / pixels);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= least)! * power;
  const ticks = [];
  for (let at = Math.ceil(first / step) * step; at < first + count; at += step) {
    ticks.push(<span style={{ [side]: percent((at - first + 0.5) / count) }}>{at}</span>);
  }
  return (
    <div class={side === "top" ? "row-ticks" : "column-ticks"} aria-hidden="true">
      {ticks}
    </div>
  );
}

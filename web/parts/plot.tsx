// uPlot as a component that follows its box and the theme.
import { useLayoutEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { useSize } from "../state/hooks.js";
import { isDark } from "../state/theme.js";

export type Palette = Record<"accent" | "muted" | "line" | "text" | "surface", string>;

interface Props {
  class: string;
  label: string;
  /** Called again when its identity changes. */
  build: (palette: Palette) => {
    options: Omit<uPlot.Options, "width" | "height">;
    data: uPlot.AlignedData;
  };
}

function paletteOf(element: Element): Palette {
  const style = getComputedStyle(element);
  const names = ["accent", "muted", "line", "text", "surface"];
  return Object.fromEntries(
    names.map((name) => [name, style.getPropertyValue(`--${name}`)]),
  ) as Palette;
}

export function Plot({ class: name, label, build }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  const size = useSize(ref);
  useLayoutEffect(() => {
    if (size.width === 0) return;
    const { options, data } = build(paletteOf(ref.current!));
    const plot = new uPlot({ ...size, legend: { show: false }, ...options }, data, ref.current!);
    return () => plot.destroy();
  }, [build, size, isDark.value]);
  return <div ref={ref} class={`plot ${name}`} role="img" aria-label={label} />;
}

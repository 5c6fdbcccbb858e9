// Small pieces that several views use.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { css, SPECIAL_COLOURS, type SpecialName } from "../shared/colours.js";
import type { Range } from "../shared/geometry.js";
import { visible, whole } from "../shared/words.js";

export function Alert({ children }: { children: string | null | undefined }) {
  return children ? (
    <p class="alert" role="alert">
      {visible(children)}
    </p>
  ) : null;
}

/** Stands in for the result of long work that the user cancelled. */
export function Cancelled({ work, retry }: { work: string; retry?: () => void }) {
  return retry ? (
    <p class="cancelled">
      {work} was cancelled. <button onClick={retry}>Try again</button>
    </p>
  ) : null;
}

export function Facts({ facts }: { facts: [string, ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts.map(([label, value]) => (
        <div>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const MAX_TAIL = 20;

/** A name that loses its middle where there is no room, since paths differ most at their ends. */
export function Name({ text, class: name = "" }: { text: string; class?: string }) {
  const tail = Math.max(
    text.lastIndexOf("/", text.lastIndexOf("/") - 1),
    text.length - MAX_TAIL,
    0,
  );
  return (
    <div class={`name ${name}`}>
      <span>{text.slice(0, tail)}</span>
      <span>{text.slice(tail)}</span>
    </div>
  );
}

export function Swatch({ name }: { name: SpecialName }) {
  return <span class="swatch" style={{ background: css(SPECIAL_COLOURS[name]) }} />;
}

/** A canvas that holds exactly these pixels. */
export function Pixels({ image }: { image: ImageData }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => ref.current!.getContext("2d")!.putImageData(image, 0, 0), [image]);
  return <canvas ref={ref} class="pixels" width={image.width} height={image.height} />;
}

export const pageOf = (page: number, size: number, total = Infinity): Range => ({
  start: page * size,
  end: Math.min(total, (page + 1) * size),
});

interface PagerProps {
  page: number;
  size: number;
  total: number;
  onTurn: (page: number) => void;
}

export function Pager({ page, size, total, onTurn }: PagerProps) {
  const { start, end } = pageOf(page, size, total);
  return total <= size ? null : (
    <span class="pager">
      <button aria-label="Previous page" disabled={start === 0} onClick={() => onTurn(page - 1)}>
        ‹
      </button>
      {whole(start + 1)}–{whole(end)} of {whole(total)}
      <button aria-label="Next page" disabled={end === total} onClick={() => onTurn(page + 1)}>
        ›
      </button>
    </span>
  );
}

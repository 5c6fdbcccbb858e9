// Small pieces that several views use.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { css, SPECIAL_COLOURS, type SpecialName } from "../display/colours.js";
import type { Range } from "../display/geometry.js";
import { visible, whole } from "../display/words.js";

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

/** A name that loses its beginning where there is no room, since paths differ most at their ends. */
export function Name({ text, class: name = "" }: { text: string; class?: string }) {
  return (
    <div class={`name ${name}`}>
      <bdi dir="ltr">{text}</bdi>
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

interface BlobImageProps {
  blob: Blob;
  alt: string;
  /** Gets the image's own size, or `null` if it cannot be decoded. */
  onDecoded?: (size: { width: number; height: number } | null) => void;
}

/** An encoded image, with sharp pixels where it is enlarged. */
export function BlobImage({ blob, alt, onDecoded }: BlobImageProps) {
  const ref = useRef<HTMLImageElement>(null);
  const [isReduced, setReduced] = useState(false);
  useLayoutEffect(() => {
    const url = URL.createObjectURL(blob);
    ref.current!.src = url;
    return () => URL.revokeObjectURL(url);
  }, [blob]);
  return (
    <img
      ref={ref}
      class={isReduced ? "picture reduced" : "picture"}
      alt={alt}
      decoding="async"
      onLoad={({ currentTarget: { naturalWidth: width, naturalHeight: height, clientWidth } }) => {
        setReduced(width > clientWidth);
        onDecoded?.({ width, height });
      }}
      onError={() => onDecoded?.(null)}
    />
  );
}

interface FileSelectProps {
  label: string;
  files: { name: string; key: string }[];
  chosen: { key: string } | null;
  onChoose: (key: string) => void;
}

export function FileSelect({ label, files, chosen, onChoose }: FileSelectProps) {
  return (
    <label>
      {label}
      <select value={chosen?.key ?? ""} onChange={(event) => onChoose(event.currentTarget.value)}>
        {!chosen && <option value="">Choose one…</option>}
        {files.map(({ name, key }) => (
          <option value={key}>{name}</option>
        ))}
      </select>
    </label>
  );
}

/** Stands in for a file that the address names, and that is not there. */
export function Missing({ name }: { name: string | undefined }) {
  return <Alert>{`The address names "${name}", which is not among these files.`}</Alert>;
}

export const pageOf = (page: number, size: number, total = Infinity): Range => ({
  start: page * size,
  end: Math.min(total, (page + 1) * size),
});

interface PagerProps {
  /** The number of the first item. */
  first?: number;
  page: number;
  size: number;
  total: number;
  onTurn: (page: number) => void;
}

export function Pager({ first = 1, page, size, total, onTurn }: PagerProps) {
  const { start, end } = pageOf(page, size, total);
  return total <= size ? null : (
    <span class="pager">
      <button aria-label="Previous page" disabled={start === 0} onClick={() => onTurn(page - 1)}>
        ‹
      </button>
      {whole(start + first)}–{whole(end - 1 + first)} of {whole(total)}
      <button aria-label="Next page" disabled={end === total} onClick={() => onTurn(page + 1)}>
        ›
      </button>
    </span>
  );
}

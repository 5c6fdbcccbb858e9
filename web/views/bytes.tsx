// A hex view that says what each byte is for.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { moveByKey } from "../parts/keys.js";
import { type Box, itemsIn, px, Scroller } from "../parts/scroller.js";
import { Alert, Cancelled } from "../parts/small.js";
import { clamp, indexAt, positionOf, type Range, sequence } from "../display/geometry.js";
import type { TensorAddress, ViewProps } from "../display/types.js";
import { byteSize, hex, plural, shapeText, whole } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer, useSize, useTask } from "../state/hooks.js";
import { goTo, selection } from "../state/selection.js";
import { report } from "../state/session.js";
import type { Span } from "../worker/explain.js";

const ROW_HEIGHT = 24;
/** The room that a row of 16 bytes needs. */
const WIDE = 620;

interface RowsProps {
  target: TensorAddress;
  port: Box;
  size: number;
  perRow: number;
  spans: Span[];
  element: Range | null;
  caret: number | null;
  failing: number | undefined;
  onPick: (offset: number) => void;
}

function Rows({ target, port, size, perRow, spans, element, caret, failing, onPick }: RowsProps) {
  // A fault can lie just past the last byte, where more were expected.
  const slots = Math.max(size, (failing ?? -1) + 1);
  const rows = itemsIn(port.top, port.height, ROW_HEIGHT, Math.ceil(slots / perRow), 4);
  const range = {
    start: Math.min(size, rows.start * perRow),
    end: Math.min(size, rows.end * perRow),
  };
  const { value } = useAnswer(
    async () => ({ ...range, bytes: await engine.bytes(target, range) }),
    [range],
  );
  const near = spans.filter(({ start, end }) => end > range.start && start < range.end);
  const byteAt = (offset: number): number | undefined => value?.bytes[offset - value.start];
  const isSelected = (offset: number): boolean =>
    !!element && offset >= element.start && offset < element.end;

  const cell = (offset: number) => {
    const span = near.find(({ start, end }) => offset >= start && offset < end);
    const isHead = span && offset < span.valueStart;
    const classes = {
      byte: true,
      head: isHead,
      picked: isSelected(offset),
      caret: offset === caret,
      failing: offset === failing,
    };
    const byte = byteAt(offset);
    return (
      <span
        class={Object.entries(classes)
          .flatMap(([name, isOn]) => (isOn ? [name] : []))
          .join(" ")}
        data-role={span?.role}
        data-offset={offset}
        title={`Byte ${offset}${span ? `: ${span.field}${isHead ? ", tag or length" : ""}` : ""}`}
        onClick={() => offset < size && onPick(offset)}
      >
        {offset >= size ? "··" : byte === undefined ? "" : hex(byte)}
      </span>
    );
  };
  const character = (offset: number) => {
    const byte = byteAt(offset);
    const text =
      byte === undefined ? "" : byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·";
    return isSelected(offset) ? <mark>{text}</mark> : text;
  };
  return sequence(rows.start, rows.end).map((row) => {
    const offsets = sequence(row * perRow, Math.min(slots, (row + 1) * perRow));
    return (
      <div key={row} class="hex-row" style={{ top: px(row * ROW_HEIGHT - port.top) }}>
        <span class="offset">{String(row * perRow).padStart(String(size).length)}</span>
        <span class="hex-bytes" style={{ width: `${perRow * 1.9}em` }}>
          {offsets.map(cell)}
        </span>
        <span class="ascii" aria-hidden="true">
          {offsets.map(character)}
        </span>
      </div>
    );
  });
}

export function BytesView({ subject: { target, contents } }: Pick<ViewProps, "subject">) {
  const { value: about, error, retry } = useTask("Reading bytes", () => engine.explain(target), []);
  const box = useRef<HTMLDivElement>(null);
  const perRow = useSize(box).width >= WIDE ? 16 : 8;
  const { cursor } = selection.value;
  const index = contents?.count ? positionOf(cursor, contents.shape) : null;
  const { value: element } = useAnswer(
    async () =>
      about && index !== null
        ? { wanted: index, at: await engine.locate(target, { index }) }
        : undefined,
    [index, !!about],
  );
  const [caret, setCaret] = useState<number | null>(null);
  const located = element?.at ?? null;
  useLayoutEffect(() => {
    if (located && caret !== null && (caret < located.start || caret >= located.end))
      setCaret(null);
  }, [element]);

  const pick = (offset: number): void => {
    setCaret(offset);
    if (!contents) return;
    engine.locate(target, { offset }).then((found) => {
      if (found) goTo(indexAt(found.index, contents.shape));
    }, report);
  };
  const failing = about?.fault?.offset;
  const focus = caret ?? located?.start ?? failing ?? 0;
  const onKeyDown = (event: KeyboardEvent): void => {
    // One endless row for the side arrows, so that they run on over the rows' ends.
    const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
    const columns = isSideways ? about!.size : perRow;
    const at = { row: Math.floor(focus / columns), column: focus % columns };
    const to = moveByKey(event, at, { rows: Math.ceil(about!.size / columns), columns });
    if (to) pick(clamp(to.row * columns + to.column, 0, about!.size - 1));
  };
  return (
    <div class="bytes" ref={box}>
      <Alert>{error}</Alert>
      <Cancelled work="Reading the bytes" retry={retry} />
      {about && (
        <>
          <div class="notes">
            {about.notes.map((note) => (
              <p>{note}</p>
            ))}

            {failing !== undefined && (
              <p>
                Reading stops at{" "}
                <button class="chip failing" onClick={() => setCaret(failing)}>
                  byte {whole(failing)}
                </button>{" "}
                of {whole(about.size)}.
              </p>
            )}
          </div>
          <ul class="fields" aria-label="Fields">
            {about.legend.map(({ field, role, start, size, meaning }) => (
              <li>
                <button data-role={role} title="Go to this field" onClick={() => setCaret(start)}>
                  <b>{field}</b> {meaning} <span class="field-size">{byteSize(size)}</span>
                </button>
              </li>
            ))}
          </ul>
          <Scroller
            class="hex"
            role="application"
            aria-label={`${plural(about.size, "byte")}. Arrow keys select a byte and its element.`}
            extent={{ width: 1, height: Math.ceil((about.size + 1) / perRow) * ROW_HEIGHT }}
            reveal={{
              left: 0,
              top: Math.floor(focus / perRow) * ROW_HEIGHT,
              width: 1,
              height: ROW_HEIGHT,
            }}
            onKeyDown={onKeyDown}
          >
            {(port) => (
              <Rows
                {...{ target, port, perRow, caret, failing }}
                size={about.size}
                spans={about.spans}
                element={located}
                onPick={pick}
              />
            )}
          </Scroller>
          {element && contents && (
            <p class="readout">
              Element {shapeText(indexAt(element.wanted, contents.shape))}{" "}
              {located === null
                ? "has no bytes of its own."
                : `${located.index === element.wanted ? "is" : "repeats the last stored value,"} ${plural(located.end - located.start, "byte")} at offset ${whole(located.start)}.`}
            </p>
          )}
        </>
      )}
    </div>
  );
}

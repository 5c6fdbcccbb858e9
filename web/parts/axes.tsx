// Chooses the part of a tensor that a view shows.
import { useEffect, useState } from "preact/hooks";
import { clamp, type Range, type Selection, sequence, sliceText } from "../display/geometry.js";
import { faultOf } from "../display/words.js";
import { engine } from "../state/engine.js";
import { applySlice, goTo, selection, setAxis } from "../state/selection.js";
import { Alert } from "./small.js";

interface SelectProps {
  label: string;
  shape: number[];
  axis: number | null;
  onChoose: (axis: number) => void;
}

export function AxisSelect({ label, shape, axis, onChoose }: SelectProps) {
  return (
    <label>
      {label}
      <select value={axis ?? ""} onChange={(event) => onChoose(Number(event.currentTarget.value))}>
        {axis === null && <option value="">none</option>}
        {shape.map((size, option) => (
          <option value={option}>
            axis {option} ({size})
          </option>
        ))}
      </select>
    </label>
  );
}

function Slider({ axis, start, end }: Range & { axis: number }) {
  const at = selection.value.cursor[axis];
  // The first digits of a number may lie outside the slice, so they are kept as they were typed.
  const [draft, setDraft] = useState<string | null>(null);
  const moveTo = (index: number): void => {
    if (!Number.isInteger(index)) return;
    goTo(selection.peek().cursor.with(axis, clamp(index, start, end - 1)));
  };
  return (
    <span class="slider">
      <label>
        Axis {axis}
        <input
          type="range"
          {...{ min: start, max: end - 1, value: at }}
          onInput={({ currentTarget }) => moveTo(currentTarget.valueAsNumber)}
        />
      </label>
      <input
        type="number"
        aria-label={`Index on axis ${axis}`}
        {...{ min: start, max: end - 1, value: draft ?? at }}
        onInput={({ currentTarget: { value, valueAsNumber: index } }) => {
          const isInside = index >= start && index < end;
          setDraft(isInside ? null : value);
          if (isInside) moveTo(index);
        }}
        onChange={({ currentTarget }) => {
          setDraft(null);
          moveTo(currentTarget.valueAsNumber);
        }}
      />
    </span>
  );
}

/** A slider for each axis that is not shown and has somewhere to go. */
export function Sliders({ shape, shown }: { shape: number[]; shown: (number | null)[] }) {
  const { ranges } = selection.value;
  return sequence(0, shape.length).map((axis) => {
    const range = ranges[axis] ?? { start: 0, end: shape[axis]! };
    if (shown.includes(axis) || range.end - range.start < 2) return null;
    return <Slider key={axis} axis={axis} {...range} />;
  });
}

export function SliceField({ shape, shown }: { shape: number[]; shown: Selection }) {
  const text = sliceText(shown, shape);
  const [draft, setDraft] = useState<string | null>(null);
  const [error, setError] = useState<string | null>(null);
  const settle = (): void => {
    setDraft(null);
    setError(null);
  };
  useEffect(settle, [text]);
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    if (key === "Escape") settle();
    if (key !== "Enter") return;
    engine
      .readSlice(draft ?? text, shape)
      .then(applySlice)
      .then(settle, (error: unknown) => setError(faultOf(error).message));
  };
  return (
    <>
      <label title="As in NumPy (0, :, 2:10) or TensorFlow (0,1:-:2,8). Enter applies it.">
        Slice
        <input
          class="slice-text"
          value={draft ?? text}
          spellcheck={false}
          enterkeyhint="go"
          aria-invalid={error !== null}
          onInput={(event) => {
            setDraft(event.currentTarget.value);
            setError(null);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <Alert>{error}</Alert>
    </>
  );
}

export function PlaneControls({ shape }: { shape: number[] }) {
  const { rowAxis, columnAxis } = selection.value;
  return (
    <>
      {shape.length > 1 && (
        <>
          <AxisSelect
            label="Rows"
            shape={shape}
            axis={rowAxis}
            onChoose={(axis) => setAxis("rowAxis", axis)}
          />
          <AxisSelect
            label="Columns"
            shape={shape}
            axis={columnAxis}
            onChoose={(axis) => setAxis("columnAxis", axis)}
          />
        </>
      )}
      {shape.length > 0 && <SliceField shape={shape} shown={selection.value} />}
      <Sliders shape={shape} shown={[rowAxis, columnAxis]} />
    </>
  );
}

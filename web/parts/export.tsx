import { useState } from "preact/hooks";
import { lineOf, type Selection, sliceText } from "../display/geometry.js";
import { imageAt } from "../display/layouts.js";
import type { Subject, ViewProps } from "../display/types.js";
import { faultOf, shapeText } from "../display/words.js";
import { engine, runTask } from "../state/engine.js";
import { imageLayout, selection } from "../state/selection.js";
import { view } from "../state/view.js";
import { Dialog } from "./dialog.js";
import { pictureOf, save } from "./save.js";
import { Alert } from "./small.js";

/** `format` is one of the package's `EXPORT_FORMATS`. */
const FORMATS = [
  { format: "pb", title: "TensorProto", extension: "pb" },
  { format: "npy", title: "NumPy", extension: "npy" },
  { format: "json", title: "JSON", extension: "json" },
  { format: "text", title: "Text format", extension: "pbtxt" },
  { format: "csv", title: "CSV", extension: "csv" },
];

const stemOf = (name: string): string => name.replace(/\.(pb|npy|json|pbtxt)$/, "");

/** It tells a tensor from those of the same name in other files, records and steps. */
function fileStemOf({ title, file, label: { place } }: Subject): string {
  if (title === file) return stemOf(title);
  return [stemOf(file), title, place].join(" ");
}

function partOnShow(shape: number[]): Selection {
  if (view.value === "Image") return imageAt(selection.value, shape, imageLayout.value!);
  return view.value === "Line" ? lineOf(selection.value) : selection.value;
}

export function ExportButton({ subject, contents }: ViewProps) {
  const { dtype, shape, count, isSmallFloat } = contents;
  const [isOpen, setOpen] = useState(false);
  const [wantsSlice, setWantsSlice] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const now = partOnShow(shape);
  const partShape = now.ranges.flatMap((range) => (range ? [range.end - range.start] : []));
  const hasSlice = count > 0 && String(partShape) !== String(shape);
  const isSlice = hasSlice && wantsSlice;

  const [hasPicture, setHasPicture] = useState(false);
  const drawings = () => document.querySelectorAll<HTMLCanvasElement>("[role=tabpanel] canvas");

  const openDialog = (): void => {
    setError(null);
    setHasPicture(drawings().length > 0);
    setOpen(true);
  };
  const write = async (format: string, extension = format): Promise<void> => {
    setOpen(false);
    try {
      const blob = await runTask("Exporting", () =>
        format === "png"
          ? pictureOf([...drawings()])
          : engine.export(subject.target, format, isSlice ? now : null),
      );
      if (blob) save(blob, `${fileStemOf(subject)}${isSlice ? " slice" : ""}`, extension);
    } catch (error) {
      setError(faultOf(error).message);
      setOpen(true);
    }
  };
  return (
    <>
      <button class="export" onClick={openDialog}>
        Export
      </button>
      {isOpen && (
        <Dialog title="Export" onClose={() => setOpen(false)}>
          <label>
            <input
              type="radio"
              name="part"
              checked={!isSlice}
              onChange={() => setWantsSlice(false)}
            />
            The whole tensor, <code>{shapeText(shape)}</code>
          </label>
          {hasSlice && (
            <label>
              <input
                type="radio"
                name="part"
                checked={isSlice}
                onChange={() => setWantsSlice(true)}
              />
              The current slice <code>[{sliceText(now, shape)}]</code>, of shape{" "}
              <code>{shapeText(partShape)}</code>
            </label>
          )}
          <div class="formats">
            {FORMATS.map(({ format, title, extension }) => (
              <button onClick={() => void write(format, extension)}>
                {title} <span class="muted">.{extension}</span>
              </button>
            ))}
            {hasPicture && (
              <button title="What the view shows now" onClick={() => void write("png")}>
                Picture <span class="muted">.png</span>
              </button>
            )}
          </div>
          {isSmallFloat && (
            <p class="muted">
              {dtype === "float16" ? "CSV gets" : "NumPy lacks this dtype, so NumPy and CSV get"}{" "}
              the values as float32, which loses nothing.
            </p>
          )}
          {dtype === "string" && (
            <p class="muted">
              In CSV, text that begins with <code>=</code>, <code>+</code>, <code>-</code> or{" "}
              <code>@</code> gets an apostrophe before it, as in <code>'-5</code>, so that no
              spreadsheet runs it. The other formats keep it as it is.
            </p>
          )}
          <Alert>{error}</Alert>
        </Dialog>
      )}
    </>
  );
}

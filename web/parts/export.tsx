import { useState } from "preact/hooks";
import { sliceText } from "../shared/geometry.js";
import type { ExportFormat } from "../shared/types.js";
import { faultOf, shapeText } from "../shared/words.js";
import { engine, runTask } from "../state/engine.js";
import { selection } from "../state/selection.js";
import { Dialog } from "./dialog.js";
import { Alert } from "./small.js";
import type { ViewProps } from "./tensor-page.js";

const FORMATS: [ExportFormat, string][] = [
  ["pb", "TensorProto"],
  ["npy", "NumPy"],
  ["json", "JSON"],
  ["pbtxt", "Text format"],
  ["csv", "CSV"],
];

/** Long enough for the browser to have started saving. */
const KEEP_URL_MS = 60_000;

function save(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

const fileStem = (title: string): string =>
  title
    .replace(/\.(pb|npy|json|pbtxt)$/, "")
    .replace(/[^\p{L}\p{N}-]+/gu, "_")
    .slice(0, 100) || "tensor";

export function ExportButton({ subject, contents: { shape, count } }: ViewProps) {
  const [isOpen, setOpen] = useState(false);
  const [wantsSlice, setWantsSlice] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const now = selection.value;
  const partShape = now.ranges.flatMap((range) => (range ? [range.end - range.start] : []));
  const hasSlice = count > 0 && String(partShape) !== String(shape);
  const isSlice = hasSlice && wantsSlice;

  const write = async (format: ExportFormat): Promise<void> => {
    setOpen(false);
    setError(null);
    try {
      const blob = await runTask("Exporting", () => engine.export(format, isSlice ? now : null));
      if (blob) save(blob, `${fileStem(subject.title)}${isSlice ? "_slice" : ""}.${format}`);
    } catch (error) {
      setError(faultOf(error).message);
      setOpen(true);
    }
  };
  return (
    <>
      <button class="export" onClick={() => setOpen(true)}>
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
            {FORMATS.map(([format, name]) => (
              <button onClick={() => void write(format)}>
                {name} <span class="muted">.{format}</span>
              </button>
            ))}
          </div>
          <Alert>{error}</Alert>
        </Dialog>
      )}
    </>
  );
}

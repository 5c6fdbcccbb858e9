// The ways in: picking, dropping and pasting.
import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import type { PickedFile } from "../display/types.js";
import { faultOf } from "../display/words.js";
import { openFiles } from "../state/address.js";
import { open, report } from "../state/session.js";
import { Dialog } from "./dialog.js";
import { Alert } from "./small.js";

/** The dialog's starting text and error, while it is open. */
const pasting = signal<{ text: string; error?: string } | null>(null);

/** A text box takes long to lay out more than this. */
const MAX_EDITABLE = 200_000;

const named = (file: File): PickedFile => ({
  name: file.webkitRelativePath || file.name,
  blob: file,
});

const openNamed = (files: PickedFile[]): void => openFiles({ kind: "files", files });

export const editPaste = (text: string): void => void (pasting.value = { text });

async function walk(entry: FileSystemEntry): Promise<PickedFile[]> {
  if (entry.isFile) {
    const blob = await new Promise<File>((...settle) =>
      (entry as FileSystemFileEntry).file(...settle),
    );
    return [{ name: entry.fullPath.slice(1), blob }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: PickedFile[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(walk))));
  }
}

/** Text that cannot be read goes to the dialog, where it can be put right. */
function openText(text: string): void {
  open({ kind: "text", text }).then(
    () => (pasting.value = null),
    (error: unknown) =>
      text.length > MAX_EDITABLE && !pasting.value
        ? report(error)
        : (pasting.value = { text, error: faultOf(error).message }),
  );
}

async function openTransfer(transfer: DataTransfer): Promise<void> {
  const files = [...transfer.items]
    .filter(({ kind }) => kind === "file")
    .map(async (item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? walk(entry) : [named(item.getAsFile()!)];
    });
  const text = transfer.getData("text/plain");
  if (files.length > 0) openNamed((await Promise.all(files)).flat());
  else if (text) openText(text);
}

interface PickerProps {
  label: string;
  folder?: boolean;
  onPick?: (files: PickedFile[]) => void;
}

export function Picker({ label, folder = false, onPick = openNamed }: PickerProps) {
  const ref = useRef<HTMLInputElement>(null);
  const onChange = (): void => {
    const files = [...ref.current!.files!].map(named);
    ref.current!.value = "";
    if (files.length > 0) onPick(files);
  };
  return (
    <>
      <button onClick={() => ref.current!.click()}>{label}</button>
      <input
        ref={ref}
        type="file"
        hidden
        multiple
        {...{ webkitdirectory: folder }}
        onChange={onChange}
      />
    </>
  );
}

export function InputButtons() {
  return (
    <div class="input-buttons">
      <Picker label="Open files" />
      <Picker label="Open folder" folder />
      <button onClick={() => editPaste("")}>Paste</button>
    </div>
  );
}

function PasteDialog({ text, error }: { text: string; error?: string }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const submit = (): void => openText(box.current!.value);
  return (
    <Dialog title="Paste a tensor" onClose={() => (pasting.value = null)}>
      <label for="pasted">
        Hex, base64, a Python <code>b'…'</code> literal, a printed array, text format or JSON
      </label>
      <textarea
        id="pasted"
        ref={box}
        rows={9}
        spellcheck={false}
        defaultValue={text}
        placeholder="dtype: DT_FLOAT tensor_shape { dim { size: 6 } } float_val: 1.5"
        onInput={() => error && editPaste(text)}
        onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit()}
      />
      <Alert>{error}</Alert>
      <button class="primary" onClick={submit}>
        Inspect
      </button>
    </Dialog>
  );
}

/** Takes drops and pastes anywhere on the page, but for those into a field. */
export function InputTargets() {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const isForField = ({ target }: Event, transfer: DataTransfer): boolean =>
      !transfer.types.includes("Files") &&
      (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement);
    const take = (event: Event, transfer: DataTransfer | null): void => {
      setDragging(false);
      if (!transfer || isForField(event, transfer)) return;
      event.preventDefault();
      openTransfer(transfer).catch(report);
    };
    addEventListener("drop", (event) => take(event, event.dataTransfer));
    addEventListener("paste", (event) => take(event, event.clipboardData));
    addEventListener("dragleave", (event) => event.relatedTarget ?? setDragging(false));
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    });
  }, []);
  return (
    <>
      {isDragging && <div class="drop-cover">Drop to open</div>}
      {pasting.value && <PasteDialog {...pasting.value} />}
    </>
  );
}

import { useState } from "preact/hooks";
import { faultOf, visible } from "../display/words.js";
import { engine, runTask } from "../state/engine.js";
import { type NumberedFile, opened } from "../state/session.js";
import { Dialog } from "./dialog.js";
import { save } from "./save.js";
import { Alert } from "./small.js";

type Outcome = { warnings: string[]; error?: undefined } | { warnings?: undefined; error: string };

export function TfjsExportButton({ model }: { model: NumberedFile }) {
  const [isOpen, setOpen] = useState(false);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const openWith = (next: Outcome | null): void => {
    setOutcome(next);
    setOpen(true);
  };
  const write = async (dtype: "float32" | "float16"): Promise<void> => {
    setOpen(false);
    try {
      const result = await runTask("Converting", () =>
        engine.tfjsArchive(opened.value, model.index, dtype),
      );
      if (!result) return;
      save(result.archive, `${model.name.replace(/\.(keras|h5)$/i, "")} tfjs`, "zip");
      if (result.warnings.length > 0) openWith({ warnings: result.warnings });
    } catch (error) {
      openWith({ error: faultOf(error).message });
    }
  };
  return (
    <>
      <button onClick={() => openWith(null)}>Save for TensorFlow.js</button>
      {isOpen && (
        <Dialog title="Save for TensorFlow.js" onClose={() => setOpen(false)}>
          <p hidden={outcome?.error !== undefined}>
            {outcome?.warnings && <b>It is saved. </b>}
            Unpack the archive where your page can fetch it, and call{" "}
            <code>tf.loadLayersModel("model.json")</code>.
          </p>
          {!outcome && (
            <div class="formats">
              <button onClick={() => void write("float32")}>
                float32 <span class="muted">exact</span>
              </button>
              <button onClick={() => void write("float16")}>
                float16 <span class="muted">half the size</span>
              </button>
            </div>
          )}
          {outcome?.warnings?.map((message) => (
            <p class="warning">{visible(message)}</p>
          ))}
          <Alert>{outcome?.error}</Alert>
        </Dialog>
      )}
    </>
  );
}

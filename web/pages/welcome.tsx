import { InputButtons } from "../parts/inputs.js";
import { visible } from "../display/words.js";
import { awaited } from "../state/address.js";
import { servedName } from "../state/address-fields.js";
import { SAMPLES } from "../state/samples.js";
import { open, report, servedInput } from "../state/session.js";

export function Welcome() {
  return (
    <main class="welcome">
      <section class="drop-zone">
        <h1>Look inside a tensor</h1>
        <p>
          Drop a model (SavedModel, checkpoint, Keras, TFLite, safetensors, ONNX), a TFRecord data
          set, a log folder, a TensorProto or a NumPy file. Or paste hex, base64, <code>b'…'</code>,
          a printed array, text format or JSON.
        </p>
        {awaited.value && (
          <p class="warning" role="status">
            Open <b>{visible(awaited.value)}</b> again to go back to where you were.
          </p>
        )}
        {servedName !== null && (
          <button class="primary" onClick={() => void servedInput().then(open).catch(report)}>
            Back to {visible(servedName)}
          </button>
        )}
        <InputButtons />
        <p class="muted">Everything stays in this browser. Nothing is uploaded.</p>
      </section>
      <h2>Or try a sample</h2>
      <ul class="samples">
        {SAMPLES.map(([title, remark, input]) => (
          <li>
            <button onClick={() => void open(input).catch(report)}>
              <b>{title}</b> <span class="muted">{remark}</span>
            </button>
          </li>
        ))}
      </ul>
    </main>
  );
}

import { open, report } from "../state/session.js";
import { InputButtons } from "./inputs.js";
import { SAMPLES } from "./samples.js";

export function Welcome() {
  return (
    <main class="welcome">
      <section class="drop-zone">
        <h1>Look inside a tensor</h1>
        <p>
          Drop a TensorProto, TFRecord, event log, graph or <code>.npy</code> file, or a whole
          SavedModel or checkpoint folder. Or paste hex, base64, <code>b'…'</code>, text format or
          JSON.
        </p>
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

// What stands in the way of a conversion, and what it leaves out.
import { someOf } from "../io/faults.js";
import { escapeControls, quote, TensorProtoError } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import type { SourceLayer } from "./source.js";

const ADVICE = [
  'Change these layers, or call model.export("saved") in Keras and make a graph model of that with',
  "the Python package tensorflowjs. A graph model predicts, but cannot be trained:",
  "  tensorflowjs_converter --input_format=tf_saved_model saved web",
];

function add(texts: Map<string, Set<string>>, text: string, name: string): void {
  texts.set(text, (texts.get(text) ?? new Set<string>()).add(name));
}

export class Report {
  /** The lines that name the layers, by the reason for refusing them. */
  readonly #refusals = new Map<string, Set<string>>();
  /** The layers' names, by what they lose. */
  readonly #losses = new Map<string, Set<string>>();
  /** The reasons why the model must not be fitted. */
  readonly againstFitting = new Set<string>();

  refuse({ className, name }: SourceLayer, reason: string): void {
    add(this.#refusals, escapeControls(reason), `${quote(name)} (${escapeControls(className)})`);
  }

  /** The model still converts and predicts. The reason becomes a part of the error that `fit` throws. */
  refuseFit(layer: SourceLayer, reason: string): void {
    this.againstFitting.add(reason);
    this.warn(layer, `the model predicts, but fit will throw an error, because ${reason}`);
  }

  /** For what a user should know about a layer that is converted. */
  warn({ name }: SourceLayer, loss: string): void {
    add(this.#losses, loss, name);
  }

  /** Names all the layers that were refused. */
  check(): void {
    if (this.#refusals.size === 0) return;
    const lines = [...this.#refusals].flatMap(([reason, layers]) => [
      `  ${reason}:`,
      ...[...layers].map((layer) => `    ${layer}`),
    ]);
    const heading = "TensorFlow.js would not compute this model as Keras does";
    throw new TensorProtoError("UNSUPPORTED", [heading, ...lines, ...ADVICE].join("\n"));
  }

  tell(warn: Warn): void {
    for (const [loss, names] of this.#losses)
      warn({ code: "LEFT_OUT", message: `${someOf([...names])}: ${loss}` });
  }
}

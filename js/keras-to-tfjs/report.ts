// What stands in the way of a conversion, and what it leaves out.
import { someOf } from "../io/faults.js";
import { escapeControls, quote, TensorProtoError } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import type { SourceLayer } from "./source.js";

function add(texts: Map<string, Set<string>>, text: string, name: string): void {
  texts.set(text, (texts.get(text) ?? new Set<string>()).add(name));
}

export class Report {
  /** The layers' names, by their class and the reason. */
  readonly #refusals = new Map<string, Set<string>>();
  readonly #losses = new Map<string, Set<string>>();

  refuse({ className, name }: SourceLayer, reason: string): void {
    add(this.#refusals, escapeControls(`(${className}): ${reason}`), name);
  }

  /** For what changes further training, but no prediction. */
  warn({ name }: SourceLayer, loss: string): void {
    add(this.#losses, loss, name);
  }

  /** Names all the layers that were refused. */
  check(): void {
    if (this.#refusals.size === 0) return;
    const all = [...this.#refusals].map(
      ([reason, names]) => `${[...names].map((name) => quote(name)).join(", ")} ${reason}`,
    );
    throw new TensorProtoError(
      "UNSUPPORTED",
      `TensorFlow.js would not compute this model as Keras does. ${all.join(". ")}. Change these layers or leave them out of the model, or export it from Keras and convert that to a graph model`,
    );
  }

  tell(warn: Warn): void {
    for (const [loss, names] of this.#losses)
      warn({ code: "LEFT_OUT", message: `${someOf([...names])}: ${loss}` });
  }
}

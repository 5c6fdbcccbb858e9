// The warnings about one FILE operand. They wait until the command is done, so that they come last
// and so that the command can leave out those that its own output has made needless.
import { type CallWarning, forwardTo, type Warn, type WarningCode } from "../base/warnings.js";
import { complain } from "./terminal.js";

export class HeldWarnings {
  /** The codes, by their messages. */
  readonly #held = new Map<string, WarningCode>();

  readonly warn: Warn = ({ code, message }) => void this.#held.set(message, code);
  readonly onWarning = forwardTo(this.warn);

  get all(): CallWarning[] {
    return [...this.#held].map(([message, code]) => ({ code, message }));
  }

  /** Drops the warnings so far that have this code, or else all of them. */
  drop(only?: WarningCode): void {
    for (const { code, message } of this.all) {
      if (only === undefined || code === only) this.#held.delete(message);
    }
  }

  async print(title: string): Promise<void> {
    for (const { message } of this.all) await complain(`${title}: warning: ${message}`);
  }
}

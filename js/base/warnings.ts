// What a caller would want to know, and that is no error.
import { escapeControls, unexpected } from "./errors.js";
import { checkOptions, type OptionNames } from "./options.js";

export interface WarningOptions {
  /**
   * Is called for a file that was passed over, a part that the output cannot hold, and the like.
   * Without it, each message goes once to `console.warn`.
   */
  onWarning?: (message: string) => void;
}

export type Warn = (message: string) => void;

const toConsole: Warn = (message) => console.warn(`tensorproto: ${escapeControls(message)}`);

/** Checks the names of a call's options, and gives the function through which that call warns. */
export function warnerOf(options: unknown, known: OptionNames<WarningOptions>): Warn {
  const { onWarning = toConsole } = checkOptions(options, known);
  if (typeof onWarning !== "function") unexpected("onWarning as a function", onWarning);
  const told = new Set<string>();
  return (message) => {
    if (told.has(message)) return;
    told.add(message);
    (onWarning as Warn)(message);
  };
}

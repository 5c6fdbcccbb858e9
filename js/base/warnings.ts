// What a caller would want to know, and that is no error. Each call has one channel for it, a `Warn`,
// which it hands down to the code that it runs.
import { escapeControls, unexpected } from "./errors.js";
import { checkOptions, type OptionNames } from "./options.js";

/**
 * What a warning is about. The code is stable; the wording of the message is not.
 *
 * - `SKIPPED_FILE`: a file in a folder was not read, as `summary().skipped` also says.
 * - `IGNORED_FILE`: a file in a folder is hidden, is a pipe or a device, or cannot be opened.
 * - `MISSING_FILE`: a shard or another file that belongs to the source is not there.
 * - `AMBIGUOUS_SOURCE`: the source can be taken in several ways, and the message names the one taken.
 * - `DAMAGED`: there is more damage than the error that is thrown names.
 * - `LEFT_OUT`: a part of the input is not in the result.
 * - `CHANGED_VALUE`: a value was rounded, escaped or given another dtype.
 * - `REPLACED`: points of a log, or a whole log, were replaced by later ones.
 * - `UNCLOSED_WRITER`: the process ended before a record writer was closed.
 */
export type WarningCode =
  | "SKIPPED_FILE"
  | "IGNORED_FILE"
  | "MISSING_FILE"
  | "AMBIGUOUS_SOURCE"
  | "DAMAGED"
  | "LEFT_OUT"
  | "CHANGED_VALUE"
  | "REPLACED"
  | "UNCLOSED_WRITER";

/** The option that every function with something to warn of takes. */
export interface WarningOptions {
  /**
   * Is called for a file that was passed over, a part that the output cannot hold, and the like.
   * Without it, each message goes once to `console.warn`.
   */
  onWarning?: (message: string, code: WarningCode) => void;
}

export type OnWarning = NonNullable<WarningOptions["onWarning"]>;

/** A warning about a call as a whole. A `Warning` is about one tensor, and stays on that tensor. */
export interface CallWarning {
  code: WarningCode;
  message: string;
}

export type Warn = (warning: CallWarning) => void;

const toConsole: OnWarning = (message) => console.warn(`tensorproto: ${escapeControls(message)}`);

/** A channel that ends in a user's handler, which gets each message once. */
export function warnTo(onWarning: OnWarning): Warn {
  const seen = new Set<string>();
  return ({ code, message }) => {
    if (seen.has(message)) return;
    seen.add(message);
    onWarning(message, code);
  };
}

/** Checks the names of a call's options, and gives the channel through which that call warns. */
export function warnerOf(options: unknown, known: OptionNames<WarningOptions>): Warn {
  const { onWarning = toConsole } = checkOptions(options, known);
  if (typeof onWarning !== "function") unexpected("onWarning as a function", onWarning);
  return warnTo(onWarning as OnWarning);
}

/** The `onWarning` that lets a public function warn through the channel of the call that uses it. */
export const forwardTo =
  (warn: Warn): OnWarning =>
  (message, code) =>
    warn({ code, message });

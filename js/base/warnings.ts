// What a caller would want to know, and that is no error.
import { distance } from "fastest-levenshtein";
import { checkOptions } from "./check.js";
import { escapeControls, quote, unexpected } from "./errors.js";

export interface WarningOptions {
  /**
   * Is told of a file that was passed over, a part that the output cannot hold, an option that does
   * not exist, and the like. Without it, each message goes once to `console.warn`.
   */
  onWarning?: (message: string) => void;
}

export type Warn = (message: string) => void;

/** The names of a function's options. The compiler sees to it that none is missing. */
export type OptionNames<Options> = Readonly<Record<keyof Options, true>>;

const toConsole: Warn = (message) => console.warn(`tensorproto: ${escapeControls(message)}`);

/** The one of `known` that `name` is most likely a slip for. */
export function nearestName(name: string, known: readonly string[]): string {
  const away = (other: string): number => distance(name.toLowerCase(), other.toLowerCase());
  return known.toSorted((a, b) => away(a) - away(b))[0] ?? "";
}

/** Warns of each key of `given` that is not one of `known`, and names the nearest that is. */
export function warnOfUnknown(given: object, known: object, warn: Warn, what = "option"): void {
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || Object.hasOwn(known, name)) continue;
    const nearest = nearestName(name, Object.keys(known));
    warn(`there is no ${what} ${quote(name)}, so it was ignored; the nearest is ${quote(nearest)}`);
  }
}

/** Gives the function through which one call warns, once for each message. It checks the names. */
export function warnerOf(options: unknown, known: OptionNames<WarningOptions>): Warn {
  const given = checkOptions(options);
  const { onWarning = toConsole } = given;
  if (typeof onWarning !== "function") unexpected("onWarning as a function", onWarning);
  const told = new Set<string>();
  const warn: Warn = (message) => {
    if (told.has(message)) return;
    told.add(message);
    (onWarning as Warn)(message);
  };
  warnOfUnknown(given, known, warn);
  return warn;
}

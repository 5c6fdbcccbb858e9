// The one rule for options: a function refuses an option that it does not have.
import { distance } from "fastest-levenshtein";
import { quote, TensorProtoError, unexpected } from "./errors.js";

/** The names of a function's options. The compiler sees to it that none is missing. */
export type OptionNames<Options> = Readonly<Record<keyof Options, true>>;

/** Options whose names are checked, and whose values are not yet. */
export type GivenOptions<Known> = { readonly [Name in keyof Known]?: unknown };

type Names = Readonly<Record<string, true | undefined>>;

const NONE = {};

/** The one of `known` that `name` is most likely a slip for. */
export function nearestName(name: string, known: readonly string[]): string {
  const away = (other: string): number => distance(name.toLowerCase(), other.toLowerCase());
  return known.toSorted((a, b) => away(a) - away(b))[0] ?? "";
}

/** Refuses a key of `given` that is not `true` in `known`. `noun` is what the message calls a key. */
export function refuseUnknown(given: object, known: Names, noun = "option"): void {
  for (const name in given) {
    if (known[name] === true || given[name as keyof object] === undefined) continue;
    const nearest = nearestName(name, Object.keys(known));
    const advice = nearest ? `; the nearest is ${quote(nearest)}` : "";
    throw new TensorProtoError("INVALID_ARGUMENT", `there is no ${noun} ${quote(name)}${advice}`);
  }
}

/** A number counts as no options, since that is what `list.map(decode)` passes. */
export function checkOptions<Known extends Names>(
  options: unknown,
  known: Known,
): GivenOptions<Known> {
  if (options === undefined || typeof options === "number") return NONE;
  if (typeof options !== "object" || options === null || Symbol.iterator in options)
    unexpected("options as an object", options);
  refuseUnknown(options, known);
  return options;
}

import { quote, TensorProtoError } from "../errors.js";

/** Says where a failure happened. `base` moves its offset; `null` drops it. */
export function within(place: string, error: unknown, base: number | null = 0): unknown {
  if (!(error instanceof TensorProtoError)) return error;
  const message = error.message.replace(/ \(at byte \d+\)$/, "");
  const offset = error.offset === undefined || base === null ? undefined : error.offset + base;
  return new TensorProtoError(error.code, place === "" ? message : `${place}: ${message}`, {
    offset,
    cause: error.cause,
  });
}

/** Up to five names, quoted. */
export function someOf(names: readonly string[]): string {
  const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
  return names.slice(0, 5).map(quote).join(", ") + more;
}

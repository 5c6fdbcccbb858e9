import type { ErrorCode } from "../generated/tables.js";

const atByte = (offset?: number): string => (offset === undefined ? "" : ` (at byte ${offset})`);

/** Every failure of this package. `code` is stable; the wording of `message` is not. */
export class TensorProtoError extends Error {
  /** It is stated, as a minifier would change it. */
  static override name = "TensorProtoError";
  override name = "TensorProtoError";
  readonly code: ErrorCode;
  /** The offset of the byte at fault, where that is known. */
  declare readonly offset?: number;
  /** @internal The file that the message names already, so that nobody need add it. */
  declare readonly file?: string;
  /** @internal The places with which the message starts, the outermost first. */
  declare readonly places?: readonly string[];
  /** @internal It is the target of a copy that failed, and not the source. */
  declare readonly isOfTarget?: true;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    const { offset, cause, file, places, isOfTarget } = details;
    super(message + atByte(offset), cause === undefined ? undefined : { cause });
    this.code = code;
    if (offset !== undefined) this.offset = offset;
    if (file !== undefined) this.file = file;
    if (places !== undefined) this.places = places;
    if (isOfTarget) this.isOfTarget = true;
  }
}

type ErrorDetails = Omit<TensorProtoError, "code" | "name" | "message" | "stack">;

/** Says where a failure happened. `base` moves its offset; `null` drops it. */
export function within(place: string, error: unknown, base: number | null = 0): unknown {
  if (!(error instanceof TensorProtoError)) return error;
  const { code, cause, file, places } = error;
  const message = error.message.slice(0, error.message.length - atByte(error.offset).length);
  const offset = error.offset === undefined || base === null ? undefined : error.offset + base;
  if (place === "") return new TensorProtoError(code, message, { offset, cause, file, places });
  const details = { offset, cause, file, places: [place, ...(places ?? [])] };
  return new TensorProtoError(code, `${place}: ${message}`, details);
}

/** The message without those of its first places that are among `known`. */
export function withoutPlaces(error: TensorProtoError, known: readonly string[]): string {
  let { message } = error;
  for (const place of error.places ?? []) {
    if (!known.includes(place)) break;
    message = message.slice(`${place}: `.length);
  }
  return message;
}

/** A short description of any value, for the "found" half of a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return `the string ${quote(value.slice(0, 40))}`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return tagOf(value);
  return String(value);
}

/** Control characters, and those that reorder or break a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/**
 * Spells out, as `\uXXXX`, every character that a terminal or a page would act on rather than show.
 * Those in `keep`, such as `"\n\t"`, stay. The escapes mean the same inside a string of JSON.
 */
export function escapeControls(text: string, { keep = "" } = {}): string {
  return text.replace(UNSAFE, (control) =>
    keep.includes(control) ? control : `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Text in quotes, with nothing left in it that a terminal would act on. */
export function quote(text: string): string {
  return escapeControls(JSON.stringify(text));
}

/** The name of a built-in class. Unlike `instanceof`, it holds across realms. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Throws "expected ..., found ...", and then any `advice`. */
export function unexpected(
  expected: string,
  found: unknown,
  code: ErrorCode = "INVALID_ARGUMENT",
  advice = "",
): never {
  const message = `expected ${expected}, found ${describe(found)}`;
  throw new TensorProtoError(code, advice === "" ? message : `${message}; ${advice}`);
}

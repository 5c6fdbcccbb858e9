import type { ErrorCode } from "./generated/tables.js";

/** Every failure of this package. `code` is stable; the wording of `message` is not. */
export class TensorProtoError extends Error {
  override name = "TensorProtoError";
  readonly code: ErrorCode;
  /** The offset of the byte at fault, where that is known. */
  declare readonly offset?: number;

  constructor(
    code: ErrorCode,
    message: string,
    details: { offset?: number; cause?: unknown } = {},
  ) {
    const { offset, cause } = details;
    super(
      offset === undefined ? message : `${message} (at byte ${offset})`,
      cause === undefined ? undefined : { cause },
    );
    this.code = code;
    if (offset !== undefined) this.offset = offset;
  }
}

/** A short description of any value, for the "found" half of a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return `the string ${quote(value.slice(0, 40))}`;
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null) return tagOf(value);
  return String(value);
}

/** Text in quotes, with nothing left in it that a terminal would act on. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The name of a built-in class. Unlike `instanceof`, it holds across realms. */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Throws "expected ..., found ...". */
export function unexpected(
  expected: string,
  found: unknown,
  code: ErrorCode = "INVALID_ARGUMENT",
): never {
  throw new TensorProtoError(code, `expected ${expected}, found ${describe(found)}`);
}

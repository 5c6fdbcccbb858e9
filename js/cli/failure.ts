import { getSystemErrorMap } from "node:util";
import { TensorProtoError } from "../entry/index.js";
import { namesFile } from "../io/faults.js";

/** A mistake of the user's or a fault in a file: it is printed without a stack trace. */
export class Failure extends Error {
  /** `details` are further lines, which are printed under the message. */
  constructor(
    message: string,
    readonly details: readonly string[] = [],
  ) {
    super(message);
  }
}

/** A mistake in the arguments. */
export class UsageError extends Failure {}

/** Stops the writing after a tensor's fault has been reported. */
export class Reported extends Error {}

/** Puts what a failure is about before its message. A bug of ours is left as it is. */
export function about(subject: string, error: unknown): unknown {
  if (error instanceof TensorProtoError) {
    return new Failure(namesFile(error, subject) ? error.message : `${subject}: ${error.message}`);
  }
  const [, reason] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return reason === undefined ? error : new Failure(`${subject}: ${reason}`);
}

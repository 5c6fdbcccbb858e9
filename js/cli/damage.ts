import { isAbsolute, relative } from "node:path";
import type { OnWarning } from "../base/warnings.js";
import { quote, TensorProtoError, withoutPlaces } from "../base/errors.js";
import { about, Failure } from "./failure.js";
import { titleOf } from "./input.js";
import { complain } from "./terminal.js";

/** Names the file at fault once: by its path from here, or else as the operands. */
export function aboutFiles(operands: string[], error: unknown): unknown {
  const { file, places } = error instanceof TensorProtoError ? error : {};
  if (file === undefined || places?.[0] !== quote(file)) return about(titleOf(operands), error);
  const reason = withoutPlaces(error as TensorProtoError, [quote(file)]);
  const near = isAbsolute(file) ? relative(".", file) : file;
  return new Failure(`${near.startsWith("..") ? file : near}: ${reason}`);
}

/**
 * Runs a command that reads on past damaged records. Each is reported, and makes the exit status
 * that this gives 1.
 */
export async function readingPastDamage(
  operands: string[],
  read: (onDamage: (error: TensorProtoError) => void, onWarning: OnWarning) => Promise<void>,
): Promise<number> {
  let reported = Promise.resolve();
  let status = 0;
  const report = (message: string): void => {
    reported = reported.then(() => complain(message));
  };
  const onWarning: OnWarning = (warning) => report(`${titleOf(operands)}: warning: ${warning}`);
  const onDamage = (error: TensorProtoError): void => {
    report((aboutFiles(operands, error) as Error).message);
    // A closed pipe ends the command with this status.
    process.exitCode = status = 1;
  };
  try {
    await read(onDamage, onWarning);
  } catch (error) {
    throw aboutFiles(operands, error);
  } finally {
    await reported;
  }
  return status;
}

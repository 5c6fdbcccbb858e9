import { quote, TensorProtoError, within } from "../runtime/errors.js";

const PLACED = new WeakMap<object, { file: string; fault: TensorProtoError }>();

/** Says in which of a source's files a failure happened, if that has a name. */
export function inFile(file: string, fault: unknown): unknown {
  if (file === "" || !(fault instanceof TensorProtoError)) return fault;
  const error = within(quote(file), fault) as TensorProtoError;
  PLACED.set(error, { file, fault });
  return error;
}

/** What `inFile` made an error of. */
export const placeInFile = (error: unknown) => PLACED.get(error as object);

/** Up to five names, quoted. */
export function someOf(names: readonly string[]): string {
  const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
  return names.slice(0, 5).map(quote).join(", ") + more;
}

/** An address without its user, password, query and fragment, any of which may be a secret. */
export function shownUrl(address: string): string {
  return address.replace(/^([a-z][a-z\d+.-]*:\/\/)[^/]*@/is, "$1").replace(/[?#].*/s, "");
}

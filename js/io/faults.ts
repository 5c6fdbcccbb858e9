import { quote, TensorProtoError, within } from "../base/errors.js";

/** Notes on a new error that its message has the name of this file, so that nobody need add it. */
export const naming = (file: string, error: TensorProtoError): TensorProtoError =>
  Object.assign(error, { file });

export const namesFile = (error: TensorProtoError, file: string): boolean =>
  error.file === file || (error.places ?? []).includes(quote(file));

/** Says in which of a source's files a failure happened, if that has a name. */
export function inFile(file: string, fault: unknown): unknown {
  if (file === "" || !(fault instanceof TensorProtoError)) return fault;
  return naming(file, within(quote(file), fault) as TensorProtoError);
}

/** Up to five names, quoted. */
export function someOf(names: readonly string[]): string {
  const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
  return names.slice(0, 5).map(quote).join(", ") + more;
}

/** An address without its user, password, query and fragment, any of which may be a secret. */
export function shownUrl(address: string): string {
  return address.replace(/^([a-z][a-z\d+.-]*:\/\/)[^/]*@/is, "$1").replace(/[?#].*/s, "");
}

import { originOf, quote, TensorProtoError, within } from "../base/errors.js";

const FILES = new WeakMap<object, string>();

/** Notes that an error's message has the name of this file, so that nobody need add it. */
export function naming(file: string, error: TensorProtoError): TensorProtoError {
  FILES.set(error, file);
  return error;
}

export function namesFile(error: TensorProtoError, file: string): boolean {
  const origin = originOf(error);
  if (FILES.get(error) === file || origin?.place === quote(file)) return true;
  return origin !== undefined && namesFile(origin.fault, file);
}

/** Says in which of a source's files a failure happened, if that has a name. */
export function inFile(file: string, fault: unknown): unknown {
  if (file === "" || !(fault instanceof TensorProtoError)) return fault;
  return naming(file, within(quote(file), fault) as TensorProtoError);
}

/** What `inFile` made an error of. */
export function placeInFile(error: unknown): { file: string; fault: TensorProtoError } | undefined {
  const [file, origin] = [FILES.get(error as object), originOf(error)];
  return file === undefined ? undefined : origin && { file, fault: origin.fault };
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

import { quote } from "../runtime/errors.js";

/** Up to five names, quoted. */
export function someOf(names: readonly string[]): string {
  const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
  return names.slice(0, 5).map(quote).join(", ") + more;
}

/** An address without its user, password, query and fragment, any of which may be a secret. */
export function shownUrl(address: string): string {
  return address.replace(/^([a-z][a-z\d+.-]*:\/\/)[^/]*@/is, "$1").replace(/[?#].*/s, "");
}

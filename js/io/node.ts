// Node's own modules. They are asked for at run time, so that a bundler sees no import of them.
import { TensorProtoError, unexpected } from "../base/errors.js";
import { shownUrl } from "./faults.js";

/** Undefined where there is no file system. */
export function findNode(): NodeJS.Process | undefined {
  const { process } = globalThis as { process?: Partial<NodeJS.Process> };
  return process?.getBuiltinModule ? (process as NodeJS.Process) : undefined;
}

export function requireNode(): NodeJS.Process {
  const node = findNode();
  if (node) return node;
  throw new TensorProtoError(
    "UNSUPPORTED",
    "a path needs a file system; in a browser pass a File, a Blob, a URL, a stream or bytes",
  );
}

/** With `/` between the parts. It is absolute, since the working directory may change later. */
export function absolutePath(source: string | URL): string {
  const node = requireNode();
  const text = String(source);
  if (text === "" || /^(?!file:)[a-z][a-z\d]+:\/\//i.test(text)) {
    unexpected("a local path (an http or https address is read from a URL object)", shownUrl(text));
  }
  const paths = node.getBuiltinModule("node:path");
  const isUrl = text.startsWith("file://");
  const given = isUrl ? node.getBuiltinModule("node:url").fileURLToPath(text) : text;
  return paths.resolve(given).replaceAll(paths.sep, "/");
}

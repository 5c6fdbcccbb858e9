// The files of a source one by one, for the readers that go through each from front to back.
import { quote, TensorProtoError } from "../runtime/errors.js";
import type { Data } from "./data.js";
import { HttpTree } from "./http.js";
import type { Session } from "./session.js";
import { type Place, resolveSource } from "./sources.js";
import type { Stream } from "./stream.js";
import { asFolder, walk } from "./tree.js";

export interface Input {
  /** For messages: a path, a URL without its query, or a file's name. It may be empty. */
  name: string;
  /** Relative to the folder that was given, or to the one that holds all that was given. */
  path: string;
  /** It lay in a folder and was not named, so it may be a README or the like. */
  isFound: boolean;
  /** It can be read only once, and `open` has to keep all of it first. */
  isOneWay: boolean;
  /** For ranges. A file on a disk is looked at anew each time, so its size is today's. */
  open(): Promise<Data>;
  /** From front to back. The caller closes it. */
  stream(): Promise<Stream>;
}

/** A list keeps its order; a folder or a glob gives natural order. Nothing is read. */
export async function listInputs(session: Session, source: unknown): Promise<Input[]> {
  const { places, base } = await resolveSource(session, source);
  const inputOf = ({ tree, path }: Place, isFound: boolean, isOneWay = false): Input => ({
    name: tree instanceof HttpTree ? tree.url.origin + path : path,
    path: path.slice(base.length),
    isFound,
    isOneWay,
    open: () => tree.open(path),
    stream: () => tree.stream(path),
  });
  const inputs: Input[][] = [];
  for (const place of places) {
    const { tree, path } = place;
    // Whether a server has the file shows when it is read.
    const kind = tree instanceof HttpTree ? "file" : await tree.kindOf(path);
    if (kind === undefined) {
      throw new TensorProtoError("NOT_FOUND", `no file or folder is or fits ${quote(path)}`);
    }
    if (kind === "folder") {
      const found = await walk(tree, asFolder(path));
      inputs.push(found.map((each) => inputOf({ tree, path: each }, true)));
    } else {
      inputs.push([inputOf(place, false, kind === "pipe")]);
    }
  }
  return inputs.flat();
}

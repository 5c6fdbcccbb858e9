// The files of a source one by one, for the readers that go through each from front to back.
import type { Data } from "./data.js";
import { inFile } from "./faults.js";
import { HttpTree } from "./http.js";
import { Inventory, type Item } from "./inventory.js";
import type { Session } from "./session.js";
import type { Stream } from "./stream.js";

export interface SourceFile {
  /** For messages: a path, a URL without its query, or a file's name. It may be empty. */
  name: string;
  /** Relative to the folder that was given, or to the one that holds all that was given. */
  path: string;
  /** It can be read only once, and `open` has to keep all of it first. */
  isOneWay: boolean;
  /** For ranges. A file on a disk is looked at anew each time, so its size is today's. */
  open(): Promise<Data>;
  /** From front to back. The caller closes it. */
  stream(): Promise<Stream>;
}

/** It throws for a file that cannot be opened. */
export function inputOf({ tree, path, file, isNamed, isPipe = false, fault }: Item): SourceFile {
  if (fault) throw isNamed ? fault : inFile(path, fault);
  return {
    name: tree instanceof HttpTree ? tree.url.origin + path : path,
    path: file,
    isOneWay: isPipe,
    open: () => tree.open(path),
    stream: () => tree.stream(path),
  };
}

/** A list keeps its order; a folder or a glob gives natural order. Nothing is read. */
export async function listInputs(session: Session, source: unknown): Promise<SourceFile[]> {
  const inventory = await Inventory.at(session, source);
  const files = inventory.files();
  inventory.warnOfGaps(files);
  return files.map(inputOf);
}

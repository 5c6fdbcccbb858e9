// What a file format is to the rest of the package. formats/index.ts lists them.
import type { EncodeOptions } from "../../core/options.js";
import type { Tensor } from "../../base/types.js";
import type { Warn } from "../../base/warnings.js";
import type { Data } from "../../io/data.js";
import type { Tree } from "../../io/tree.js";
import type { Findings } from "./findings.js";
import type { Probe } from "./probe.js";
import type { Entry, FileFacts, Unlisted } from "./types.js";
import type { Writer } from "./writer.js";

/** How sure a format is of a file. The surest opens it, and of two the earlier in the registry. */
export const SURE = {
  not: 0,
  /** Only the name suggests it. A damaged file gets a better message from its own reader. */
  byName: 1,
  /** It parses so far, as much else would. */
  possibly: 2,
  /** Its structure fits, as little else would. */
  probably: 3,
  /** It ends with a magic number. */
  byTail: 4,
  /** It starts with a magic number or a checksum. */
  byHead: 5,
} as const;

export interface Context {
  /** Where the file lies, for the files that belong to it. */
  tree: Tree;
  path: string;
  probe: Probe;
  /** One of the format's names, if the user has stated it. */
  format: string | undefined;
  /** In a folder of several files, this channel puts the file's name before each message. */
  warn: Warn;
}

/** What the reader of each format gives. */
export interface Contents extends Partial<Omit<FileFacts, "warnings">> {
  /** One of the format's names. */
  format: string;
  /** The file may have too many entries to keep. */
  isStreamed?: boolean;
  /** Lists the entries from the start, in batches. */
  list(findings: Findings): AsyncIterable<Entry[]> | Iterable<Entry[]>;
}

/** The other files of a model or checkpoint, by their paths. They need not all exist. */
export interface Companions {
  /** What users call the whole, such as a folder or a prefix. By default, the first file's path. */
  name?: string;
  /** The files that are read with the first. */
  parts: string[];
  /** The files that belong to it and hold none of its tensors. */
  extras?: string[];
}

/** The file to read first for a path that a user gave. */
export interface Located {
  path: string;
  /** What belongs to the model only because its whole folder was given. */
  unlisted?: Unlisted[];
}

/** A way to write one tensor as a file. */
export interface TensorExport {
  name: string;
  /** The usual one comes first. */
  extensions: readonly string[];
  isText: boolean;
  /** Whether it writes a TensorProto, and so takes `storage`. */
  isProto: boolean;
  encode(
    tensor: Tensor,
    options: EncodeOptions,
  ): Promise<string | Uint8Array> | string | Uint8Array;
}

export interface Format<Names extends readonly string[] = readonly string[]> {
  /** The values of `file.format` that it gives, and of the `format` option that lead to it. */
  names: Names;
  /**
   * All that such a file can hold besides tensors, each kind by its `what` in `summary().unlisted`.
   * The listing reports those that it comes across, so that nothing is dropped in silence.
   */
  besides: readonly string[];
  /** One of SURE. It must not throw. */
  sniff?(probe: Probe): number;
  open?(data: Data, context: Context): Promise<Contents>;
  /** Takes a compressed file as it is stored. Without this, the file is inflated for `open`. */
  openCompressed?(data: Data, context: Context): Promise<Contents>;
  /** Undefined unless `path` is the file of a model or checkpoint that is read first. */
  companions?(tree: Tree, path: string): Promise<Companions | undefined>;
  /** Undefined unless `path`, which need not exist, stands for one: as its folder, prefix or part. */
  locate?(tree: Tree, path: string, warn: Warn): Promise<Located | undefined>;
  /** Warns if a folder in which no format located one thing may not hold what was meant. */
  warnAbout?(tree: Tree, folder: string, warn: Warn): Promise<void>;
  exports?: readonly TensorExport[];
  /** Writes many tensors by name. */
  writer?: Writer;
}

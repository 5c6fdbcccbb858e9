// What a source holds. Each file is read, a known companion, of another kind, or bad. Every reader
// takes its files from here and brings back those that it cannot read, so none is dropped in silence.
import { quote, TensorProtoError } from "../base/errors.js";
import type { CallWarning } from "../base/warnings.js";
import { naming, someOf } from "./faults.js";
import { HttpTree } from "./http.js";
import { isCompanion, isLogFile, likenessOf, missingShards } from "./names.js";
import type { Session } from "./session.js";
import { type Place, type Places, resolveSource } from "./sources.js";
import { asFolder, type Sighting, survey } from "./tree.js";

export interface Item extends Place, Partial<Sighting> {
  path: string;
  /** Its path from the folder that was given, or from the one that holds all that was given. */
  file: string;
  /** The user named it, by its path or a glob. Otherwise it was found in a folder. */
  isNamed: boolean;
}

/** A file that a reader cannot take as one of its own kind. */
export interface Stray<File extends Item = Item> {
  item: File;
  error: TensorProtoError;
}

export interface Skipped {
  file: string;
  reason: string;
}

const NO_FILE = "it is a pipe, a socket or a device";

export function passedOver(
  code: "SKIPPED_FILE" | "IGNORED_FILE",
  skipped: readonly Skipped[],
): CallWarning {
  const [first, second] = skipped;
  const reason = first && !second ? ` (${first.reason})` : "";
  return { code, message: `not read: ${someOf(skipped.map(({ file }) => file))}${reason}` };
}

async function itemsAt({ tree, path }: Place, base: string): Promise<Item[]> {
  // Whether a server has a file shows when it is read.
  const kind = tree instanceof HttpTree ? "file" : await tree.kindOf(path);
  if (kind === "folder") {
    const found = await survey(tree, asFolder(path));
    return found.map((each) => ({
      ...each,
      tree,
      file: each.path.slice(base.length),
      isNamed: false,
    }));
  }
  const item = { tree, path, file: path.slice(base.length), isNamed: true };
  if (kind !== undefined) return [{ ...item, isPipe: kind === "pipe" }];
  const fault = naming(
    path,
    new TensorProtoError("NOT_FOUND", `no file or folder is or fits ${quote(path)}`),
  );
  return [{ ...item, fault }];
}

export class Inventory {
  private constructor(
    readonly session: Session,
    readonly source: Places,
    /** A list keeps its order. A folder gives natural order, and all that is in it. */
    readonly items: readonly Item[],
  ) {}

  /** Nothing is read. */
  static async of(session: Session, source: Places): Promise<Inventory> {
    const items: Item[][] = [];
    for (const place of source.places) items.push(await itemsAt(place, source.base));
    return new Inventory(session, source, items.flat());
  }

  static async at(session: Session, source: unknown): Promise<Inventory> {
    return Inventory.of(session, await resolveSource(session, source));
  }

  /** The files to read, each once. Those that are hidden are not among them, unless `isWanted`. */
  files(isWanted: (path: string) => boolean = () => false): Item[] {
    const once = this.items.filter(({ isRepeat }) => !isRepeat);
    const isLeft = ({ path, isHidden, isPipe, isNamed }: Item): boolean =>
      !isNamed && (!!isPipe || (!!isHidden && !isWanted(path)));
    const reasonOf = ({ isPipe }: Item): string => (isPipe ? NO_FILE : "it is hidden");
    const left = once.filter(isLeft).map((item) => ({ file: item.file, reason: reasonOf(item) }));
    if (left.length > 0) this.session.warn(passedOver("IGNORED_FILE", left));
    return once.filter((item) => !isLeft(item));
  }

  /** The event files, under each path that leads to them, as TensorBoard finds them. */
  logs(): Item[] {
    const lost = this.items.filter((item) => item.fault && !item.isNamed && !isLogFile(item.path));
    const skipped = lost.map(({ file, fault }) => ({ file, reason: String(fault?.message) }));
    if (skipped.length > 0) this.session.warn(passedOver("IGNORED_FILE", skipped));
    return this.items.filter(
      ({ isNamed, isPipe, path }) => isNamed || (!isPipe && isLogFile(path)),
    );
  }

  /** Warns of the shards that the names of these files promise, and that are nowhere. */
  warnOfGaps(files: readonly Place[]): void {
    // Someone who names one shard wants only that.
    if (this.source.isOneName && this.items[0]?.isNamed) return;
    for (const warning of missingShards(files)) this.session.warn(warning);
  }

  /**
   * Sorts the files that a reader could not take. One is bad if the user named it, if `isClaimed`
   * by its name, or if it is named like one of those that were `read`.
   */
  sortOut<File extends Item>(
    strays: readonly Stray<File>[],
    read: readonly Place[],
    isClaimed: (item: Item) => boolean,
  ): { bad: Stray<File>[]; skipped: Skipped[] } {
    const likenesses = new Set(read.flatMap(({ path }) => likenessOf(path)));
    const paths = new Set(read.map(({ path }) => path));
    const isBad = ({ item }: Stray): boolean => {
      const { path, isNamed } = item;
      if (isCompanion(path)) return isNamed && read.length === 0;
      // A checksum or an index of a file has that file's name with one more ending.
      const isNote = paths.has(path.replace(/\.\w+$/, ""));
      const isAlike = likenessOf(path).some((likeness) => likenesses.has(likeness));
      return isNamed || (!isNote && (isAlike || isClaimed(item)));
    };
    const skipped = strays
      .filter((stray) => !isBad(stray) && !isCompanion(stray.item.path))
      .map(({ item, error }) => ({ file: item.file, reason: error.message }));
    if (skipped.length > 0) this.session.warn(passedOver("SKIPPED_FILE", skipped));
    return { bad: strays.filter(isBad), skipped };
  }
}

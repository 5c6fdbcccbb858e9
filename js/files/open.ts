import { Inventory, passedOver } from "../io/inventory.js";
import { isCompanion } from "../io/names.js";
import { Session, SOURCE_OPTIONS } from "../io/session.js";
import { type FileSource, type Places, resolveSource } from "../io/sources.js";
import { refuseSnapshot } from "../records/find.js";
import { warnOfSplits } from "../records/splits.js";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import { warnerOf } from "../base/warnings.js";
import type { OptionNames } from "../base/options.js";
import type { Screen } from "./listing/findings.js";
import type { Contents } from "./listing/format.js";
import { openFile, withFolderParts } from "./detect.js";
import { OpenFile } from "./file.js";
import { openFolder } from "./folder.js";
import { FORMATS } from "./formats/index.js";
import { type Group, groupsIn, locate, warnAboutFolder } from "./groups.js";
import type { OpenOptions, TensorFile } from "./types.js";

const OPEN_OPTIONS: OptionNames<OpenOptions> = {
  ...SOURCE_OPTIONS,
  format: true,
  onProgress: true,
};

export const NOT_OPENED = "only the folder's model, or its latest checkpoint, was opened";

/** Of a training folder, `latest` opens only the last checkpoint, and `whole` all that is in it. */
type Reach = "latest" | "whole";

/** Names the other files of the folder in which one model was opened. */
function leaving(session: Session, others: Group[], contents: Contents): Contents {
  const skipped = others.map(({ file }) => ({ file, reason: NOT_OPENED }));
  if (skipped.length === 0) return contents;
  session.warn(passedOver("SKIPPED_FILE", skipped));
  return {
    ...contents,
    list(findings) {
      findings.skipped.push(...skipped);
      return contents.list(findings);
    },
  };
}

function openMany(inventory: Inventory, groups: Group[], reach: Reach, format?: string) {
  const [first, second] = groups;
  if (!first) {
    const message = `expected a model, a checkpoint or a file in ${quote(inventory.source.base)}, found none`;
    throw new TensorProtoError("NOT_FOUND", message);
  }
  const isFolder = format === "folder";
  // Someone who asks for every file does not take them for one data set.
  if (!isFolder && reach !== "whole") {
    refuseSnapshot(inventory);
    warnOfSplits(inventory.session, groups, "a glob of its files gives one alone");
  }
  if (!second && !isFolder && !first.fault)
    return openFile({ tree: first.tree, path: first.path, format, warn: inventory.session.warn });
  return openFolder(inventory, groups, isFolder ? undefined : format);
}

async function openPlaces(session: Session, source: Places, reach: Reach, format?: string) {
  const [first] = source.places;
  const only = source.places.length === 1 && format !== "folder" ? first : undefined;
  const { warn } = session;
  const located = only && (await locate(only, warn));
  if (only && located && source.isOneName && (await only.tree.kindOf(only.path)) !== "folder") {
    return openFile({ tree: only.tree, path: located.path, format, warn });
  }
  const inventory = await Inventory.of(session, source);
  const groups = await groupsIn(inventory);
  inventory.warnOfGaps(groups);
  if (!only) return openMany(inventory, groups, reach, format);
  if (!located) {
    const contents = await openMany(inventory, groups, reach, format);
    await warnAboutFolder(only, warn);
    return contents;
  }
  const isOpened = ({ path, parts }: Group): boolean => [path, ...parts].includes(located.path);
  const others = groups.filter((group) => !isOpened(group) && !isCompanion(group.path));
  if (reach === "whole" && others.length > 0) {
    return openMany(inventory, groups, reach, format);
  }
  const extras = groups.find(isOpened)?.extras ?? [];
  const left = others.filter(({ path }) => !extras.includes(path));
  const model = await openFile({ tree: only.tree, path: located.path, format, warn });
  return leaving(session, left, withFolderParts(model, located));
}

/** As `open`, with the choices that only the command makes. */
export async function openWith(
  reach: Reach,
  source: FileSource,
  options: OpenOptions,
  screen?: Screen,
) {
  const session = new Session(options, warnerOf(options, OPEN_OPTIONS));
  const { format } = options;
  if (format !== undefined && !FORMATS.includes(format)) {
    unexpected(`format as one of ${FORMATS.join(", ")}`, format);
  }
  try {
    const places = await resolveSource(session, source);
    return new OpenFile(session, await openPlaces(session, places, reach, format), screen);
  } catch (error) {
    await session.close();
    throw error;
  }
}

/**
 * Recognises a file, a model, a checkpoint or a folder of them, and gives access to its tensors. It
 * reads no values until an entry's `read` is called.
 *
 * @example
 * const file = await open("my_model");
 * for await (const { name, dtype, shape } of file) console.log(name, dtype, shape);
 * const kernel = await (await file.get("hidden/kernel")).read();
 * await file.close();
 */
export async function open(source: FileSource, options: OpenOptions = {}): Promise<TensorFile> {
  return openWith("latest", source, options);
}

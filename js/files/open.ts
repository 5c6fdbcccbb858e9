import { quote, TensorProtoError, unexpected } from "../runtime/errors.js";
import { type OptionNames, warnerOf } from "../runtime/warnings.js";
import type { Contents, Located } from "./common/format.js";
import { openFile } from "./detect.js";
import { OpenFile } from "./file.js";
import { openFolder } from "./folder.js";
import { FORMATS } from "./formats/index.js";
import { groupsIn, locate, relativeName, warningsAbout } from "./groups.js";
import { Session, SOURCE_OPTIONS } from "../io/session.js";
import { type FileSource, type Places, resolveSource } from "../io/sources.js";
import type { Tree } from "../io/tree.js";
import type { OpenOptions, TensorFile } from "./types.js";

const OPEN_OPTIONS: OptionNames<OpenOptions> = {
  ...SOURCE_OPTIONS,
  format: true,
  onProgress: true,
};

function withWarnings(contents: Contents, warnings: string[] = []): Contents {
  return { ...contents, warnings: [...warnings, ...(contents.warnings ?? [])] };
}

async function openOne(tree: Tree, located: Located, format?: string): Promise<Contents> {
  return withWarnings(await openFile(tree, located.path, format), located.warnings);
}

async function openAll(session: Session, resolved: Places, format?: string): Promise<Contents> {
  const isFolder = format === "folder";
  const groups = await groupsIn(resolved.places);
  const [first, second] = groups;
  if (!first) {
    const message = `expected a model, a checkpoint or a file in ${quote(resolved.base)}, found none`;
    throw new TensorProtoError("NOT_FOUND", message);
  }
  if (!second && !isFolder) return openOne(first.tree, first, format);
  const members = groups.map((group) => ({ ...group, file: relativeName(group, resolved) }));
  return openFolder(session, members, isFolder ? undefined : format);
}

async function openSource(
  session: Session,
  source: FileSource,
  format?: string,
): Promise<Contents> {
  const resolved = await resolveSource(session, source);
  const [only, another] = resolved.places;
  if (!only || another || format === "folder") return openAll(session, resolved, format);
  const located = await locate(only);
  if (located) return openOne(only.tree, located, format);
  return withWarnings(await openAll(session, resolved, format), await warningsAbout(only));
}

/** Recognises a file, a model, a checkpoint or a folder of them, and gives access to its tensors. */
export async function open(source: FileSource, options: OpenOptions = {}): Promise<TensorFile> {
  const session = new Session(options, warnerOf(options, OPEN_OPTIONS));
  const { format } = options;
  if (format !== undefined && !FORMATS.includes(format)) {
    unexpected(`format as one of ${FORMATS.join(", ")}`, format);
  }
  try {
    return new OpenFile(session, await openSource(session, source, format));
  } catch (error) {
    await session.close();
    throw error;
  }
}

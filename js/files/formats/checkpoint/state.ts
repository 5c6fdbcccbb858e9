// The file named "checkpoint", in which TensorFlow notes the latest checkpoint of a folder.
import { quote, TensorProtoError, within } from "../../../base/errors.js";
import type { Warn } from "../../../base/warnings.js";
import type { Located } from "../../listing/format.js";
import { looksLikeText, readHead } from "../../listing/probe.js";
import { pathInside, split, type Tree } from "../../../io/tree.js";
import { STATE } from "./paths.js";

const MAX_STATE_BYTES = 1 << 20;
const MAX_COMPARED_BYTES = 64 << 20;

/** Gives the file that opens a prefix, if it is there. */
type Find = (prefix: string) => Promise<string | undefined>;

export const notHere = (named: string): string =>
  `the file ${quote(STATE)} names ${quote(named)}, which is not here`;

/** The prefix as it is written there. Undefined if there is no such file, or it is something else. */
export async function readState(tree: Tree, folder: string): Promise<string | undefined> {
  if ((await tree.kindOf(folder + STATE)) !== "file") return undefined;
  const data = await tree.open(folder + STATE);
  if (data.size > MAX_STATE_BYTES || !looksLikeText(await readHead(data))) return undefined;
  const bytes = await data.read(0, data.size);
  const isWide = bytes[0] === 0xff || bytes[0] === 0xfe;
  if (!isWide && !new TextDecoder().decode(bytes).includes("model_checkpoint_path"))
    return undefined;
  const [{ parseText }, { CheckpointStateSchema }] = await Promise.all([
    import("../../../messages/text.js"),
    import("../../../messages/generated/tensorflow/checkpoint_state_pb.js"),
  ]);
  try {
    return parseText(CheckpointStateSchema, bytes).modelCheckpointPath || undefined;
  } catch (error) {
    throw within(quote(folder + STATE), error);
  }
}

async function haveSameStart(tree: Tree, paths: [string, string]): Promise<boolean> {
  const [a, b] = [await tree.open(paths[0]), await tree.open(paths[1])];
  if (a.size !== b.size) return false;
  const size = Math.min(a.size, MAX_COMPARED_BYTES);
  const [first, second] = [await a.read(0, size), await b.read(0, size)];
  return first.every((byte, at) => byte === second[at]);
}

/** The checkpoint in the folder whose path ends as the named one's does, for as long as possible. */
async function findNamesake(
  folder: string,
  named: string,
  find: Find,
): Promise<string | undefined> {
  const parts = named.split(/[/\\]/);
  for (let first = 0; first < parts.length; first++) {
    const prefix = pathInside(folder, parts.slice(first).join("/"));
    const found = prefix === undefined ? undefined : await find(prefix);
    if (found !== undefined) return found;
  }
  return undefined;
}

/**
 * Only a checkpoint in the folder is ever opened. Older writers state an absolute path, which is
 * wrong once the folder has moved, so a namesake stands in unless it is known to be another.
 */
export async function followState(
  tree: Tree,
  folder: string,
  named: string,
  { find, warn }: { find: Find; warn: Warn },
): Promise<Located | undefined> {
  const isUnder = folder !== "" && named.startsWith(folder);
  const inside = pathInside(folder, isUnder ? named.slice(folder.length) : named);
  const exact = inside === undefined ? undefined : await find(inside);
  if (exact !== undefined) return { path: exact };

  const path = await findNamesake(folder, named, find);
  if (path === undefined) return undefined;
  const here = quote(path.slice(folder.length));
  const isAbsolute = /^([/\\]|[a-z]:)/i.test(named);
  const elsewhere = (isAbsolute ? "" : folder) + split(named)[0] + split(path)[1];
  if (!tree.identityOf || (await tree.kindOf(elsewhere)) !== "file") {
    const message = `${notHere(named)}; ${here} is opened, as the folder may have been moved`;
    warn({ code: "AMBIGUOUS_SOURCE", message });
    return { path };
  }
  if (await haveSameStart(tree, [path, elsewhere])) return { path };
  throw new TensorProtoError(
    "INVALID_ARGUMENT",
    `the file ${quote(STATE)} names ${quote(named)}, which lies outside the folder and differs from ${here} in it: open one of them`,
  );
}

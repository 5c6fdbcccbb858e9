// The files that lie beside a SavedModel's graph.
import { quote, within } from "../../../base/errors.js";
import type { Unlisted } from "../../listing/types.js";
import { unlistedFile } from "../../listing/unlisted.js";
import type { Context } from "../../listing/format.js";
import { split, type Tree, walk } from "../../../io/tree.js";
import { openCheckpoint } from "../checkpoint/index.js";
import { locatePrefix } from "../checkpoint/locate.js";
import { openTable } from "../checkpoint/v1.js";
import type { Message } from "./message.js";

const VARIABLES_FILE = /^variables(\.index|\.data-\d+-of-\d+|-\d+-of-\d+)$/;
const KERAS_METADATA = "keras_metadata.pb";

/** The prefix of the model's checkpoint, if any file of that is there. */
export async function findVariables(tree: Tree, folder: string): Promise<string | undefined> {
  // Files that were picked one by one have lost their folder.
  for (const home of [`${folder}variables/`, folder]) {
    if (tree.list(home).some((name) => VARIABLES_FILE.test(name))) return `${home}variables`;
  }
  // A server lists nothing.
  const prefix = `${folder}variables/variables`;
  return (await tree.kindOf(`${prefix}.index`)) ? prefix : undefined;
}

/** The files that the model loads, or that Keras 2 needs in order to rebuild it. */
async function unlistedFiles(tree: Tree, folder: string): Promise<Unlisted[]> {
  const partOf = (what: string, path: string): Unlisted =>
    unlistedFile(what, path.slice(folder.length), () => tree.open(path));
  const assets = [
    ...(await walk(tree, `${folder}assets/`)),
    ...(await walk(tree, `${folder}assets.extra/`)),
  ];
  const hasKeras = tree.list(folder).includes(KERAS_METADATA);
  return [
    ...assets.map((path) => partOf("assets", path)),
    ...(hasKeras ? [partOf("Keras metadata", folder + KERAS_METADATA)] : []),
  ];
}

export async function withVariables(
  model: Message,
  { tree, path, warn }: Context,
): Promise<Message> {
  const [folder] = split(path);
  const prefix = await findVariables(tree, folder);
  if (prefix === undefined && model.hasVariables) {
    const message =
      "the model has variables, but no variables folder lies beside it: its weights are missing";
    warn({ code: "MISSING_FILE", message });
  }
  return {
    ...model,
    async *list(findings) {
      yield* model.list(findings);
      findings.addUnlisted(await unlistedFiles(tree, folder));
      if (prefix === undefined && model.hasVariables) findings.unread.push("the missing variables");
      if (prefix === undefined) return;
      try {
        const index = (await locatePrefix(tree, prefix)) ?? `${prefix}.index`;
        const place = { tree, path: index, findUses: model.findUses };
        yield* (await openCheckpoint(await openTable(tree, index), place)).list(findings);
      } catch (error) {
        throw within(quote(prefix.slice(folder.length)), error, null);
      }
    },
  };
}

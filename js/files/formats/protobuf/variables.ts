// The files that lie beside a SavedModel's graph.
import { quote, within } from "../../../runtime/errors.js";
import { parse } from "../../../runtime/files-module.js";
import type { Unlisted } from "../../common/types.js";
import { split, type Tree, walk } from "../../../io/tree.js";
import { openCheckpoint } from "../checkpoint/index.js";
import { locatePrefix } from "../checkpoint/locate.js";
import { openTable } from "../checkpoint/v1.js";
import type { Message } from "./message.js";

const VARIABLES_FILE = /^variables(\.index|\.data-\d+-of-\d+|-\d+-of-\d+)$/;
const PIECE_BYTES = 16 << 20;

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

const checksumOf = (bytes: Uint8Array): number =>
  parse(bytes, (wasm, input) => wasm.checksum(...input));

function assetOf(tree: Tree, folder: string, path: string): Unlisted {
  const digest = async (): Promise<number> => {
    const data = await tree.open(path);
    const sums = [checksumOf(new TextEncoder().encode(path.slice(folder.length)))];
    for (let at = 0; at < data.size; at += PIECE_BYTES) {
      sums.push(checksumOf(await data.read(at, Math.min(PIECE_BYTES, data.size - at))));
    }
    return checksumOf(new Uint8Array(Uint32Array.from(sums).buffer));
  };
  return { what: "assets", count: 1, digest };
}

export async function withVariables(model: Message, tree: Tree, path: string): Promise<Message> {
  const [folder] = split(path);
  const prefix = await findVariables(tree, folder);
  const lacksVariables = prefix === undefined && model.hasVariables;
  return {
    ...model,
    warnings: lacksVariables
      ? ["the model has variables, but no variables folder lies beside it: its weights are missing"]
      : [],
    async *list(findings) {
      yield* model.list(findings);
      const assets = await walk(tree, `${folder}assets/`);
      findings.addUnlisted(assets.map((asset) => assetOf(tree, folder, asset)));
      if (prefix === undefined) return;
      try {
        const index = (await locatePrefix(tree, prefix)) ?? `${prefix}.index`;
        yield* (await openCheckpoint(await openTable(tree, index), tree, index)).list(findings);
      } catch (error) {
        throw within(quote(prefix.slice(folder.length)), error, null);
      }
    },
  };
}

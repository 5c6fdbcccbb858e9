// Checkpoints, on their own and as the variables of a SavedModel.
import { quote, TensorProtoError } from "../../../errors.js";
import { openSavedSlices } from "./v1.js";
import { openBundle } from "./v2.js";
import type { Data } from "../../io/data.js";
import { within } from "../../faults.js";
import type { Contents } from "../../file.js";
import { identify } from "../../identify.js";
import { locate, split } from "../../locate.js";
import { parse } from "../../module.js";
import { Table } from "./table.js";
import type { Tree } from "../../io/tree.js";
import type { FileFormat } from "../../types.js";

export async function openCheckpoint(
  data: Data,
  tree: Tree,
  path: string,
  format?: FileFormat,
): Promise<Contents> {
  const table = await Table.open(data);
  const { version, shards } = parse(await table.header(), (wasm, input) =>
    wasm.readCheckpointHeader(...input),
  );
  if (format !== undefined && format !== `checkpoint-v${version}`) {
    throw new TensorProtoError("WRONG_FORMAT", `expected ${format}, found checkpoint-v${version}`);
  }
  return version === 2 ? openBundle(table, shards, tree, path) : openSavedSlices(table, tree, path);
}

/** Adds the variables that lie beside a SavedModel's graph, if there are any. */
export function withVariables(model: Contents, tree: Tree, path: string): Contents {
  const [folder] = split(path);
  // Files that were picked one by one have lost their folder.
  const home = [`${folder}variables/`, folder].find((place) =>
    tree
      .list(place)
      .some((name) => /^variables(\.index|\.data-\d+-of-\d+|-\d+-of-\d+)$/.test(name)),
  );
  if (home === undefined) return model;
  return {
    ...model,
    async *list() {
      yield* model.list();
      try {
        const index = await locate(tree, `${home}variables`);
        const data = await tree.open(index);
        await identify(data); // It names what the file is, if that is no table.
        yield* (await openCheckpoint(data, tree, index)).list();
      } catch (error) {
        throw within(quote(`${home.slice(folder.length)}variables`), error, null);
      }
    },
  };
}

// What Keras calls the files of a model.
import type { Tree } from "../../../io/tree.js";

export const CONFIG = "config.json";
export const METADATA = "metadata.json";
export const ASSETS = "assets/";
export const WEIGHTS = "model.weights.h5";
export const PICKLED_WEIGHTS = "model.weights.npz";
const SHARDED_WEIGHTS = "model.weights.json";

/** The name of the file with the weights, in the folder of a model that is not zipped. */
export async function findWeights(tree: Tree, folder: string): Promise<string | undefined> {
  for (const name of [WEIGHTS, PICKLED_WEIGHTS, SHARDED_WEIGHTS]) {
    if ((await tree.kindOf(folder + name)) === "file") return name;
  }
  return undefined;
}

// Pairs the files of models in which each weight is filled with a number of its own, as
// tests/tensorflow/make_pairs.py saves them.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { open, pairWeights, weightsOf } from "tensorproto/files";

/** Gives a file's weights, each with the `number` that it holds. */
export async function numberedWeights(source) {
  const file = await open(source, { onWarning() {} });
  const entries = [];
  for await (const entry of file) entries.push(entry);
  const weights = [];
  for (const weight of weightsOf(entries, { optimizer: false })) {
    weights.push({ ...weight, number: (await weight.entry.read()).data[0] });
  }
  await file.close();
  return weights;
}

/** The files of one model, such as `first.keras` and `again.export`, with their weights. */
export async function filesOf(folder) {
  const names = readdirSync(folder).filter((name) => !/\.data-|\.json$|\.bin$/.test(name));
  const files = [];
  for (const name of names) {
    const [, build, format] = /^(\w+)\.(.*?)(?:\.index)?$/.exec(name);
    files.push({ name, build, format, weights: await numberedWeights(join(folder, name)) });
  }
  return files;
}

/** Counts the weights of `a` that were paired rightly, and lists the pairs that hold two numbers. */
export function judgePairing(a, b, pair = pairWeights) {
  const { pairs } = pair(a, b);
  const wrong = pairs.filter(([one, other]) => one.number !== other.number);
  return {
    right: pairs.length - wrong.length,
    wrong: wrong.map((both) => both.map(({ name }) => name)),
  };
}

// Pairs the files of models in which each weight is filled with a number of its own, as
// tests/tensorflow/make_pairs.py saves them.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { open, pairWeights, toTfjsModel, weightsOf, writeTensors } from "tensorproto/files";
import { inOrderOfModel } from "../../dist/models/pairing/index.js";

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

/** Gives the weights as they are after `convert` has written them under their names alone. */
async function asSafetensors(source) {
  const entries = [];
  const file = await open(source);
  for await (const entry of file) entries.push(entry);
  const named = inOrderOfModel(weightsOf(entries, { optimizer: false })).map(({ name, entry }) => [
    name,
    entry,
  ]);
  const pieces = [];
  const stream = new WritableStream({ write: (piece) => void pieces.push(piece) });
  await writeTensors(stream, named, { format: "safetensors" });
  await file.close();
  return numberedWeights(new Blob(pieces));
}

/** Undefined for a model with a layer that TensorFlow.js lacks. */
async function asTfjs(source, others) {
  const model = await toTfjsModel(source, { onWarning() {} }).catch(() => undefined);
  if (!model) return undefined;
  const { weightSpecs, weightData, ...rest } = model;
  const weightsManifest = [{ paths: ["weights.bin"], weights: weightSpecs }];
  return numberedWeights([
    new File([JSON.stringify({ ...rest, ...others, weightsManifest })], "model.json"),
    new File([weightData].flat(), "weights.bin"),
  ]);
}

/** Python's `safetensors` sorts the names that it writes. */
const sorted = (weights) => weights.toSorted((a, b) => (a.name < b.name ? -1 : 1));

/** These keep no order, so nothing in them shows that the layers were made in another one. */
const hidesRebuild = (a, b) =>
  [a, b].some(({ format }) => ["sorted", "tfjs without its record"].includes(format)) &&
  (a.build === "again") !== (b.build === "again");

const CONVERSIONS = {
  keras: {
    safetensors: asSafetensors,
    tfjs: asTfjs,
    "tfjs without its record": (source) => asTfjs(source, { userDefinedMetadata: undefined }),
  },
  h5: { "tfjs from h5": asTfjs },
};

/** The files of one model, such as `first.keras` and `again.export`, with their weights. */
export async function filesOf(folder) {
  const names = readdirSync(folder).filter((name) => !/\.data-|\.json$|\.bin$/.test(name));
  const files = [];
  for (const name of names) {
    const [, build, format] = /^(\w+)\.(.*?)(?:\.index)?$/.exec(name);
    files.push({ name, build, format, weights: await numberedWeights(join(folder, name)) });
    if (format === "npz") {
      const weights = sorted(files.at(-1).weights);
      files.push({ name: `${build}.sorted`, build, format: "sorted", weights });
    }
    for (const [converted, convert] of Object.entries(CONVERSIONS[format] ?? {})) {
      const weights = await convert(join(folder, name));
      if (weights) files.push({ name: `${build}.${converted}`, build, format: converted, weights });
    }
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

/** Pairs every two files of each model in a folder. The tallies go by the two files' formats. */
export async function tallyPairings(folder) {
  const tallies = new Map();
  for (const model of readdirSync(folder)) {
    const files = await filesOf(join(folder, model));
    for (const [at, a] of files.entries()) {
      for (const b of files.slice(at + 1).filter((other) => !hidesRebuild(a, other))) {
        const formats = [a.format, b.format].sort().join(" ");
        const tally = tallies.get(formats) ?? { weights: 0, unpaired: 0, wrong: [] };
        const { right, wrong } = judgePairing(a.weights, b.weights);
        const weights = Math.min(a.weights.length, b.weights.length);
        tally.weights += weights;
        tally.unpaired += weights - right - wrong.length;
        tally.wrong.push(...wrong.map((names) => `${model}: ${a.name}, ${b.name}: ${names}`));
        tallies.set(formats, tally);
      }
    }
  }
  return new Map([...tallies].sort(([one], [other]) => one.localeCompare(other)));
}

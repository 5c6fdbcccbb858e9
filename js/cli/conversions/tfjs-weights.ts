// What `--to tfjs` does besides writing tensors: it writes weights only, for a topology to load.
import { isSameShape } from "../../base/arrays.js";
import {
  open,
  pairWeights,
  type Weight,
  weightsOf,
  type WritableTensor,
} from "../../entry/files.js";
import { dtypeInfo, type Tensor, tensor, TensorProtoError } from "../../entry/index.js";
import { existingModel } from "../../files/formats/tfjs/writer.js";
import { isKerasModel } from "../../keras-to-tfjs/index.js";
import { about, Failure } from "../failure.js";
import type { Input } from "../input.js";
import { doubtLines, refuseGuesses } from "../positions.js";
import { shapeInModel } from "../../models/pairing/candidate.js";
import { namesText, positionLines } from "../../present/pairing.js";
import { plural, shapeText } from "../../present/words.js";

/** `shape` is the topology's, which may have more axes of size 1. */
type FittedWeight = Weight & { shape?: number[] };

export interface Fitted {
  weights: FittedWeight[];
  /** What to say once they are written. */
  lines: string[];
  leftOut: string[];
}

const adviceFor = ({ file }: Input): string =>
  isKerasModel(file) ? "--to tfjs-layers writes the whole model" : "choose another output";

async function weightsListedIn(path: string): Promise<Weight[]> {
  const file = await open(path, { format: "tfjs", onWarning: () => undefined });
  try {
    const entries = [];
    for await (const entry of file) entries.push(entry);
    return weightsOf(entries, { optimizer: false });
  } finally {
    await file.close();
  }
}

/** Gives each weight the name that its partner has in the model that is there. */
async function underListedNames(input: Input, given: Weight[], output: string): Promise<Fitted> {
  const listed = await weightsListedIn(output).catch((error: unknown) => {
    throw about(output, error);
  });
  const { pairs, byPosition, onlyA, onlyB, doubts } = pairWeights(listed, given);
  const refusal = (reason: string): Failure =>
    new Failure(
      `the topology in ${output} needs ${reason}; ${adviceFor(input)}`,
      doubtLines(doubts, "a"),
    );
  if (onlyA.length > 0) throw refusal(`${namesText(onlyA)}, which ${input.title} lacks`);
  // A converted model keeps frozen statistics in its topology, where they would stay as they are.
  if (onlyB.length > 0 && listed.some(({ entry }) => entry.route?.path !== undefined)) {
    throw new Failure(
      `the topology in ${output} has no place for ${namesText(onlyB)}; ${adviceFor(input)}`,
    );
  }
  for (const [{ name, entry }, { entry: found }] of pairs) {
    if (isSameShape(shapeInModel(entry), shapeInModel(found))) continue;
    throw refusal(`${name} as ${shapeText(entry.shape)}, found ${shapeText(found.shape)}`);
  }
  refuseGuesses("tfjs", input, byPosition);
  return {
    weights: pairs.map(([{ entry }, weight]) => ({
      ...weight,
      name: entry.name,
      shape: entry.shape,
    })),
    lines: positionLines(byPosition),
    leftOut: onlyB.length > 0 ? [`what the topology has no place for (${namesText(onlyB)})`] : [],
  };
}

/** A topology without a list of weights tells only the names of its layers or nodes. */
function underOwnNames(input: Input, weights: Weight[], output: string, topology: unknown): Fitted {
  const text = JSON.stringify(topology);
  const isNamed = (name: string): boolean => text.includes(`"name":${JSON.stringify(name)}`);
  const strays = weights.filter(({ name }) => ![name, name.replace(/\/[^/]*$/, "")].some(isNamed));
  if (strays.length === 0) return { weights, lines: [], leftOut: [] };
  throw new Failure(
    `the topology in ${output} has no layer for ${namesText(strays)}; ${adviceFor(input)}`,
  );
}

export async function fitToTfjs(input: Input, all: Weight[], output: string): Promise<Fitted> {
  const weights = all.filter(({ isOptimizer }) => !isOptimizer);
  const count = all.length - weights.length;
  const state = count > 0 ? [`the optimizer's state (${plural(count, "tensor")})`] : [];
  const { modelTopology, weightsManifest } = existingModel(output);
  if (!modelTopology) {
    const advice = isKerasModel(input.file) ? `; ${adviceFor(input)}` : "";
    const line = `wrote weights only, which loadLayersModel cannot load without a topology${advice}`;
    return { weights, lines: [line], leftOut: state };
  }
  const { lines, leftOut, ...fitted } = weightsManifest
    ? await underListedNames(input, weights, output)
    : underOwnNames(input, weights, output, modelTopology);
  const line = "wrote weights only, under the names of the topology that was there";
  return { ...fitted, lines: [...lines, line], leftOut: [...state, ...leftOut] };
}

/** TensorFlow.js has no other integers, and a model often keeps a count in int64. */
export function withInt32(input: Input, name: string, given: WritableTensor): WritableTensor {
  if (!("read" in given) || given.dtype === null || given.dtype === "int32") return given;
  if (!["signed", "unsigned"].includes(dtypeInfo(given.dtype).kind)) return given;
  input.warnings.warn({
    code: "CHANGED_VALUE",
    message: `${given.dtype} is written as int32, as TensorFlow.js has no other integers`,
  });
  const read = async (): Promise<Tensor> => {
    const { data, shape } = (await given.read({})) as Tensor<"int64">;
    try {
      return tensor(data, { dtype: "int32", shape });
    } catch (error) {
      throw error instanceof TensorProtoError ? about(`${input.title}: ${name}`, error) : error;
    }
  };
  return { ...given, dtype: "int32", read };
}

export function withShape(given: WritableTensor, { shape }: FittedWeight): WritableTensor {
  if (!shape || !("read" in given)) return given;
  return { ...given, shape, read: async (options) => ({ ...(await given.read(options)), shape }) };
}

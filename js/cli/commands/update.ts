import { isDeepStrictEqual } from "node:util";
import {
  type Entry,
  pairWeights,
  updateWeights,
  type Weight,
  weightsOf,
} from "../../entry/files.js";
import {
  cast,
  type DType,
  dtypeInfo,
  type NumericDType,
  type Tensor,
  TensorProtoError,
} from "../../entry/index.js";
import { dtypeWhenRead } from "../../files/listing/entry.js";
import { someOf } from "../../io/faults.js";
import { defineCommand } from "../command.js";
import { aboutOutput } from "../conversions/conversion.js";
import { about, Failure, Reported, UsageError } from "../failure.js";
import { addressOf, Input, isStandardInput } from "../input.js";
import { CHOOSING, flag, text } from "../options.js";
import { refuseOverwriting } from "../overwrite.js";
import { positionLines, refuseGuesses } from "../positions.js";
import { showProgress } from "../progress.js";
import { print } from "../terminal.js";
import { oneLine, plural, shapeText } from "../../present/words.js";
import { byteCount } from "../../present/entries.js";

type Pair = [old: Weight, given: Weight];

async function weightsIn(input: Input): Promise<Weight[]> {
  const entries: Entry[] = [];
  try {
    for await (const entry of input.file) {
      if (entry.record !== undefined) break;
      entries.push(entry);
    }
  } catch (error) {
    throw about(input.title, error);
  }
  const weights = weightsOf(entries, { optimizer: input.settings.hasOptimizer });
  if (weights.length > 0) return weights;
  throw new Failure(`${input.title}: expected a model's weights, found none`);
}

/** Whether every value of one dtype is also one of the other, as from float16 to float32. */
function widens(from: DType, to: DType): boolean {
  const [narrow, wide] = [dtypeInfo(from), dtypeInfo(to)];
  return narrow.kind === "float" && wide.kind === "float" && wide.bits > Math.max(narrow.bits, 16);
}

const needsDequantizing = (old: Entry, given: Entry): boolean =>
  given.quantization !== undefined && old.quantization === undefined;

/** Why a weight cannot take the given one's values, if it cannot. */
function misfitOf([{ entry: old }, { entry: given }]: Pair, anyDType: boolean): string | undefined {
  if (String(old.shape) !== String(given.shape)) {
    return `expected shape ${shapeText(old.shape)}, found ${shapeText(given.shape)}`;
  }
  const [to, from] = [old.dtype, dtypeWhenRead(given, needsDequantizing(old, given))];
  if (old.quantization) {
    const isAlike = !given.quantization || isDeepStrictEqual(old.quantization, given.quantization);
    if (isAlike && to === from) return undefined;
    return `expected ${to} with the model's own scales, found other values; quantize the model anew`;
  }
  if (to === null || from === null || to === from || anyDType || widens(from, to)) return undefined;
  return `expected ${to}, found ${from}; --any-dtype casts it`;
}

function checkPairs(model: Input, source: Input, pairs: Pair[], anyDType: boolean): void {
  if (pairs.length === 0) {
    throw new Failure(
      `no weight of ${source.title} has its like in ${model.title}; tensorproto ls --weights shows their names`,
    );
  }
  for (const pair of pairs) {
    const misfit = misfitOf(pair, anyDType);
    if (misfit !== undefined) throw new Failure(`${source.title}: ${pair[1].name}: ${misfit}`);
  }
}

async function write(path: string, output: string, model: Input, source: Input, pairs: Pair[]) {
  const partners = new Map(pairs.map(([old, given]) => [old.name, given.entry]));
  const total = pairs.reduce((sum, [{ entry }]) => sum + (byteCount(entry) ?? 0), 0);
  let done = 0;
  async function valuesFor({ name, entry }: Weight): Promise<Tensor | undefined> {
    const partner = partners.get(name);
    if (!partner) return undefined;
    const inOwnDType = (tensor: Tensor): Tensor =>
      tensor.dtype === (entry.dtype ?? tensor.dtype)
        ? tensor
        : cast(tensor, entry.dtype as NumericDType);
    const tensor = await source.read(partner, inOwnDType, {
      dequantize: needsDequantizing(entry, partner),
    });
    if (tensor instanceof TensorProtoError) throw new Reported();
    showProgress((done += byteCount(entry) ?? 0), total);
    return tensor;
  }
  const { onWarning } = model.warnings;
  await updateWeights(addressOf(path), output, valuesFor, { onWarning }).catch((error: unknown) => {
    throw about(model.title, aboutOutput(output, error));
  });
}

async function updateInputs(
  path: string,
  output: string,
  model: Input,
  source: Input,
  anyDType: boolean,
) {
  const weights = await weightsIn(model);
  const { pairs, byPosition, onlyA, onlyB } = pairWeights(weights, await weightsIn(source));
  checkPairs(model, source, pairs, anyDType);
  refuseGuesses(model.file.format, source, byPosition);
  try {
    await write(path, output, model, source, pairs);
  } catch (error) {
    if (error instanceof Reported) return 1;
    throw error;
  }
  const namesOf = (some: Weight[]): string => someOf(some.map(({ name }) => name));
  if (onlyB.length > 0) {
    source.warnings.warn({
      code: "LEFT_OUT",
      message: `not used, as ${model.title} has no such weight: ${namesOf(onlyB)}`,
    });
  }
  const castCount = pairs.filter(([old, given]) => old.entry.dtype !== given.entry.dtype).length;
  for (const line of positionLines(byPosition)) await print(line);
  if (castCount > 0) await print(`cast to the model's dtype: ${plural(castCount, "weight")}`);
  if (onlyA.length > 0) await print(oneLine(`kept as they were: ${namesOf(onlyA)}`));
  await print(`updated: ${pairs.length} of ${plural(weights.length, "weight")}`);
  return 0;
}

export const update = defineCommand({
  usage: "update MODEL WEIGHTS -o OUT",
  summary: "put other weights into a model",
  operands: [2, 2],
  options: {
    output: { ...text, short: "o" },
    "any-dtype": flag,
    "no-optimizer": CHOOSING["no-optimizer"],
    "max-bytes": CHOOSING["max-bytes"],
  },
  help: `\
  -o, --output OUT   a path of MODEL's own kind. It may be MODEL
  --any-dtype        cast the weights even where that rounds them`,
  async run([path = "", from = ""], options) {
    const { output, "any-dtype": anyDType = false } = options;
    if (output === undefined || output === "-") throw new UsageError("expected -o and a path");
    if (isStandardInput(path)) throw new UsageError("MODEL cannot be standard input");
    await refuseOverwriting(from, [output, `${output}.index`]);
    return Input.use(path, options, (model) =>
      Input.use(from, options, (source) => updateInputs(path, output, model, source, anyDType)),
    );
  },
});

import { isDeepStrictEqual } from "node:util";
import { isSameShape } from "../../base/arrays.js";
import {
  type Entry,
  pairWeights,
  updateWeights,
  type Weight,
  type WeightPairing,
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
import { overflowIn } from "../../models/overflow.js";
import { withoutScales } from "../../models/weights.js";
import { shapeInModel, standsFor } from "../../models/pairing/candidate.js";
import { namesText, positionLines } from "../../present/pairing.js";
import { defineCommand } from "../command.js";
import { aboutOutput } from "../conversions/conversion.js";
import { about, Failure, Reported, UsageError } from "../failure.js";
import { addressOf, Input, isStandardInput } from "../input.js";
import { CHOOSING, flag, text } from "../options.js";
import { refuseOverwriting } from "../overwrite.js";
import { BY_POSITION_ADVICE, doubtLines, refuseGuesses } from "../positions.js";
import { showProgress } from "../progress.js";
import { print } from "../terminal.js";
import { oneLine, plural, rounded, shapeText } from "../../present/words.js";
import { byteCount } from "../../present/entries.js";

type Pair = [old: Weight, given: Weight];

interface Update {
  /** The MODEL operand. */
  path: string;
  output: string;
  model: Input;
  source: Input;
  anyDType: boolean;
  isPartial: boolean;
  byPosition: boolean;
}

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

const isQuantized = ({ quantization, dequantized }: Entry): boolean =>
  (quantization ?? dequantized) !== undefined;

const needsDequantizing = (old: Entry, given: Entry): boolean =>
  isQuantized(given) && !isQuantized(old);

/** Why a weight cannot take the given one's values, if it cannot. */
function misfitOf([{ entry: old }, { entry: given }]: Pair, anyDType: boolean): string | undefined {
  const fits = needsDequantizing(old, given)
    ? standsFor(given, shapeInModel(old))
    : isSameShape(shapeInModel(old), shapeInModel(given));
  if (!fits) {
    return `expected shape ${shapeText(old.shape)}, found ${shapeText(given.shape)}`;
  }
  const [to, from] = [old.dtype, dtypeWhenRead(given, needsDequantizing(old, given))];
  if (isQuantized(old)) {
    const isAlike = !given.quantization || isDeepStrictEqual(old.quantization, given.quantization);
    if (isAlike && to === from) return undefined;
    return `expected ${to} with the model's own scales, found other values; quantize the model anew`;
  }
  if (to === null || from === null || to === from || anyDType || widens(from, to)) return undefined;
  return `expected ${to}, found ${from}; --any-dtype casts it`;
}

/** The weights that were given to no purpose. A model predicts without an optimizer's state. */
const unplacedIn = ({ onlyB }: WeightPairing): Weight[] =>
  onlyB.filter(({ isOptimizer }) => !isOptimizer);

function refuseUnplaced({ model, source, isPartial }: Update, pairing: WeightPairing): void {
  const unplaced = unplacedIn(pairing);
  const hasPairs = pairing.pairs.length > 0;
  if (hasPairs && (isPartial || unplaced.length === 0)) return;
  const doubts = pairing.doubts.filter(({ b }) => b.some((weight) => unplaced.includes(weight)));
  const advice = [
    ...(doubts.length > 0 ? [BY_POSITION_ADVICE] : []),
    hasPairs ? "--partial writes the others" : "tensorproto ls --weights shows their names",
  ];
  const what = hasPairs
    ? `${namesText(unplaced)} of ${source.title} ${unplaced.length > 1 ? "have" : "has"} no place`
    : `no weight of ${source.title} has its like`;
  throw new Failure(`${what} in ${model.title}; ${advice.join(", and ")}`, doubtLines(doubts, "b"));
}

function refuseMisfits({ source, anyDType }: Update, pairs: Pair[]): void {
  for (const pair of pairs) {
    const misfit = misfitOf(pair, anyDType);
    if (misfit !== undefined) throw new Failure(`${source.title}: ${pair[1].name}: ${misfit}`);
  }
}

/** Gives the values with the dtype and the shape that the model stores them in. */
function fitted(tensor: Tensor, { name, entry }: Weight, source: Input): Tensor {
  const dtype = (entry.dtype ?? tensor.dtype) as NumericDType;
  const { shape } = entry;
  if (dtype === tensor.dtype) return { ...tensor, shape };
  const lost = widens(tensor.dtype, dtype) ? undefined : overflowIn(tensor, dtype);
  if (lost === undefined) return { ...cast(tensor, dtype), shape };
  throw new Failure(`${source.title}: ${name}: ${rounded(lost)} overflows the model's ${dtype}`);
}

async function write({ path, output, model, source }: Update, pairs: Pair[]): Promise<void> {
  const partners = new Map(pairs.map(([old, given]) => [old.name, given.entry]));
  const total = pairs.reduce((sum, [{ entry }]) => sum + (byteCount(entry) ?? 0), 0);
  let done = 0;
  async function valuesFor(weight: Weight): Promise<Tensor | undefined> {
    const partner = partners.get(weight.name);
    if (!partner) return undefined;
    const tensor = await source.read(partner, (read) => fitted(read, weight, source), {
      dequantize: needsDequantizing(weight.entry, partner),
    });
    if (tensor instanceof TensorProtoError) throw new Reported();
    showProgress((done += byteCount(weight.entry) ?? 0), total);
    return tensor;
  }
  const { onWarning } = model.warnings;
  await updateWeights(addressOf(path), output, valuesFor, { onWarning }).catch((error: unknown) => {
    throw about(model.title, aboutOutput(output, error));
  });
}

async function report({ model, source }: Update, pairing: WeightPairing): Promise<void> {
  const { pairs, byPosition, onlyA, onlyB, doubts } = pairing;
  if (onlyB.length > 0) {
    const message = `not used, as ${model.title} has no such weight: ${namesText(onlyB)}`;
    source.warnings.warn({ code: "LEFT_OUT", message });
  }
  const castCount = pairs.filter(([old, given]) => old.entry.dtype !== given.entry.dtype).length;
  for (const line of [...positionLines(byPosition), ...doubtLines(doubts, "a")]) await print(line);
  if (castCount > 0) await print(`cast to the model's dtype: ${plural(castCount, "weight")}`);
  if (onlyA.length > 0) await print(oneLine(`kept as they were: ${namesText(onlyA)}`));
  await print(`updated: ${pairs.length} of ${plural(pairs.length + onlyA.length, "weight")}`);
}

async function run(job: Update): Promise<number> {
  const { model, source, byPosition } = job;
  const [own, given] = [await weightsIn(model), await weightsIn(source)];
  const takesScales = own.some(({ entry }) => entry.dequantized !== undefined);
  const pairing = pairWeights(own, takesScales ? given : withoutScales(given), { byPosition });
  refuseMisfits(job, pairing.pairs);
  refuseGuesses(model.file.format, source, pairing.byPosition);
  refuseUnplaced(job, pairing);
  try {
    await write(job, pairing.pairs);
  } catch (error) {
    if (error instanceof Reported) return 1;
    throw error;
  }
  await report(job, pairing);
  return 0;
}

export const update = defineCommand({
  usage: "update MODEL WEIGHTS -o OUT",
  summary: "put other weights into a model",
  operands: [2, 2],
  options: {
    output: { ...text, short: "o" },
    "any-dtype": flag,
    partial: flag,
    "by-position": flag,
    "no-optimizer": CHOOSING["no-optimizer"],
    "max-bytes": CHOOSING["max-bytes"],
  },
  help: `\
  -o, --output OUT   a path of MODEL's own kind. It may be MODEL
  --any-dtype        cast the weights even where that rounds them
  --partial          allow weights of WEIGHTS that have no place in MODEL
  --by-position      pair in order where nothing else shows which is which`,
  async run([path = "", from = ""], options) {
    const { output, "any-dtype": anyDType = false, partial: isPartial = false } = options;
    const byPosition = options["by-position"] ?? false;
    if (output === undefined || output === "-") throw new UsageError("expected -o and a path");
    if (isStandardInput(path)) throw new UsageError("MODEL cannot be standard input");
    await refuseOverwriting(from, [output, `${output}.index`]);
    return Input.use(path, options, (model) =>
      Input.use(from, options, (source) =>
        run({ path, output, model, source, anyDType, isPartial, byPosition }),
      ),
    );
  },
});

// Keras to TensorFlow.js: the topology at once, and the weights one at a time.
import { cast } from "../core/cast.js";
import { routeText } from "../files/listing/route.js";
import type { Entry } from "../files/listing/types.js";
import type { TensorFile } from "../files/types.js";
import { someOf } from "../io/faults.js";
import { checkBytes } from "../base/check.js";
import { quote, TensorProtoError } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import { isAllFinite } from "../ops/values.js";
import { weightsOf } from "../models/weights.js";
import { stopFitting } from "./fitting.js";
import type {
  Converted,
  KerasWeight,
  TfjsModelOptions,
  TfjsWeightSpec,
  WeightRun,
} from "./index.js";
import { Masks } from "./masks.js";
import { Report } from "./report.js";
import { parseModel } from "./source.js";
import { Target } from "./target.js";
import { translateModel } from "./translate.js";
import { type FoundWeight, WantedWeights } from "./weights.js";

/** Keras 2 stores the sums of its metrics like weights. */
const METRICS = /^(compiled_\w+|_?metrics)[/\\]/;

/** Two hard sigmoids go by one name. Without a version, only Keras 3 has a `batch_shape`. */
function isOfKeras3({ metadata, config }: TensorFile): boolean {
  const major = parseInt(metadata.keras_version ?? "");
  return Number.isNaN(major) ? JSON.stringify(config).includes('"batch_shape"') : major >= 3;
}

async function tellOfRest(
  file: TensorFile,
  entries: Entry[],
  used: Set<unknown>,
  warn: Warn,
): Promise<void> {
  const rest = weightsOf(entries).filter(
    ({ entry }) => !used.has(entry) && !METRICS.test(entry.name),
  );
  const { unlisted } = await file.summary();
  const isCompiled = unlisted.some(({ what }) => what === "training settings");
  if (isCompiled || rest.some(({ isOptimizer }) => isOptimizer))
    warn({
      code: "LEFT_OUT",
      message: "the optimizer and the loss are left out; compile the model to train it further",
    });
  const others = rest.filter(({ isOptimizer }) => !isOptimizer).map(({ name }) => name);
  if (others.length > 0)
    warn({
      code: "LEFT_OUT",
      message: `no layer of TensorFlow.js takes ${someOf(others)}, which is left out`,
    });
}

async function* readWeights(
  found: FoundWeight[],
  unread: Entry[],
  { dtype }: TfjsModelOptions,
  warn: Warn,
): AsyncGenerator<WeightRun> {
  for (const { name, shape, entry } of found) {
    const stored = await entry.read();
    const whole = stored.dtype === "float32" ? stored : cast(stored, "float32");
    const half = dtype === "float16" ? cast(whole, "float16") : undefined;
    const spec: TfjsWeightSpec = { name, shape, dtype: "float32" };
    if (half && (isAllFinite(half) || !isAllFinite(whole))) {
      yield {
        specs: [{ ...spec, quantization: { dtype: "float16" } }],
        bytes: checkBytes(half.data),
      };
      continue;
    }
    if (half)
      warn({
        code: "CHANGED_VALUE",
        message: `${quote(name)} has values too large for float16, and stays float32`,
      });
    yield { specs: [spec], bytes: checkBytes(whole.data) };
  }
  // An archive's checksum is checked only once all of its weights have been read.
  for (const entry of unread) await entry.read();
}

/** Keras 1 has other names for most settings, such as `init` for `kernel_initializer`. */
function refuseKeras1({ metadata, config }: TensorFile): void {
  const major = parseInt(metadata.keras_version ?? "");
  if (Number.isNaN(major) ? !JSON.stringify(config).includes('"init":') : major >= 2) return;
  throw new TensorProtoError(
    "UNSUPPORTED",
    "the model is from Keras 1; load it in Keras 2.2, which still reads it, and save it again",
  );
}

const originsOf = (weights: FoundWeight[]): Record<string, KerasWeight> =>
  Object.fromEntries(
    weights.map(({ name, entry }) => [
      name,
      {
        key: entry.name,
        place: routeText(entry.route),
        ...(entry.aliases?.[0] ? { path: entry.aliases[0] } : {}),
        shape: entry.shape,
      },
    ]),
  );

async function plan(file: TensorFile, entries: Entry[], report: Report) {
  refuseKeras1(file);
  const model = parseModel(file.config);
  const weights = new WantedWeights(entries, model);
  const target = new Target();
  const ends = translateModel(model, {
    isKeras3: isOfKeras3(file),
    target,
    report,
    masks: new Masks(report),
    weights,
    shared: new Map(),
  });
  // The weights of a refused layer are not known, and in an .h5 file those after it would shift.
  report.check();
  const found = await weights.find(report, target);
  report.check();
  if (report.againstFitting.size > 0) stopFitting(ends.inputs, target, [...report.againstFitting]);
  const modelTopology = target.topology(model.name, ends, model.className === "Sequential");
  return { modelTopology, ...found };
}

export async function convert(
  file: TensorFile,
  options: TfjsModelOptions,
  warn: Warn,
): Promise<Converted> {
  const entries: Entry[] = [];
  for await (const entry of file) entries.push(entry);
  const report = new Report();
  let planned: Awaited<ReturnType<typeof plan>>;
  try {
    planned = await plan(file, entries, report);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new TensorProtoError("LIMIT_EXCEEDED", "the model's config is too deep or too large", {
      cause,
    });
  }
  const { modelTopology, weights, used } = planned;
  report.tell(warn);
  await tellOfRest(file, entries, used, warn);
  const read = new Set(weights.map(({ entry }) => entry));
  const unread = entries.filter(
    (entry) => file.format === "keras" && !read.has(entry) && !entry.error,
  );
  return {
    format: "layers-model",
    generatedBy: `keras v${file.metadata.keras_version ?? "?"}`,
    convertedBy: "tensorproto",
    modelTopology,
    userDefinedMetadata: { kerasWeights: originsOf(weights) },
    weights: readWeights(weights, unread, options, warn),
  };
}

// Tells an optimizer's state from a model's own weights. No format marks it, so the names decide.
import { shortName } from "../files/listing/names.js";
import type { Entry } from "../files/listing/types.js";
import { split } from "../io/tree.js";

const CLASSES =
  "adadelta|adafactor|adagrad|adam|adamax|adamw|ftrl|lamb|lion|muon|nadam|rmsprop|sgd";
/** The attribute that holds an optimizer, or the group that an `.h5` file has for it. */
const IN_OPTIMIZER = /(^|\/)(\w*_)?optimizer(_weights)?\/|\/\.OPTIMIZER_SLOT\//;
/** Keras 2 also saves the running sums of its metrics, which a model needs as little. */
const IN_METRIC = /(^|\/)keras_api\/metrics\/|^_?metrics\/.*\/vars\/\d+$/;
/** An optimizer refers to the model's weights, and a checkpoint may reach them that way first. */
const REACHED_THROUGH_OPTIMIZER = /(^|\/)_trainable_variables\/\d+$/;
const DEFAULT_NAME = new RegExp(`(^|/)(${CLASSES})(_\\d+)?/$`, "i");
const STEP_COUNTER = /^_?iter(ations?)?$/;
const LEARNING_RATES = ["learning_rate", "_learning_rate", "_current_learning_rate"];
/** What TensorFlow and TensorFlow.js put after a weight's name for its slots. */
const SLOT = new RegExp(
  `^(${CLASSES}|m|v|vhat|momentum|rms|mg|accumulator|accum_grad|accum_var|linear)(_\\d+)?$`,
  "i",
);
/** The counters that TensorFlow 1 and TensorFlow.js keep outside any scope of the optimizer's. */
const LOOSE_COUNTER = /^iter$|(^|\/)beta[12]_power(_\d+)?$/;

const namesOf = ({ name, aliases = [] }: Entry): string[] => [shortName(name), ...aliases];

/** An optimizer may have any name, but it counts its steps. */
function scopesOfOptimizers(entries: Entry[], names: Set<string>): Set<string> {
  const scopes = new Set<string>();
  for (const name of entries.filter(({ shape }) => shape.length === 0).flatMap(namesOf)) {
    const [scope, leaf] = split(name);
    if (scope === "" || !STEP_COUNTER.test(leaf)) continue;
    const hasRate = LEARNING_RATES.some((rate) => names.has(scope + rate));
    if (DEFAULT_NAME.test(scope) || hasRate) scopes.add(scope);
  }
  // A model that keeps its own count and rate is no optimizer.
  for (const scope of scopes) {
    if (DEFAULT_NAME.test(scope)) continue;
    const isInside = (entry: Entry): boolean => namesOf(entry).some((n) => n.startsWith(scope));
    if (entries.every(isInside)) scopes.delete(scope);
  }
  return scopes;
}

function liesInAny(name: string, scopes: Set<string>): boolean {
  for (let end = name.indexOf("/"); end >= 0; end = name.indexOf("/", end + 1)) {
    if (scopes.has(name.slice(0, end + 1))) return true;
  }
  return false;
}

/** Those of one model's variables that are an optimizer's. */
export function optimizerStateAmong(entries: Entry[]): Entry[] {
  const names = new Set(entries.flatMap(namesOf));
  const scopes = scopesOfOptimizers(entries, names);
  const isSlot = (name: string): boolean => {
    const [scope, leaf] = split(name);
    return SLOT.test(leaf) && names.has(scope.slice(0, -1));
  };
  return entries.filter((entry) => {
    const key = shortName(entry.name);
    if (REACHED_THROUGH_OPTIMIZER.test(key)) return false;
    if (IN_OPTIMIZER.test(key) || IN_METRIC.test(key)) return true;
    if (entry.shape.length === 0 && LOOSE_COUNTER.test(key)) return true;
    return isSlot(key) || namesOf(entry).some((name) => liesInAny(name, scopes));
  });
}

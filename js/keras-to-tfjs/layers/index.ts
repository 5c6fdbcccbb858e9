// The rule for each class of Keras layer that TensorFlow.js can compute.
import { type Call, isValue, type Rule } from "../call.js";
import { spelt } from "../settings.js";
import { ACTIVATIONS } from "./activations.js";
import { AUGMENTATION } from "./augmentation.js";
import { BASIC } from "./basic.js";
import { CONVOLUTIONS } from "./convolutions.js";
import { ARITHMETIC, MERGING, operatorOf } from "./merging.js";
import { NORMALIZATION } from "./normalization.js";
import { POOLING } from "./pooling.js";
import { RECURRENT } from "./recurrent.js";
import { RESIZING } from "./resizing.js";

const RULES = new Map(
  [
    BASIC,
    ACTIVATIONS,
    CONVOLUTIONS,
    POOLING,
    RESIZING,
    NORMALIZATION,
    MERGING,
    RECURRENT,
    AUGMENTATION,
  ].flatMap((rules) => Object.entries(rules)),
);

/** If there is no rule, the layer is refused and the result is undefined. */
export function ruleFor(call: Call): Rule | undefined {
  const { className, isKerasOwn, settings } = call.layer;
  if (!isKerasOwn || className === "Lambda") {
    call.refuse("TensorFlow.js cannot run Python code");
    return undefined;
  }
  if (operatorOf(call) !== undefined) return ARITHMETIC;
  const rule = RULES.get(className);
  if (rule && ![call.args[0]].flat(2).every(isValue)) {
    call.refuse("TensorFlow.js cannot give it a constant as an input");
    return undefined;
  }
  // Only a recurrent layer takes a second argument: its initial state.
  if (rule && call.args.slice(rule.kwargs ? 2 : 1).every((argument) => argument === null))
    return rule;
  const what = className === "TFOpLambda" ? spelt("function", settings.function) : "such layer";
  call.refuse(`TensorFlow.js has no ${what}`);
  return undefined;
}

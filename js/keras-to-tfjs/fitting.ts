// Keeps TensorFlow.js from training a model otherwise than Keras. None of this changes a prediction.
import { isRecord } from "../base/collections.js";
import type { Settings } from "../files/formats/keras/config.js";
import type { Call, Translation, Value } from "./call.js";
import type { SourceLayer } from "./source.js";
import type { Ends, Output, Target, TargetLayer } from "./target.js";

/** No float32 of any use is below this. */
const LOWEST_FLOAT = -3.4e38;

/** It names no layer, because TensorFlow.js respells a text that has an underscore. */
const WAY_OUT = "To train it all the same, set the rate of the Dropout after each input to 0";

/**
 * Makes `fit` throw before it has changed anything. A Dropout reads its noise shape only in training,
 * and its error then quotes that shape, so the reasons stand in its place.
 */
export function stopFitting(inputs: Output[], target: Target, reasons: string[]): void {
  const message = `this model would not train as in Keras, because ${reasons.join("; and ")}. ${WAY_OUT}`;
  for (const input of inputs) {
    // A Dropout would complain of integers first. An Embedding casts its input back.
    input.call.layer.config.dtype = "float32";
    target.insertAfter(input, "Dropout", "no_fit", { rate: 0.5, noise_shape: [message] });
  }
}

/**
 * Gives the call's input, for a layer whose gradient is wrong in TensorFlow.js. A ThresholdedReLU has no
 * gradient there, so `fit` throws just if a weight before it is trainable, whoever froze or unfroze it.
 */
export function addGradientStop(call: Call, reason: string): Value {
  call.warn(`fit will throw an error unless the layers before it are frozen, because ${reason}`);
  return call.add("ThresholdedReLU", { theta: LOWEST_FLOAT }, { part: "no_gradient" });
}

/** The parts of a layer that have a class, from the layer itself to its regularizers. */
function partsOf(className: unknown, config: unknown): { className: unknown; config: Settings }[] {
  if (!isRecord(config)) return [];
  const inner = Object.values(config).filter(isRecord);
  return [{ className, config }, ...inner.flatMap((each) => partsOf(each.class_name, each.config))];
}

const isTrained = ({ className, config }: TargetLayer): boolean =>
  partsOf(className, config).some((part) => part.config.trainable === true);

/** Whether training a layer adds to the loss or changes its weights, even if its output is not used. */
const actsUnused = ({ className, config }: TargetLayer): boolean =>
  partsOf(className, config).some(
    (part) => part.className === "L1L2" || part.className === "BatchNormalization",
  );

/** TensorFlow.js adds a shared layer's penalties to the loss for each call, and Keras adds them once. */
function countPenaltiesOnce({ className, config, calls }: TargetLayer): void {
  for (const part of partsOf(className, config)) {
    if (part.className !== "L1L2") continue;
    for (const key of ["l1", "l2"]) part.config[key] = (part.config[key] as number) / calls.length;
  }
}

/** Settles what depends on the whole model, once all its layers have been added. */
export function finishTraining(
  model: SourceLayer,
  ends: Ends,
  { report, target }: Translation,
): void {
  if (target.dropUnneeded(ends).some(({ layer }) => actsUnused(layer)))
    report.refuseFit(model, "TensorFlow.js would not train the layers that no output needs");
  if (!model.isTrainable && target.layers.some(isTrained))
    report.refuseFit(model, "it is frozen as a whole, and TensorFlow.js would train a part of it");
  target.layers.forEach(countPenaltiesOnce);
}

// Random augmentation, which changes no prediction and which TensorFlow.js cannot do.
import type { Call, Rule, Value } from "../call.js";
import { addIdentity } from "./basic.js";

const KINDS = [
  "Flip",
  "Rotation",
  "Zoom",
  "Translation",
  "Contrast",
  "Brightness",
  "Height",
  "Width",
];

/** Whether the value is a range of factors that does not include zero. */
const excludesZero = (range: unknown): boolean =>
  Array.isArray(range) && (range.every((end) => end > 0) || range.every((end) => end < 0));

/** An unchanged picture is usually one that Keras could have drawn, so the layer passes it on. */
function augmentation(call: Call): Value {
  const { settings, layer } = call;
  const factors = settings.unread().filter((key) => key.endsWith("factor"));
  // The two factors of a contrast are how far it may fall and how far it may rise.
  const isAlwaysChanged =
    layer.className !== "RandomContrast" && factors.some((key) => excludesZero(settings.raw(key)));
  settings.ignore(...settings.unread());
  if (call.around.isInference) return addIdentity(call);
  if (isAlwaysChanged)
    call.refuseFit("TensorFlow.js has no augmentation, and here it changes every picture");
  else call.warn("TensorFlow.js has no augmentation, and trains on the pictures as they are given");
  return addIdentity(call);
}

export const AUGMENTATION: Record<string, Rule> = Object.fromEntries(
  KINDS.map((kind) => [`Random${kind}`, { translate: augmentation, mask: "changes" }]),
);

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

function augmentation(call: Call): Value {
  call.settings.ignore(...call.settings.unread());
  if (!call.around.isInference) call.refuseFit("TensorFlow.js has no augmentation");
  return addIdentity(call);
}

export const AUGMENTATION: Record<string, Rule> = Object.fromEntries(
  KINDS.map((kind) => [`Random${kind}`, { translate: augmentation, mask: "changes" }]),
);

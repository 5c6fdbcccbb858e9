// A model's signatures, in the order and the words that its user needs.
import type { TensorInfo } from "../core/tensor-info.js";
import type { Quantization, Signature, SignatureTensor } from "../files/listing/types.js";
import { rounded, shapeText } from "./words.js";

/** `serving_default` is what a server calls, and names that start with two underscores are TensorFlow's own. */
const rankOf = (name: string): number =>
  name === "serving_default" ? 0 : name.startsWith("__") ? 2 : 1;

/** The signatures by name: `serving_default` first, TensorFlow's own last, and the others as stored. */
export const signaturesByUse = (signatures: Record<string, Signature>): [string, Signature][] =>
  Object.entries(signatures).sort(([a], [b]) => rankOf(a) - rankOf(b));

export function scalesText({ scales, zeroPoints, axis }: Quantization): string {
  if (scales.length > 1) return `${scales.length} scales along axis ${axis}`;
  return `scale ${rounded(scales[0] as number)}, zero point ${zeroPoints[0]}`;
}

function describe(info: SignatureTensor, ofComponent: (component: TensorInfo) => string): string {
  const { dtype, shape, encoding, quantization } = info;
  if (encoding.kind === "composite") {
    const kind = encoding.typeSpec?.className || encoding.typeSpec?.class;
    return `composite ${kind ?? ""} of ${encoding.components.map(ofComponent).join(", ")}`;
  }
  const type = `${dtype ?? "no dtype"} ${shapeText(shape)}${quantization ? `, ${scalesText(quantization)}` : ""}`;
  return encoding.kind === "sparse" ? `sparse ${type}` : type;
}

/** What a caller must know of an input or an output. */
export const infoText = (info: SignatureTensor): string => describe(info, infoText);

/** The same, with the name that each tensor has in the graph. */
export function fullInfoText(info: SignatureTensor): string {
  const { encoding } = info;
  const text = describe(info, fullInfoText);
  if (encoding.kind === "composite") return text;
  return `${text} (${encoding.kind === "sparse" ? encoding.valuesName : encoding.name})`;
}

// Tells the names that Keras gave from those that a person chose. Keras calls a layer after its
// class, and adds a number from a counter that runs on for as long as the program does.
import { groupBy } from "../../base/collections.js";
import { familyOf } from "../../files/listing/route.js";
import type { Candidate } from "./candidate.js";
import type { Sides } from "./matches.js";

const KERAS_CLASSES = [
  "(einsum_)?dense",
  "(depthwise_|separable_)?conv_?\\dd(_transpose)?",
  "locally_connected\\dd",
  "(reversible_)?embedding",
  "((batch|layer|group|rms|spectral)_)?normalization",
  "(forward_|backward_)?(lstm|gru|(simple_)?rnn|conv_lstm(\\dd)?)(_cell)?",
  "stacked_rnn_cells|bidirectional|time_distributed|p_re_lu",
  "((multi_head|grouped_query|additive)_)?attention",
  "sequential|functional|model",
];
const MODEL = /^(sequential|functional|model)$/;
const KERAS_CLASS = new RegExp(`^(${KERAS_CLASSES.join("|")})$`);
/** A layer whose name is not stored goes by its position in a list, as in `dense#1`. */
const POSITION = /#\d+$/;

/** What is left of a layer's name without its number or position. */
export const stemOf = (layer: string): string => familyOf(layer.replace(POSITION, ""));

export const isPosition = (layer: string): boolean => POSITION.test(layer);

/** Whether a name is one that Keras gives a model that is a list or a graph of layers. */
export const isModelName = (layer: string): boolean => MODEL.test(stemOf(layer));

export const isKerasClass = (layer: string): boolean =>
  KERAS_CLASS.test(stemOf(layer)) && !isModelName(layer);

export type IsAutomatic = (layer: string) => boolean;

const layersOf = (side: Candidate[]): Set<string> => new Set(side.flatMap(({ scope }) => scope));

/** A class of the user's own shows in a key, or in how the names of its layers are numbered. */
export function automaticNames(sides: Sides): IsAutomatic {
  const classes = new Set<string>();
  for (const { places, loader } of sides.flat()) {
    if (loader !== "keras") continue;
    for (const { step } of places) if (!step.isAttribute) classes.add(familyOf(step.key));
  }
  const [inA, inB] = sides.map(layersOf) as [Set<string>, Set<string>];
  for (const [stem, layers] of groupBy(new Set([...inA, ...inB]), stemOf)) {
    const countsFromNothing = layers.length > 1 && layers.includes(stem);
    const isShifted =
      layers.some((each) => !inA.has(each)) && layers.some((each) => !inB.has(each));
    if (countsFromNothing || isShifted || KERAS_CLASS.test(stem)) classes.add(stem);
  }
  return (layer) => isPosition(layer) || classes.has(stemOf(layer));
}

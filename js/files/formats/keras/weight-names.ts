// What Keras's own layers call their weights, in the order in which they store them.
import { isRecord } from "../../../base/collections.js";
import type { Settings } from "./config.js";

/** A weight's name, and its rank where users often have a class of the same name. */
type Known = [name: string, rank?: number];

/** Whether a setting is on. `usual` is what it is if the config leaves it out. */
type IsOn = (setting: string, usual?: boolean) => boolean;

const when = (isThere: boolean, ...weights: Known[]): Known[] => (isThere ? weights : []);

const bias = (isOn: IsOn): Known[] => when(isOn("use_bias", true), ["bias"]);

const FLOAT8_STATE = ["inputs", "kernel", "outputs_grad"].flatMap((of): Known[] => [
  [`${of}_scale`],
  [`${of}_amax_history`],
]);

/** A float8 layer keeps its kernel as it is. scalings.ts names the weights of the other modes. */
const float8State = (isOn: IsOn): Known[] => when(isOn("float8"), ...FLOAT8_STATE);

const gammaAndBeta = (isOn: IsOn): Known[] => [
  ...when(isOn("scale", true), ["gamma"]),
  ...when(isOn("center", true), ["beta"]),
];

/** By the class's name in snake case. */
const WEIGHTS: [RegExp, (isOn: IsOn) => Known[]][] = [
  [/^dense$/, (isOn) => [["kernel"], ...bias(isOn), ...float8State(isOn)]],
  [
    /^einsum_dense$/,
    (isOn) => [["kernel"], ...when(isOn("has bias"), ["bias"]), ...float8State(isOn)],
  ],
  [/^(conv\dd(_transpose)?|locally_connected\dd)$/, (isOn) => [["kernel"], ...bias(isOn)]],
  [
    /^depthwise_conv\dd$/,
    (isOn) => [[isOn("Keras 2") ? "depthwise_kernel" : "kernel"], ...bias(isOn)],
  ],
  [/^separable_conv\dd$/, (isOn) => [["depthwise_kernel"], ["pointwise_kernel"], ...bias(isOn)]],
  [
    /^(lstm|gru|simple_rnn|conv_lstm)_cell$/,
    (isOn) => [["kernel"], ["recurrent_kernel"], ...bias(isOn)],
  ],
  [
    /^batch_normalization$/,
    (isOn) => [
      ...gammaAndBeta(isOn),
      ["moving_mean"],
      ["moving_variance"],
      ...when(isOn("renorm"), ["moving_stddev"], ["renorm_mean"], ["renorm_stddev"]),
    ],
  ],
  [/^layer_normalization$/, (isOn) => (isOn("rms_scaling") ? [["gamma"]] : gammaAndBeta(isOn))],
  [/^group_normalization$/, gammaAndBeta],
  [/^rms_normalization$/, () => [["scale"]]],
  [/^normalization$/, () => [["mean"], ["variance"], ["count", 0]]],
  // The layer's own first weight is the very kernel of the layer that it wraps.
  [/^spectral_normalization$/, () => [["kernel"], ["vector_u"]]],
  [/^additive_attention$/, () => [["scale", 1]]],
  [
    /^attention$/,
    (isOn) => [
      ...when(isOn("use_scale"), ["scale", 0]),
      ...when(isOn("concat"), ["concat_score_weight", 0]),
    ],
  ],
  [/^embedding$/, () => [["embeddings"]]],
  [
    /^reversible_embedding$/,
    (isOn) => [["embeddings"], ...when(!isOn("tie_weights", true), ["reverse_embeddings"])],
  ],
  [/^p_re_lu$/, () => [["alpha"]]],
  [
    /^stft_spectrogram$/,
    (isOn) => [...when(!isOn("imag"), ["real_kernel"]), ...when(!isOn("real"), ["imag_kernel"])],
  ],
];

/** A dtype policy says which, as in "int8_from_float32". */
const QUANTIZATIONS = ["int8", "int4", "float8", "gptq", "awq"];

export function quantizationOf({ dtype }: Settings): string | undefined {
  const stated = isRecord(dtype) && isRecord(dtype.config) ? dtype.config : { name: dtype };
  const mode = stated.mode ?? stated.name;
  return QUANTIZATIONS.find((each) => typeof mode === "string" && mode.startsWith(each));
}

/** Undefined if the settings do not tell. */
function stateOf(setting: string, usual: boolean, settings?: Settings): boolean | undefined {
  if (setting === "float8") return quantizationOf(settings ?? {}) === setting;
  if (!settings || setting === "has bias") return undefined;
  if (setting === "concat") return settings.score_mode === setting;
  if (setting === "imag" || setting === "real") return settings.mode === setting;
  return Boolean(settings[setting] ?? usual);
}

/** The weights for each way in which the settings that are not known could be. */
function variantsOf(
  weightsOf: (isOn: IsOn) => Known[],
  known: Map<string, boolean>,
  settings?: Settings,
): Known[][] {
  let open: string | undefined;
  const weights = weightsOf((setting, usual = false) => {
    const state = known.get(setting) ?? stateOf(setting, usual, settings);
    if (state === undefined) open ??= setting;
    return state ?? usual;
  });
  if (open === undefined) return [weights];
  return [true, false].flatMap((state) =>
    variantsOf(weightsOf, new Map(known).set(open as string, state), settings),
  );
}

export interface StoredLayer {
  kind: string;
  settings: Settings | undefined;
  isKeras2: boolean;
  /** The rank of each weight, by its position. */
  ranks: Map<number, number>;
  /** Other weights of the layer may lie in a shard that is not here. */
  isPartial: boolean;
}

/** The name of the weight at each position, where all the layers that fit the weights agree on it. */
export function weightNamesOf(layer: StoredLayer): (string | undefined)[] {
  const { kind, settings, isKeras2, ranks, isPartial } = layer;
  const weightsOf = WEIGHTS.find(([pattern]) => pattern.test(kind))?.[1];
  if (!weightsOf) return [];
  const fits = (weights: Known[]): boolean =>
    (isPartial || weights.length === ranks.size) &&
    [...ranks].every(([at, rank]) => weights[at] && (weights[at][1] ?? rank) === rank);
  const variants = variantsOf(weightsOf, new Map([["Keras 2", isKeras2]]), settings).filter(fits);
  return (variants[0] ?? []).map(([name], at) =>
    variants.every((other) => (other[at]?.[0] ?? name) === name) ? name : undefined,
  );
}

// The names that weights had in Keras. Keras 3 stores them by position, under the class of their
// layer, so the names come from the layers' own and from what each class is known to hold.
import { isRecord } from "../../common/manifest.js";
import { split } from "../../../io/tree.js";
import type { Hdf5Contents, Hdf5Dataset } from "./hdf5.js";

type Settings = Record<string, unknown>;

/** The weights of Keras's own layers in order, by the class's name in snake case. */
const WEIGHTS: [RegExp, string[]][] = [
  [/^(dense|einsum_dense|conv\dd(_transpose)?|depthwise_conv\dd)$/, ["kernel", "bias"]],
  [/^separable_conv\dd$/, ["depthwise_kernel", "pointwise_kernel", "bias"]],
  [/^(lstm|gru|simple_rnn|conv_lstm)_cell$/, ["kernel", "recurrent_kernel", "bias"]],
  [/^batch_normalization$/, ["gamma", "beta", "moving_mean", "moving_variance"]],
  [/^(layer|group)_normalization$/, ["gamma", "beta"]],
  [/^(rms_normalization|attention|additive_attention)$/, ["scale"]],
  [/^normalization$/, ["mean", "variance", "count"]],
  [/^embedding$/, ["embeddings"]],
  [/^p_re_lu$/, ["alpha"]],
];
/** The settings that can turn a weight off. */
const SWITCHES: Record<string, string> = { gamma: "scale", beta: "center" };
/** The attributes under which attention layers keep their projections. */
const PROJECTION = /^_?(query|key|value|output)_dense$/;
const LAYER_LISTS = ["layers", "_layer_checkpoint_dependencies"];
const MAX_NESTING = 100;

function snakeCase(className: string): string {
  return className
    .replace(/(.)([A-Z][a-z]+)/g, "$1_$2")
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase();
}

/** Finds the settings of a model and of its layers, by the paths that have their weights. */
function gatherSettings(
  layer: unknown,
  path: string,
  found: Map<string, Settings>,
  depth = 0,
): void {
  if (!isRecord(layer) || !isRecord(layer.config) || depth > MAX_NESTING) return;
  found.set(path, layer.config);
  const { layers } = layer.config;
  const counts = new Map<string, number>();
  for (const inner of Array.isArray(layers) ? (layers as unknown[]) : []) {
    if (!isRecord(inner) || typeof inner.class_name !== "string") continue;
    const kind = snakeCase(inner.class_name);
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    gatherSettings(
      inner,
      `${path}layers/${kind}${count === 0 ? "" : `_${count}`}/`,
      found,
      depth + 1,
    );
  }
}

class Layers {
  readonly #groups: Hdf5Contents["groups"];
  readonly #settings = new Map<string, Settings>();

  constructor(groups: Hdf5Contents["groups"], config: unknown) {
    this.#groups = groups;
    gatherSettings(config, "", this.#settings);
  }

  #settingsOf(layer: string): Settings | undefined {
    return this.#settings.get(layer.replaceAll(LAYER_LISTS[1] as string, "layers"));
  }

  /** A layer's path is empty or ends with a slash. */
  #nameOf(layer: string): string | undefined {
    const name = this.#groups.get(`${layer}vars`) ?? this.#settingsOf(layer)?.name;
    return typeof name === "string" ? name : undefined;
  }

  /** The names of a layer and of those around it, up to a functional model, which adds none. */
  scopeOf(layer: string): string[] {
    const isFunctional = LAYER_LISTS.some((list) =>
      this.#groups.has(`${layer}${list}/input_layer`),
    );
    if (isFunctional) return [];
    const [outer, key] = split(layer.slice(0, -1));
    const isLayer = this.#groups.has(`${layer}vars`);
    const name = isLayer ? (this.#nameOf(layer) ?? key) : "";
    const isOutermost = layer === "" || layer === "optimizer/";
    return [...(isOutermost ? [] : this.scopeOf(outer)), name].filter(Boolean);
  }

  /** The names of a layer's weights, as far as they are certain. */
  weightsOf(layer: string, weights: Hdf5Dataset[]): (string | undefined)[] {
    const isFloat = ({ type }: Hdf5Dataset): boolean =>
      !("dtype" in type) || type.dtype.includes("float");
    const [first, second] = weights;
    if (layer === "optimizer/")
      return [
        "iteration",
        second?.shape.length === 0 && isFloat(second) ? "learning_rate" : undefined,
      ];
    // A quantized layer has other weights.
    if (!first || !isFloat(first)) return [];
    const [outer, key] = split(layer.slice(0, -1));
    // In a list, a layer lies under its class. Elsewhere only a default name tells that.
    const isInList = !this.#groups.has(`${outer}vars`);
    const kind = PROJECTION.test(key) ? "dense" : isInList ? key : (this.#nameOf(layer) ?? "");
    const all = WEIGHTS.find(([pattern]) => pattern.test(kind.replace(/_\d+$/, "")))?.[1] ?? [];
    const settings = this.#settingsOf(layer);
    const names = all.filter((name) => settings?.[SWITCHES[name] ?? ""] !== false);
    if (names.length === weights.length) return names;
    if (names.length === weights.length + 1 && names.at(-1) === "bias") return names;
    // Without its settings, a lone gamma cannot be told from a lone beta.
    const isNormalization = names.at(-1) === "moving_variance" && weights.length < names.length;
    return isNormalization
      ? weights.map((_, i) => (i < weights.length - 2 ? undefined : names.at(i - weights.length)))
      : [];
  }
}

/** Before Keras 3, and in its `.h5` files, a weight lies under its layer by its whole name. */
function legacyAlias(path: string, holders: Set<string>): string | undefined {
  for (let at = path.lastIndexOf("/"); at > 0; at = path.lastIndexOf("/", at - 1)) {
    if (holders.has(path.slice(0, at))) return path.slice(at + 1).replace(/:0$/, "");
  }
  return undefined;
}

/** The real name of each dataset that is a weight, by its path. `config` is a model's config.json. */
export function aliasesOf(
  { datasets, groups, holders }: Hdf5Contents,
  config: unknown,
): Map<string, string> {
  const aliases = new Map<string, string>();
  const byLayer = new Map<string, Hdf5Dataset[]>();
  for (const dataset of datasets) {
    const layer = /^(.*\/|)vars\/\d+$/s.exec(dataset.path)?.[1];
    if (layer === undefined) {
      const alias = legacyAlias(dataset.path, holders);
      if (alias !== undefined) aliases.set(dataset.path, alias);
    } else {
      if (!byLayer.has(layer)) byLayer.set(layer, []);
      byLayer.get(layer)?.push(dataset);
    }
  }
  const layers = new Layers(groups, config);
  for (const [layer, weights] of byLayer) {
    const scope = layers.scopeOf(layer);
    const names = layers.weightsOf(layer, weights);
    weights.forEach(({ path }, i) =>
      aliases.set(path, [...scope, names[i] ?? split(path)[1]].join("/")),
    );
  }
  return aliases;
}

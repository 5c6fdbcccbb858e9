// The names that weights had in Keras. Keras 3 stores them by position, as `layers/dense/vars/0`, so
// the names come from the layers' own and from what each class is known to hold.
import { isSameShape } from "../../../base/arrays.js";
import type { DType } from "../../../base/types.js";
import { familyOf, numberOf, type Route } from "../../listing/route.js";
import type { Scaling } from "../../listing/scaling.js";
import { factsInConfig } from "./layer-facts.js";
import {
  DescribedLayers,
  impliedByKeys,
  type Layer,
  outerAndKey,
  PROJECTIONS,
  usualPath,
  withoutNumber,
} from "./layers.js";
import { routeOfKey } from "./routes.js";
import { type QuantizedLayer, quantizedLayerOf } from "./scalings.js";
import { weightNamesOf } from "./weight-names.js";

export interface StoredVariable {
  path: string;
  shape: number[];
  dtype: DType | null;
}

/** What a model's files of weights have, all taken together. */
export interface StoredModel {
  variables: StoredVariable[];
  /** The path of each layer, which is empty or ends with a slash, and the name stored with it. */
  layers: Map<string, string | undefined>;
  /** Some of its shards are not here. */
  isPartial: boolean;
}

/** What lies beside the weights in a `.keras` file. */
export interface Described {
  config?: unknown;
  isKeras2?: boolean;
}

export interface Names {
  /** For each variable's path, the best name first. */
  aliases: Map<string, string[]>;
  /** The path of each variable that is stored once more, and the path of its original. */
  originals: Map<string, string>;
  routes: Map<string, Route>;
  scalings: Map<string, Scaling>;
}

/** A layer's variables by their keys, which are positions for nearly all layers. */
type Variables = Map<string, StoredVariable>;

const VARIABLE = /^(.*\/|)vars\/([^/]+)$/s;
const OPTIMIZER = /^(.*[/_]|)optimizer\/$/s;

class Layers {
  readonly #stored: StoredModel["layers"];

  constructor(
    readonly model: StoredModel,
    readonly described: Map<string, Layer>,
    readonly isKeras2: boolean,
  ) {
    this.#stored = new Map([...model.layers].map(([path, name]) => [usualPath(path), name]));
  }

  isLayer(path: string): boolean {
    return path === "" || this.#stored.has(path) || this.described.has(path);
  }

  /** A config says nothing of a layer that is stored under another name. */
  #describedAs(layer: string): Layer | undefined {
    const described = this.described.get(layer);
    const name = this.#stored.get(layer);
    const fits = name === undefined || withoutNumber(name) === withoutNumber(described?.name ?? "");
    return fits ? described : undefined;
  }

  /** The names of a layer and of those around it. A functional model adds none to those of Keras. */
  scopeOf(layer: string): string[] {
    const described = this.described.get(layer);
    const known = this.#stored.get(layer) ?? described?.name ?? impliedByKeys(layer).name;
    const isFunctional =
      this.#stored.has(`${layer}layers/input_layer/`) || described?.settings.input_layers;
    if (isFunctional && known !== undefined) return [];
    const [outer] = outerAndKey(layer);
    const scope = layer === "" || OPTIMIZER.test(layer) ? [] : this.scopeOf(outer);
    const own = known === undefined ? this.#placeOf(layer) : [known];
    return this.isLayer(layer) ? [...scope, ...own.filter(Boolean)] : scope;
  }

  /** What a layer goes by if its name is not stored: its attribute, or its list and its position there. */
  #placeOf(layer: string): string[] {
    const [outer, key] = outerAndKey(layer);
    if (this.isLayer(outer)) return [key];
    const [, list] = outerAndKey(outer);
    // A key such as `dense_1` counts the layers of a list, and must not pass for a layer's name.
    return [list === "layers" ? "" : list, `${familyOf(key)}#${numberOf(key)}`];
  }

  /** In a list, a layer lies under its class. Elsewhere only a default name tells that. */
  kindOf(layer: string): string | undefined {
    const described = this.#describedAs(layer);
    if (described) return described.kind;
    const [outer, key] = outerAndKey(layer);
    const byName = this.isLayer(outer) ? (this.#stored.get(layer) ?? "") : key;
    return impliedByKeys(layer).kind ?? withoutNumber(byName);
  }

  /** Keras's own attention layers have a projection with this name. */
  #isInAttention(layer: string): boolean {
    const [outer] = outerAndKey(layer);
    const outputs = ["output_dense/", "_output_dense/"].map((key) => this.#stored.get(outer + key));
    return outputs.includes(PROJECTIONS.output_dense);
  }

  quantizedAs(layer: string, variables: Variables): QuantizedLayer | undefined {
    const inOrder = [...variables.keys()].map((_, at) => variables.get(String(at)));
    if (!inOrder.every((variable) => variable !== undefined)) return undefined;
    const [kind, described] = [this.kindOf(layer), this.#describedAs(layer)];
    return quantizedLayerOf(inOrder, kind, (leaf) => ({
      axes: kind === "dense" ? [1] : undefined,
      keepsAxes: this.#isInAttention(layer),
      ...(described && factsInConfig(described, leaf)),
    }));
  }

  /** The names of a layer's weights by their positions, as far as they are certain. */
  namesOf(layer: string, variables: Variables): (string | undefined)[] {
    const isOf = (key: string, kind: string): boolean =>
      variables.get(key)?.dtype?.includes(kind) ?? false;
    const isScalar = (key: string): boolean => variables.get(key)?.shape.length === 0;
    if (OPTIMIZER.test(layer) && isScalar("0") && isOf("0", "int"))
      return ["iteration", isScalar("1") && isOf("1", "float") ? "learning_rate" : undefined];
    const settings = this.#describedAs(layer)?.settings;
    // These are what a shard has of a quantized layer.
    if ([...variables.values()].some(({ dtype }) => dtype?.endsWith("int8"))) return [];
    return weightNamesOf({
      kind: this.kindOf(layer) ?? "",
      settings,
      isKeras2: this.isKeras2,
      ranks: new Map([...variables].map(([key, { shape }]) => [Number(key), shape.length])),
      isPartial: this.model.isPartial,
    });
  }
}

function variablesByLayer(all: StoredVariable[]): Map<string, Variables> {
  const byLayer = new Map<string, Variables>();
  for (const variable of all) {
    const [, layer, key = ""] = VARIABLE.exec(variable.path) ?? [];
    if (layer === undefined) continue;
    if (!byLayer.has(layer)) byLayer.set(layer, new Map());
    byLayer.get(layer)?.set(key, variable);
  }
  return byLayer;
}

/** A SpectralNormalization stores the kernel of the layer that it wraps as its own first weight. */
function markSecondKernels(layers: Layers, byLayer: Map<string, Variables>, names: Names): void {
  const firstOf = new Map([...byLayer].map(([path, own]) => [usualPath(path), own.get("0")]));
  for (const [layer, copy] of firstOf) {
    const original = firstOf.get(`${layer}layer/`);
    if (!copy || !original || layers.kindOf(layer) !== "spectral_normalization") continue;
    if (!isSameShape(copy.shape, original.shape)) continue;
    names.originals.set(copy.path, original.path);
    names.aliases.get(copy.path)?.splice(0, 1, names.aliases.get(original.path)?.[0] as string);
  }
}

export function namesOf(model: StoredModel, { config, isKeras2 = false }: Described): Names {
  const described = new DescribedLayers(config, isKeras2).byPath;
  const layers = new Layers(model, described, isKeras2);
  const names: Names = {
    aliases: new Map(),
    originals: new Map(),
    routes: new Map(),
    scalings: new Map(),
  };
  const byLayer = variablesByLayer(model.variables);
  for (const [path, variables] of byLayer) {
    const scope = layers.scopeOf(usualPath(path));
    const quantized = layers.quantizedAs(usualPath(path), variables);
    const known = quantized?.areNamesSure
      ? quantized.names
      : layers.namesOf(usualPath(path), variables);
    for (const scaling of quantized?.scalings ?? []) names.scalings.set(...scaling);
    // GPTQ and AWQ store the bias first, and the two keep the places that they had before.
    const moved = known[0] === "bias" && quantized ? ["1", "0"] : [];
    for (const [key, variable] of variables) {
      names.aliases.set(variable.path, [[...scope, known[Number(key)] ?? key].join("/")]);
      const place = `${path}vars/${moved[Number(key)] ?? key}`;
      names.routes.set(variable.path, routeOfKey(place, layers));
    }
  }
  markSecondKernels(layers, byLayer, names);
  return names;
}

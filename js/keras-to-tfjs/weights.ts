// Finds the stored weight for each that the TensorFlow.js model wants, by position as Keras does.
import { groupBy } from "../base/collections.js";
import { cast } from "../core/cast.js";
import { dtypeInfo } from "../core/dtype-info.js";
import type { Entry } from "../files/listing/types.js";
import { usualPath } from "../files/formats/keras/layers.js";
import { split } from "../io/tree.js";
import { hasRegularizer } from "./layers/usual-settings.js";
import type { Report } from "./report.js";
import type { SourceLayer } from "./source.js";
import type { Shape, Target } from "./target.js";

export interface WantedWeight {
  /** Its name within its layer. Undefined for a weight that is stored and not needed. */
  name: string | undefined;
  /** Its shape in Keras. A size that is null is not checked. */
  shape: Shape;
  /** Its name and shape in TensorFlow.js, if those are others. The order of its values is the same. */
  place?: { name: string; shape: number[] };
  /** The path from the layer to the one inside it that has the weight, such as `cell/`. */
  within?: string;
  /** Training does not change it by a gradient. */
  isState?: boolean;
}

/** A weight of the TensorFlow.js model, and the entry that has its values. */
export interface FoundWeight {
  name: string;
  shape: number[];
  entry: Entry;
}

/** The values of a layer's weights, by their names. */
export type StoredValues = Record<string, number[] | undefined>;

/** All the weights of a Keras layer, in Keras's order, and where they go. */
interface Want {
  layer: SourceLayer;
  weights: WantedWeight[];
  /** The name of the layer in TensorFlow.js that takes them as weights. */
  scope?: string;
  /** The function that makes constants of them. */
  use?: (stored: StoredValues) => void;
}

/** Keras 3 stores these with a layer, though they are no weights of it. */
const RUNNING_STATE = /\/(rnn_state|seed_generator_state)$/;
const COPIED = "TensorFlow.js would train separate copies of a shared layer";
const MISMATCH = "the weights that are stored for it are not those that its config describes";

function fits(entry: Entry | undefined, wanted: WantedWeight): boolean {
  if (!entry) return false;
  const { shape, dtype, error } = entry;
  if (error) throw error;
  if (wanted.name === undefined) return true;
  const isFloat = dtype !== null && dtypeInfo(dtype).kind === "float";
  const agrees = wanted.shape.every((size, axis) => size === null || size === shape[axis]);
  return isFloat && shape.length === wanted.shape.length && agrees;
}

/**
 * In an `.h5` file, a weight that is called `gamma` must not be taken for another of its shape. Nor must
 * the directions be swapped, as they are stored if one is frozen, which Keras 2's config does not show.
 */
function contradicts(entry: Entry, { name, within = "" }: WantedWeight): boolean {
  const [folder, stored] = split(entry.aliases?.[0] ?? "");
  const [direction] = /^(for|back)ward_/.exec(within) ?? [];
  if (direction && /(for|back)ward_/.test(folder) && !folder.includes(direction)) return true;
  const isTelling = /^(gamma|beta|moving_mean|moving_variance|bias|recurrent_kernel)$/.test(stored);
  return isTelling && name !== undefined && split(name)[1] !== stored;
}

export class WantedWeights {
  readonly #wants: Want[] = [];
  /** The variables of a `.keras` file, by their layers' paths. */
  readonly #byPath: Map<string, Entry[]>;
  /** The weights of an `.h5` file in order, by the names of the outermost layers. */
  readonly #byHolder: Map<string | undefined, Entry[]>;
  /** The path of each layer that has variables, in itself or further in, by the layer's name. */
  readonly #pathsByName = new Map<string, Set<string>>();
  readonly #holdingPaths = new Set<string>();

  constructor(entries: Entry[], model: SourceLayer) {
    const [listed, others] = [true, false].map((isListed) =>
      entries.filter((entry) => (entry.listed !== undefined) === isListed),
    ) as [Entry[], Entry[]];
    const positionOf = (entry: Entry): number => entry.listed?.position ?? Infinity;
    const inOrder = listed
      .filter((entry) => positionOf(entry) < Infinity && !RUNNING_STATE.test(entry.name))
      .sort((a, b) => positionOf(a) - positionOf(b));
    this.#byHolder = groupBy(inOrder, (entry) => entry.listed?.layer);
    this.#byPath = groupBy(others, ({ name }) => usualPath(name).replace(/vars\/[^/]*$/, ""));
    for (const path of this.#byPath.keys()) {
      for (const { index } of path.matchAll(/\//g))
        this.#holdingPaths.add(path.slice(0, index + 1));
    }
    this.#noteNames(model);
  }

  #noteNames({ name, className, path, inner }: SourceLayer): void {
    const key = `${className} ${name}`;
    if (this.#holdingPaths.has(path))
      this.#pathsByName.set(key, (this.#pathsByName.get(key) ?? new Set<string>()).add(path));
    for (const layer of inner?.layers.values() ?? []) this.#noteNames(layer);
  }

  /** A layer that two nested models share is described in both, and stored in only one. */
  #pathOf({ name, className, path }: SourceLayer): string {
    if (this.#holdingPaths.has(path)) return path;
    const [only, another] = this.#pathsByName.get(`${className} ${name}`) ?? [];
    return only !== undefined && another === undefined ? only : path;
  }

  /** The identity is the same for two layers that have the same weights. */
  identityOf(layer: SourceLayer): string | number {
    return this.#holdingPaths.has(this.#pathOf(layer)) ? this.#pathOf(layer) : layer.order;
  }

  want(want: Want): void {
    if (want.weights.length > 0) this.#wants.push(want);
  }

  #findByPaths(found: Map<WantedWeight, Entry | undefined>): void {
    for (const { layer, weights } of this.#wants) {
      for (const [within, own] of groupBy(weights, ({ within = "" }) => within)) {
        const stored = this.#byPath.get(this.#pathOf(layer) + within) ?? [];
        if (stored.length === own.length)
          own.forEach((weight, at) => found.set(weight, stored[at]));
      }
    }
  }

  /** An outermost layer lists the trainable weights of all the layers in it, and then the others. */
  #findByLists(found: Map<WantedWeight, Entry | undefined>): void {
    const wants = this.#wants.toSorted((a, b) => a.layer.order - b.layer.order);
    for (const [holder, own] of groupBy(wants, ({ layer }) => layer.outer[0] ?? layer)) {
      // A layer that is called on two shapes may want its weights twice.
      const slots = own.flatMap(({ layer, weights }) =>
        weights.map((weight, at) => ({
          weight,
          key: `${layer.order} ${weight.within ?? ""} ${at}`,
          isTrained: layer.isTrainable && !weight.isState,
        })),
      );
      const inOrder = slots.toSorted((a, b) => Number(b.isTrained) - Number(a.isTrained));
      const distinct = [...groupBy(inOrder, ({ key }) => key).values()];
      const stored = this.#byHolder.get(holder.name) ?? [];
      if (stored.length !== distinct.length) continue;
      for (const [at, entry] of stored.entries()) {
        for (const { weight } of distinct[at] ?? [])
          found.set(weight, contradicts(entry, weight) ? undefined : entry);
      }
    }
  }

  /**
   * Finds the weights of the TensorFlow.js model, and reads those that become constants. `used` has
   * the entries that the layers account for, whether TensorFlow.js needs them or not.
   */
  async find(
    report: Report,
    target: Target,
  ): Promise<{ weights: FoundWeight[]; used: Set<Entry | undefined> }> {
    const found = new Map<WantedWeight, Entry | undefined>();
    if (this.#byHolder.size > 0) this.#findByLists(found);
    else this.#findByPaths(found);
    const weights: FoundWeight[] = [];
    const taken = new Set<Entry>();
    const scopes = new Set(target.layers.map(({ name }) => name));
    for (const { layer, scope, use, weights: own } of this.#wants) {
      if (scope !== undefined && !scopes.has(scope)) continue;
      if (!own.every((wanted) => fits(found.get(wanted), wanted))) {
        report.refuse(layer, MISMATCH);
        continue;
      }
      const stored: StoredValues = {};
      for (const wanted of own) {
        const entry = found.get(wanted) as Entry;
        const { name, shape } = wanted.place ?? { name: wanted.name, shape: entry.shape };
        if (name === undefined) continue;
        if (use) {
          stored[name] = [...cast(await entry.read(), "float32").data];
          continue;
        }
        // The copies of a frozen layer stay equal, but each would add its penalties to the loss.
        if (taken.has(entry) && (layer.isTrainable || hasRegularizer(layer.settings)))
          report.refuseFit(layer, COPIED);
        taken.add(entry);
        weights.push({ name: `${scope}/${name}`, shape, entry });
      }
      use?.(stored);
    }
    return { weights, used: new Set(found.values()) };
  }
}

// Which layer of a config has its weights where. Keras 3, and Keras 2 in a .keras file, store a layer
// under the attribute that holds it or, in a list, under its class.
import { isRecord } from "../../../base/collections.js";
import { split } from "../../../io/tree.js";
import type { Settings } from "./config.js";

export interface Layer {
  /** Its class in snake case, or undefined if that is not one of Keras's own. */
  kind: string | undefined;
  name: string | undefined;
  settings: Settings;
  /** The shapes for which it was built, as Keras notes them in `build_config`. */
  built?: unknown;
  /** Its position in the list that holds it, if one does. */
  position?: number;
}

const MAX_NESTING = 100;
/** A Bidirectional has one config for two layers, so a short config can stand for very many. */
const MAX_LAYERS = 100_000;
const RECURRENT = /^(lstm|gru|simple_rnn|conv_lstm)(\dd)?$/;
const ATTENTION = /^(multi_head|grouped_query)_attention$/;
/** The attributes of an attention layer, and the names of the layers in them. */
export const PROJECTIONS = {
  query_dense: "query",
  key_dense: "key",
  value_dense: "value",
  gate_dense: "gate",
  output_dense: "attention_output",
};

/** Keras 2 joins keys with a backslash on Windows, and 2.13 has another name for a list of layers. */
export const usualPath = (path: string): string =>
  path.replaceAll("\\", "/").replaceAll("_layer_checkpoint_dependencies", "layers");

/** A layer's path taken apart: that of the layer or list around it, and its key there. */
export const outerAndKey = (layer: string): [string, string] => split(layer.slice(0, -1));

export const withoutNumber = (name: string): string => name.replace(/_\d+$/, "");

function snakeCase(className: string): string {
  return className
    .replace(/\W+/g, "")
    .replace(/(.)([A-Z][a-z]+)/g, "$1_$2")
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .toLowerCase();
}

/** A class of the user's may be called `Attention` too. Old configs state no module. */
export function isKerasOwn({ module, class_name: name }: Settings): boolean {
  if (module === undefined) return typeof name === "string" && !name.includes(">");
  return typeof module === "string" && /^(tf_|tensorflow\.(python\.)?)?keras(\.|$)/.test(module);
}

/** The keys under which the layers of a list are stored. An operation is no layer, and has none. */
export function keysOf(layers: unknown[]): (string | undefined)[] {
  const counts = new Map<string, number>();
  return layers.map((layer) => {
    if (!isRecord(layer) || typeof layer.class_name !== "string") return undefined;
    if (typeof layer.module === "string" && layer.module.startsWith("keras.src.ops"))
      return undefined;
    const kind = snakeCase(layer.class_name);
    const count = counts.get(kind) ?? 0;
    counts.set(kind, count + 1);
    return count === 0 ? kind : `${kind}_${count}`;
  });
}

/** The layers that a config describes. */
export class DescribedLayers {
  /** A layer's path is empty or ends with a slash. */
  readonly byPath = new Map<string, Layer>();

  /** The layers so far, by their classes and names, and by their `shared_object_id`. */
  readonly #seen = new Set<unknown>();

  constructor(
    config: unknown,
    readonly isKeras2: boolean,
  ) {
    this.#add(config, "", 0);
  }

  /** `direction` is what a Bidirectional puts before the name. */
  #add(described: unknown, path: string, depth: number, direction = ""): void {
    if (!isRecord(described) || !isRecord(described.config)) return;
    if (depth > MAX_NESTING || this.byPath.size >= MAX_LAYERS) return;
    const { config: settings, class_name: className, build_config: built } = described;
    const isOwn = typeof className === "string" && isKerasOwn(described);
    const kind = isOwn ? snakeCase(className) : undefined;
    // A functional model also names a layer beside its config, which a class of the user's own may leave empty.
    let name = [settings.name, described.name].find((each) => typeof each === "string");
    if (name !== undefined && !name.startsWith(direction)) name = direction + name;
    this.byPath.set(path, { kind, name, settings, built });

    for (const list of ["layers", "cells"]) {
      const layers: unknown[] = Array.isArray(settings[list]) ? settings[list] : [];
      this.#addList(layers, `${path}${list}/`, depth + 1);
    }
    if (kind === "bidirectional") {
      const { layer: forward, backward_layer: backward } = settings;
      this.#add(forward, `${path}forward_layer/`, depth + 1, "forward_");
      this.#add(backward ?? forward, `${path}backward_layer/`, depth + 1, "backward_");
    } else if (kind !== undefined) {
      for (const key of ["cell", "layer"]) this.#add(settings[key], `${path}${key}/`, depth + 1);
      this.#addImplied({ kind, name, settings, built }, path);
    }
  }

  /** A list has each layer once. Keras 2 also gives no key to one that it has stored elsewhere. */
  #addList(layers: unknown[], path: string, depth: number): void {
    const counts = new Map<string, number>();
    const names = new Set<unknown>();
    for (const [position, layer] of layers.entries()) {
      const [kind] = keysOf([layer]);
      if (kind === undefined) continue;
      const { config, shared_object_id: id } = layer as Settings;
      const name = isRecord(config) ? config.name : undefined;
      // Where a shared layer first comes, it may lack the id.
      const marks = [id, name === undefined ? undefined : JSON.stringify([kind, name])].filter(
        (mark) => mark !== undefined,
      );
      const isStored =
        this.isKeras2 && id !== undefined && marks.some((mark) => this.#seen.has(mark));
      if (isStored || (name !== undefined && names.has(name))) continue;
      names.add(name);
      for (const mark of marks) this.#seen.add(mark);
      const count = counts.get(kind) ?? 0;
      counts.set(kind, count + 1);
      const own = `${path}${count === 0 ? kind : `${kind}_${count}`}/`;
      this.#add(layer, own, depth);
      const added = this.byPath.get(own);
      if (added) added.position = position;
    }
  }

  /** Some layers make others, which their configs do not mention. */
  #addImplied({ kind = "", settings, built }: Layer, path: string): void {
    const recurrent = RECURRENT.exec(kind)?.[1];
    if (recurrent !== undefined) {
      const cell = `${recurrent}_cell`;
      this.byPath.set(`${path}cell/`, { kind: cell, name: cell, settings });
    }
    if (!ATTENTION.test(kind)) return;
    for (const [key, name] of Object.entries(PROJECTIONS)) {
      const projection = { kind: "einsum_dense", name, settings, built };
      this.byPath.set(`${path}${key}/`, projection).set(`${path}_${key}/`, projection);
    }
  }
}

/** What a layer is, as far as its key and the key of the layer around it tell. */
export function impliedByKeys(layer: string): Partial<Layer> {
  const [outer, key] = outerAndKey(layer);
  if (Object.hasOwn(PROJECTIONS, key.replace(/^_/, ""))) return { kind: "einsum_dense" };
  const recurrent = RECURRENT.exec(withoutNumber(outerAndKey(outer)[1]))?.[1];
  if (key !== "cell" || recurrent === undefined) return {};
  return { kind: `${recurrent}_cell`, name: `${recurrent}_cell` };
}

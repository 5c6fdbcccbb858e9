// The first release knew fewer names, and called the other weights by their positions, as in
// `net/memory/cell/0`. Programs may have those names in them, so they stay as second aliases.
import { type Layer, outerAndKey, usualPath, withoutNumber } from "./layers.js";

/** The classes whose weights it named, and how many it knew of. */
const KNOWN: [RegExp, number][] = [
  [/^(dense|einsum_dense|conv\dd(_transpose)?|depthwise_conv\dd|(layer|group)_normalization)$/, 2],
  [/^(separable_conv\dd|(lstm|gru|simple_rnn|conv_lstm)_cell|normalization)$/, 3],
  [/^batch_normalization$/, 4],
  [/^(rms_normalization|attention|additive_attention|embedding|p_re_lu)$/, 1],
];
const PROJECTION = /^_?(query|key|value|output)_dense$/;
/** It took only the layers of a model's list from the config. */
const IN_LISTS = /^((layers|_layer_checkpoint_dependencies)\/[^/]+\/)*$/;

export class FormerNames {
  /** `stored` has the paths as the file spells them. */
  constructor(
    readonly stored: Map<string, string | undefined>,
    readonly described: Map<string, Layer>,
  ) {}

  #describedAs(layer: string): Layer | undefined {
    return IN_LISTS.test(layer) ? this.described.get(usualPath(layer)) : undefined;
  }

  #nameOf(layer: string): string | undefined {
    return this.stored.get(layer) ?? this.#describedAs(layer)?.name;
  }

  scopeOf(layer: string): string[] {
    const lists = ["layers", "_layer_checkpoint_dependencies"];
    if (lists.some((list) => this.stored.has(`${layer}${list}/input_layer/`))) return [];
    const [outer, key] = outerAndKey(layer);
    const name = this.stored.has(layer) ? (this.#nameOf(layer) ?? key) : "";
    const isOutermost = layer === "" || layer === "optimizer/";
    return [...(isOutermost ? [] : this.scopeOf(outer)), name].filter(Boolean);
  }

  /** Whether it named the weights of a layer that has `count` of them. */
  wasNamed(layer: string, count: number): boolean {
    if (layer === "optimizer/") return true;
    if (this.#describedAs(layer)?.settings.rms_scaling) return false;
    const [outer, key] = outerAndKey(layer);
    const byName = this.stored.has(outer) ? (this.#nameOf(layer) ?? "") : key;
    const kind = PROJECTION.test(key) ? "dense" : withoutNumber(byName);
    return KNOWN.some(([pattern, most]) => pattern.test(kind) && count <= most);
  }
}

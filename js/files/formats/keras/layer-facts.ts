// What a config says of a layer's weight that a quantized file no longer shows, such as its shape.
import { isRecord } from "../../../base/collections.js";
import { isSize } from "../../listing/manifest.js";
import type { LayerFacts } from "../../listing/scaling.js";
import type { Layer } from "./layers.js";
import { quantizationOf } from "./weight-names.js";

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** The shape of an argument with which the layer was built. */
function builtFor({ built }: Layer, argument: string): unknown[] | undefined {
  const shapes = isRecord(built) && isRecord(built.shapes_dict) ? built.shapes_dict : built;
  const shape = isRecord(shapes) ? shapes[`${argument}_shape`] : undefined;
  return Array.isArray(shape) ? shape : undefined;
}

const EQUATION = /^(\.\.\.)?([a-z]+)(\.\.\.)?,([a-z]+)->(?:\.\.\.)?([a-z]+)/i;

/** The scales of an EinsumDense lie as its output does. `abc,cde->abde` gives the kernel's axes 1 and 2. */
function byEquation(layer: Layer): { shape: unknown[]; axes: number[] } | undefined {
  const { equation, output_shape: outputShape } = layer.settings;
  const [, , input, dotsAfter, kernel, output] = EQUATION.exec(String(equation)) ?? [];
  if (!input || !kernel || !output) return undefined;
  const sizeIn = (letters: string, sizes: unknown[] | undefined, letter: string): unknown => {
    const at = letters.indexOf(letter);
    return at < 0 ? undefined : sizes?.at(dotsAfter ? at : at - letters.length);
  };
  return {
    shape: [...kernel].map(
      (letter) =>
        sizeIn(input, builtFor(layer, "input"), letter) ??
        sizeIn(output, [null, ...listOf(outputShape)], letter),
    ),
    axes: [...output].map((letter) => kernel.indexOf(letter)).filter((axis) => axis >= 0),
  };
}

/** `layer` has the settings of the attention layer around it. */
function byAttention(layer: Layer): { shape: unknown[]; axes: number[] } {
  const { name, settings } = layer;
  const widthOf = (argument: string): unknown => builtFor(layer, argument)?.at(-1);
  const isShared = name === "key" || name === "value";
  const heads =
    settings.num_heads ?? (isShared ? settings.num_key_value_heads : settings.num_query_heads);
  const isOfValues = name !== "query" && name !== "key";
  const size =
    settings.head_dim ?? (isOfValues ? settings.value_dim : undefined) ?? settings.key_dim;
  if (name === "attention_output") {
    const outputs = listOf(settings.output_shape ?? widthOf("query"));
    return { shape: [heads, size, ...outputs], axes: outputs.map((_, at) => at + 2) };
  }
  const width = isShared ? (widthOf(name) ?? widthOf("value")) : widthOf("query");
  return { shape: [width, heads, size], axes: [1, 2] };
}

function statedOf(layer: Layer, leaf: string): { shape: unknown[]; axes?: number[] } | undefined {
  const { kind, settings } = layer;
  if (leaf === "embeddings") return { shape: [settings.input_dim, settings.output_dim] };
  if (leaf === "reverse_embeddings") return { shape: [settings.output_dim, settings.input_dim] };
  if (kind === "dense") return { shape: [builtFor(layer, "input")?.at(-1), settings.units] };
  if (kind !== "einsum_dense") return undefined;
  return settings.equation === undefined ? byAttention(layer) : byEquation(layer);
}

/** `leaf` is the weight's name within its layer. */
export function factsInConfig(layer: Layer, leaf: string): LayerFacts {
  const { shape, axes } = statedOf(layer, leaf) ?? {};
  return {
    mode: quantizationOf(layer.settings),
    shape: shape?.every(isSize) ? shape : undefined,
    ...(axes && { axes }),
  };
}

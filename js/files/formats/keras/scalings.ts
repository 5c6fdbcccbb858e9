// The weights of a quantized layer. Keras stores them by position, and their dtypes show which is which.
import { type LayerFacts, type Scaling, scalingOf } from "../../listing/scaling.js";
import type { StoredVariable } from "./names.js";

/** A letter for each weight: `i` for int8, `u` for uint8 and `f` for floats. */
const lettersOf = (variables: StoredVariable[]): string =>
  variables
    .map(({ dtype }) => /^[iu](?=(nt|int)8$)|f(?=loat)/.exec(dtype ?? "")?.[0] ?? "?")
    .join("");

const EMBEDDINGS = "embeddings embeddings_scale";
const IN_GROUPS = "embeddings_zero g_idx";
const REVERSE = "reverse_embeddings reverse_embeddings_scale";

const OF_EMBEDDINGS: Record<string, string | undefined> = {
  if: EMBEDDINGS,
  ifif: `${EMBEDDINGS} ${IN_GROUPS}`,
  ifififf: `${EMBEDDINGS} ${IN_GROUPS} ${REVERSE} reverse_embeddings_zero`,
};

/** GPTQ and AWQ, whose kernels are unsigned, store the bias first. */
const OF_KERNELS: Record<string, string | undefined> = {
  if: "kernel kernel_scale",
  iff: "kernel bias kernel_scale",
  ifif: "kernel kernel_scale kernel_zero g_idx",
  iffif: "kernel bias kernel_scale kernel_zero g_idx",
  ufuf: "kernel kernel_scale kernel_zero g_idx",
  fufuf: "bias kernel kernel_scale kernel_zero g_idx",
  ufuff: "kernel kernel_scale kernel_zero awq_scales g_idx",
  fufuff: "bias kernel kernel_scale kernel_zero awq_scales g_idx",
  // Keras 3.15 fails to save the zero points.
  uff: "kernel kernel_scale g_idx",
  fuff: "bias kernel kernel_scale g_idx",
  ufff: "kernel kernel_scale awq_scales g_idx",
  fufff: "bias kernel kernel_scale awq_scales g_idx",
};

export interface QuantizedLayer {
  /** The names of its weights, by their positions. */
  names: string[];
  /** Whether the layer's class is known to give its weights those names. */
  areNamesSure: boolean;
  /** By the paths of the quantized weights. */
  scalings: [string, Scaling][];
}

function namesFor(variables: StoredVariable[], kind: string | undefined): string[] | undefined {
  const letters = lettersOf(variables);
  // Scales by groups are a matrix, so these are the two weights of a ReversibleEmbedding.
  if (letters === "ifif" && variables[1]?.shape.length === 1)
    return `${EMBEDDINGS} ${REVERSE}`.split(" ");
  const ofKernel = kind?.endsWith("embedding") ? undefined : OF_KERNELS[letters];
  const names = (ofKernel ?? OF_EMBEDDINGS[letters])?.split(" ");
  const hasOwnZero = kind === "einsum_dense" && letters.includes("u");
  return names?.map((name) => (hasOwnZero && name === "kernel_zero" ? "zero_point" : name));
}

/** `variables` are those of one layer, in their order. */
export function quantizedLayerOf(
  variables: StoredVariable[],
  kind: string | undefined,
  factsOf: (leaf: string) => LayerFacts,
): QuantizedLayer | undefined {
  const names = namesFor(variables, kind);
  if (!names) return undefined;
  const layer = new Map(
    variables.map(({ path, ...rest }, at) => [names[at] as string, { name: path, ...rest }]),
  );
  const isKnown = /^(einsum_)?dense$|^(reversible_)?embedding$/.test(kind ?? "");
  const mayBeEmbedding = !isKnown && layer.get("kernel")?.dtype === "int8" && !layer.has("bias");
  const scalings = [...layer].flatMap(([leaf, { name }]): [string, Scaling][] => {
    const scaling = scalingOf(leaf, layer, { ...factsOf(leaf), mayBeEmbedding });
    return scaling ? [[name, scaling]] : [];
  });
  const areNamesSure = isKnown || layer.get("kernel")?.dtype === "uint8";
  return scalings.length > 0 ? { names, areNamesSure, scalings } : undefined;
}

// Works out how Keras has quantized a weight, from the shapes of its layer's weights and from what a
// config says, if there is one. Other weights of the layer hold the scales.
import { countOf } from "../../base/arrays.js";
import type { Entry } from "./types.js";

export type StoredWeight = Pick<Entry, "name" | "dtype" | "shape">;

/** What a file says of a quantized layer, besides its weights. */
export interface LayerFacts {
  /** The file does not show whether the weight that is called `kernel` is in fact an embedding. */
  mayBeEmbedding?: boolean;
  /** The mode in the layer's dtype policy, such as `int8`. */
  mode?: string;
  /** The shape that the weight had before it was quantized. */
  shape?: number[];
  /** The axes of the weight along which its scales run, in the order in which the scales have them. */
  axes?: number[];
  /** The layer is a projection of Keras's own attention, whose scales keep the order of the axes. */
  keepsAxes?: boolean;
}

/** Two values of four bits lie in each byte along `axis`, which has `length` values. */
export interface Packing {
  axis: number;
  length: number;
}

/** A stored integer stands for itself divided by the scale of its channel. */
export interface ByChannels extends Pick<LayerFacts, "axes" | "keepsAxes"> {
  kind: "channels";
  packing?: Packing;
  /** Only the values can show that they are int8, and not pairs of int4. */
  mayBePacked?: boolean;
}

/** A stored integer stands for `scale * (integer - zero point)`, by the group that it lies in. */
export interface ByGroups {
  kind: "groups";
  packing?: Packing;
  zeroPoints: string;
  groups: string;
  groupAxis: number;
  /** GPTQ and AWQ store a kernel with its outputs first. */
  isTransposed: boolean;
  /** AWQ has multiplied each input's weights by one of these. */
  inputScales?: string;
}

/** The file does not show what a stored integer stands for. */
interface Unknown {
  kind: "unknown";
  found: string;
}

export interface Scaling {
  /** What the weight's entry says of it. */
  dequantized: NonNullable<Entry["dequantized"]>;
  scales: string;
  method: ByChannels | ByGroups | Unknown;
}

/** The weights of one layer, by their names within it. */
type LayerWeights = ReadonlyMap<string, StoredWeight>;

/** The shape is left out where it is the stored one. */
type Plan = [method: Scaling["method"], shape?: number[]];

const unknown = (found: string): Plan => [{ kind: "unknown", found }];

const NO_ZERO_POINTS = "no zero points, which Keras 3.15 keeps only in an export or a checkpoint";
const MISFIT = "shapes that fit none of Keras's modes";

/** For each weight that Keras quantizes, the axes along which its int4 groups run and are packed. */
const INT4_AXES: Record<string, [groups: number, packed: number] | undefined> = {
  kernel: [0, 1],
  embeddings: [1, 1],
  reverse_embeddings: [0, 0],
};

const halved = (shape: number[], axis: number): number[] =>
  shape.with(axis, Math.ceil((shape[axis] as number) / 2));

const areEqual = (a: number[], b: number[]): boolean => String(a) === String(b);

function planGroups(leaf: string, layer: LayerWeights, facts: LayerFacts): Plan {
  const { dtype, shape: stored } = layer.get(leaf) as StoredWeight;
  const scales = layer.get(`${leaf}_scale`) as StoredWeight;
  const zeroPoints = layer.get(`${leaf}_zero`) ?? layer.get("zero_point");
  const groups = layer.get("g_idx") as StoredWeight;
  const areMatrices =
    scales.shape.length === 2 && areEqual((zeroPoints ?? scales).shape, scales.shape);
  if (!areMatrices || groups.shape.length !== 1) return unknown(MISFIT);
  const isTransposed = dtype === "uint8";
  const leaves = facts.mayBeEmbedding ? ["kernel", "embeddings"] : [leaf];
  const layouts = isTransposed ? [[1, 0]] : leaves.map((each) => INT4_AXES[each]);
  const plans = (layouts as [number, number][]).flatMap(([groupAxis, axis]): Plan[] => {
    const shape = scales.shape.with(groupAxis, groups.shape[0] as number);
    // GPTQ packs only values of exactly four bits.
    const isPlain = isTransposed && areEqual(stored, shape);
    if (!isPlain && !areEqual(stored, halved(shape, axis))) return [];
    const floats = isTransposed ? shape.toReversed() : shape;
    if (!zeroPoints) return [[{ kind: "unknown", found: NO_ZERO_POINTS }, floats]];
    const method: ByGroups = {
      kind: "groups",
      packing: isPlain ? undefined : { axis, length: shape[axis] as number },
      zeroPoints: zeroPoints.name,
      groups: groups.name,
      groupAxis,
      isTransposed,
      inputScales: layer.get("awq_scales")?.name,
    };
    return [[method, floats]];
  });
  return plans.length === 1 ? (plans[0] as Plan) : unknown(MISFIT);
}

/** Keras 3.15 stores an int4 kernel as a matrix, and packs it along its outputs. */
function planPackedMatrix(stored: number[], scales: number[], facts: LayerFacts): Plan | undefined {
  const [rows = 0, columns = 0] = [stored[0], scales[0]];
  const shape = [rows, columns];
  if (facts.mode === "int8" || scales.length !== 1 || !areEqual(stored, halved(shape, 1)))
    return undefined;
  const isSure = facts.shape
    ? countOf(facts.shape) === countOf(shape) && (columns > 1 || facts.mode === "int4")
    : columns > 1 && !(facts.mayBeEmbedding && rows === columns);
  const packing = { axis: 1, length: columns };
  return isSure ? [{ kind: "channels", packing, axes: [1] }, shape] : undefined;
}

function planChannels(leaf: string, layer: LayerWeights, facts: LayerFacts): Plan {
  const { dtype, shape: stored } = layer.get(leaf) as StoredWeight;
  const scales = (layer.get(`${leaf}_scale`) as StoredWeight).shape;
  if (dtype !== "int8") return unknown(MISFIT);
  const asMatrix = leaf === "kernel" ? planPackedMatrix(stored, scales, facts) : undefined;
  if (asMatrix) return asMatrix;
  const { mode, shape = stored, keepsAxes } = facts;
  const axes = { embeddings: [0], reverse_embeddings: [1] }[leaf] ?? facts.axes;
  const method: ByChannels = { kind: "channels", axes, keepsAxes };
  if (mode !== "int4" && areEqual(stored, shape)) {
    const mayBePacked = mode !== "int8" && (!facts.shape || shape.includes(1));
    return [{ ...method, mayBePacked }, shape];
  }
  // Any other int4 weight is packed along an axis that has no scales, whose length only a config has.
  const axis = shape.findIndex(
    (_, at) => !axes?.includes(at) && areEqual(stored, halved(shape, at)),
  );
  if (axis < 0 || !facts.shape) return unknown(MISFIT);
  return [{ ...method, packing: { axis, length: shape[axis] as number } }, shape];
}

/** Undefined if the weight with the name `leaf` is not quantized. */
export function scalingOf(
  leaf: string,
  layer: LayerWeights,
  facts: LayerFacts = {},
): Scaling | undefined {
  const [weight, scales] = [layer.get(leaf), layer.get(`${leaf}_scale`)];
  if (!Object.hasOwn(INT4_AXES, leaf) || !weight || !scales) return undefined;
  if (!/^u?int8$/.test(weight.dtype ?? "") || weight.shape.length < 2) return undefined;
  const [method, planned = weight.shape] = (layer.has("g_idx") ? planGroups : planChannels)(
    leaf,
    layer,
    facts,
  );
  const others = [`${leaf}_zero`, "zero_point", "g_idx", "awq_scales"].flatMap(
    (name) => layer.get(name)?.name ?? [],
  );
  // Keras reshapes the matrix of an EinsumDense to the kernel's shape, which only a config has.
  const isStated = facts.shape && countOf(facts.shape) === countOf(planned);
  return {
    dequantized: {
      shape: isStated ? (facts.shape as number[]) : planned,
      parts: [scales.name, ...others],
    },
    scales: scales.name,
    method,
  };
}

// A weight as the pairing sees it.
import { countOf, isSameShape } from "../../base/arrays.js";
import { shortName } from "../../files/listing/names.js";
import { familyOf, type Route, type RouteStep } from "../../files/listing/route.js";
import type { Entry } from "../../files/listing/types.js";
import type { Weight } from "../weights.js";

/** A place in a model: the model itself, a layer, a list or a weight. */
export interface ModelPart {
  step: RouteStep;
  outer: ModelPart | undefined;
  inner: Map<string, ModelPart>;
  /** The shapes of all the weights at this place or further in. */
  shapes: string[];
}

export interface Candidate {
  weight: Weight;
  /** The names of the layers around it, from the outermost on. */
  scope: string[];
  /** Its name within its layer, such as `kernel`, or its position there. */
  leaf: string;
  /** Whether `leaf` is a name. Keras does not store what a layer of the user's own calls its weights. */
  hasLeafName: boolean;
  /** The sizes as text. Undefined if a fault in the file leaves them unknown. */
  shape: string | undefined;
  /** The places on its route. There are none in a file that has only names. */
  places: ModelPart[];
  loader: Route["loader"];
  /** Its position among the weights of its file. */
  position: number;
  /** Its name was made from those of the operations around it, as in a TFLite model. */
  isNamedByOperation: boolean;
}

export type Pair = [a: Candidate, b: Candidate];

const UNNAMED = /^(\d+|variable)$/i;
const CELL = /^(lstm|gru|simple_rnn|conv_lstm)_cell(_\d+)?$/;
const STACK = /^(stacked_rnn_cells|rnn)(_\d+)?$/;

/** The shape that an entry has in its model, which a file may store with more axes of size 1. */
export const shapeInModel = ({ route, shape }: Entry): readonly number[] => route?.shape ?? shape;

const shapeAsFloats = (entry: Entry): readonly number[] =>
  entry.dequantized?.shape ?? shapeInModel(entry);

/**
 * Whether a quantized entry has the values of a weight of this shape. Keras stores some kernels of
 * more axes as a matrix, and reshapes that.
 */
export function standsFor(entry: Entry, shape: readonly number[]): boolean {
  const own = shapeAsFloats(entry);
  const isInt8 = entry.dtype === "int8" && isSameShape(own, entry.shape);
  const mayBeFlat = entry.dequantized && !isInt8 && own.length === 2;
  return mayBeFlat && shape.length > 2 ? countOf(own) === countOf(shape) : isSameShape(own, shape);
}

function placesOn(steps: readonly RouteStep[], model: ModelPart, shape: string): ModelPart[] {
  let outer = model;
  return steps.map((step) => {
    const place: ModelPart = outer.inner.get(step.key) ?? {
      step,
      outer,
      inner: new Map(),
      shapes: [],
    };
    outer.inner.set(step.key, place);
    place.shapes.push(shape);
    return (outer = place);
  });
}

function pathOf({ name, entry }: Weight): string {
  const [alias] = entry.aliases ?? [];
  // A weight that shares its real name goes by its key, which says less of it.
  const goesByKey = alias !== undefined && name === shortName(entry.name);
  // TensorFlow names a variable's value after the operation that gives it.
  return (entry.route?.path ?? (goesByKey ? alias : name)).replace(/:0$/, "");
}

export function candidatesOf(weights: Weight[]): Candidate[] {
  const models = new Map<string | undefined, ModelPart>();
  const keys = new Set(weights.map(({ entry }) => entry.name));
  return weights.map((weight, position) => {
    const { entry } = weight;
    const scope = pathOf(weight).split("/");
    // Keras 3 has dropped this word from a DepthwiseConv2D's kernel, and the others have not.
    // Its checkpoints have a kernel under the attribute `_kernel`.
    const leaf = (scope.pop() as string).replace(/^(depthwise)?_kernel$/, "kernel");
    const isAtPosition = scope.length > 0 && /^\d+$/.test(leaf);
    const isUnknown = entry.error && entry.shape.length === 0;
    // A quantized weight that comes without its scales is to be read as floats.
    const floats = entry.dequantized?.parts.some((part) => keys.has(part))
      ? undefined
      : entry.dequantized;
    const shape = isUnknown ? undefined : String(floats?.shape ?? shapeInModel(entry));
    const model = models.get(entry.file) ?? {
      step: { key: "" },
      outer: undefined,
      inner: new Map(),
      shapes: [],
    };
    models.set(entry.file, model);
    return {
      weight,
      scope,
      leaf,
      hasLeafName: !(entry.route ? UNNAMED.test(familyOf(leaf)) : isAtPosition),
      shape,
      places: placesOn(entry.route?.steps ?? [], model, shape ?? "?"),
      loader: entry.route?.loader,
      position,
      isNamedByOperation: entry.source === "const" && entry.aliases !== undefined,
    };
  });
}

export const hasRoute = ({ places }: Candidate): boolean => places.length > 0;

export const hasOrigin = ({ weight }: Candidate): boolean =>
  weight.entry.route?.origin !== undefined;

export const fullName = ({ scope, leaf }: Candidate): string => [...scope, leaf].join("/");

const isQuantizedFrom = ({ weight: { entry } }: Candidate, { weight }: Candidate): boolean =>
  entry.dequantized !== undefined && standsFor(entry, shapeAsFloats(weight.entry));

export const shapesAgree = (a: Candidate, b: Candidate): boolean =>
  a.shape === b.shape ||
  a.shape === undefined ||
  b.shape === undefined ||
  isQuantizedFrom(a, b) ||
  isQuantizedFrom(b, a);

export const leavesAgree = (a: Candidate, b: Candidate): boolean =>
  a.leaf === b.leaf || !a.hasLeafName || !b.hasLeafName;

/** The very same name is no guess, so such a pair is made even if its shapes differ. */
export const haveSameName = (a: Candidate, b: Candidate): boolean =>
  (a.hasLeafName || !a.weight.entry.route) && fullName(a) === fullName(b);

/** Formats differ in whether they name the one cell of a recurrent layer. A stack's cells have to be. */
export const withoutCell = (scope: string[]): string[] =>
  scope.length > 1 && CELL.test(scope.at(-1) as string) && !STACK.test(scope.at(-2) as string)
    ? scope.slice(0, -1)
    : scope;

/** The name of the innermost layer around a weight. */
export const layerName = ({ scope }: Candidate): string => withoutCell(scope).at(-1) ?? "";

/** It is the same for the weights of one layer. An export may give several layers one name. */
export const layerOf = ({ places, scope }: Candidate): unknown =>
  places.at(-1)?.outer ?? scope.join("/");

// The layers that take several tensors, and the arithmetic that a model may have in their place.
import { type Call, isValue, type Rule, type Value } from "../call.js";
import { WITHOUT_MASK } from "../masks.js";
import { shown } from "../settings.js";
import type { Shape } from "../target.js";
import { addRescaling, broadcastsTo, type Constant, mapConstant } from "./rescaling.js";
import { fromFirst } from "./usual-settings.js";

const MAX_DOT_RANK = 3;
/** The least sum of squares by whose root each library normalizes a vector. */
const LEAST_SQUARES = { tfjs: 1e-7, keras2: 1e-12, keras3: 1e-14 };

/** A shape of a lower rank has its missing axes after the batch. */
function broadcast(shapes: Shape[]): Shape {
  const rank = shapes.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from({ length: rank }, (_, axis) => {
    const sizes = shapes.map((shape) => {
      const at = axis === 0 ? 0 : axis - rank + shape.length;
      return axis > 0 && at < 1 ? 1 : (shape[at] ?? null);
    });
    return sizes.includes(null) ? null : (sizes.find((size) => size !== 1) ?? 1);
  });
}

const haveOneRank = (values: Value[]): boolean =>
  values.every(({ shape }) => shape.length === values[0]?.shape.length);

function addMerge(call: Call, className: string, from: Value[]): Value {
  if (from.length < 2) call.refuse("TensorFlow.js merges no fewer than two tensors");
  call.require(call.around.steps.length === 0 || haveOneRank(from), "its inputs differ in rank");
  return call.add(className, {}, { from, shape: broadcast(from.map(({ shape }) => shape)) });
}

const negated = (call: Call, value: Value): Value =>
  addRescaling(call, { scale: -1 }, { from: [value], part: "negated" });

function merge(call: Call): Value {
  const { inputs, layer, translation } = call;
  if (translation.isKeras3 && inputs.some(({ mask }) => mask))
    call.refuse(`TensorFlow.js would merge the masked steps too; ${WITHOUT_MASK}`);
  if (layer.className !== "Subtract") return addMerge(call, layer.className, inputs);
  return addMerge(call, "Add", [
    call.input,
    ...inputs.slice(1).map((value) => negated(call, value)),
  ]);
}

/** TensorFlow.js takes any negative axis for the last. */
function concatenate(call: Call): Value {
  const { inputs, shape } = call;
  const [stated = -1] = call.settings.integers("axis", [-1]);
  if (inputs.length === 1) return call.add("Activation", { activation: "linear" });
  const axis = fromFirst(stated, shape);
  call.require(axis > 0 || call.around.steps.length === 0, "it joins batches");
  const sizes = inputs.map((input) => input.shape[axis] ?? NaN);
  const joined = sizes.reduce((sum, size) => sum + size, 0);
  const result = shape.map((size, at) =>
    at !== axis ? size : Number.isNaN(joined) ? null : joined,
  );
  const rest = inputs.map((input) => String(input.shape.filter((_, at) => at !== axis)));
  call.require(
    new Set(rest).size === 1,
    "TensorFlow.js needs the other axes all fixed, or all open",
  );
  return call.add(
    "Concatenate",
    { axis: axis + call.around.steps.length },
    { from: inputs, shape: result },
  );
}

function dot(call: Call): Value {
  const { settings, inputs } = call;
  const [left = [], right = []] = inputs.map(({ shape }) => shape);
  const [first = 1, second = first] = settings.integers("axes");
  const axes = [fromFirst(first, left), fromFirst(second, right)];
  if (inputs.length !== 2 || call.around.steps.length > 0)
    call.refuse("TensorFlow.js has it only for two tensors, and not inside a TimeDistributed");
  call.require(
    Math.max(left.length, right.length) <= MAX_DOT_RANK,
    `TensorFlow.js has it only up to rank ${MAX_DOT_RANK}`,
  );
  const kept = [left, right].flatMap((shape, side) =>
    shape.filter((_, axis) => axis > 0 && axis !== axes[side]),
  );
  const shape = [left[0] ?? null, ...(kept.length > 0 ? kept : [1])];
  const normalize = settings.flag("normalize");
  // Scaling changes no direction, and moves the least length of TensorFlow.js to that of Keras.
  const least = call.translation.isKeras3 ? LEAST_SQUARES.keras3 : LEAST_SQUARES.keras2;
  const scale = Math.sqrt(LEAST_SQUARES.tfjs / least);
  const from = normalize
    ? inputs.map((input) => addRescaling(call, { scale }, { from: [input], part: "scaled" }))
    : inputs;
  return call.add("Dot", { axes, normalize }, { from, shape });
}

/** The operators go by their classes in Keras 3, and their functions in Keras 2. */
const OPERATORS = new Map<unknown, string>([
  ...["Add", "__operators__.add", "math.add"].map((name) => [name, "+"] as const),
  ...["Subtract", "math.subtract"].map((name) => [name, "-"] as const),
  ...["Multiply", "math.multiply"].map((name) => [name, "*"] as const),
  ...["TrueDivide", "Divide", "math.truediv", "math.divide"].map((name) => [name, "/"] as const),
]);

/** Keras 3 has layers of the same names as its operations, which take one list. */
export function operatorOf({ layer, args }: Call): string | undefined {
  if (layer.className === "TFOpLambda") return OPERATORS.get(layer.settings.function);
  return args.length === 2 ? OPERATORS.get(layer.className) : undefined;
}

/** Keras 2 has a tensor in a list of one. */
const operandOf = (given: unknown): unknown =>
  Array.isArray(given) && given.length === 1 && isValue(given[0]) ? given[0] : given;

/** What `x + 3` or `x * y` leaves in a model. */
function arithmetic(call: Call): Value {
  const operator = operatorOf(call);
  call.settings.ignore("function");
  const [left, right] = [call.args[0], call.args[1] ?? call.kwargs.y].map(operandOf);
  if (isValue(left) && isValue(right) && operator !== "/") {
    const isUnknown = right.shape.length === 0;
    call.require(isUnknown || haveOneRank([left, right]), "its operands differ in rank");
    const from = [left, operator === "-" ? negated(call, right) : right];
    return addMerge(call, operator === "*" ? "Multiply" : "Add", from);
  }
  const isFirst = !isValue(left);
  const constant = isFirst ? left : right;
  if (operator === "/" && isValue(right)) {
    call.refuse("TensorFlow.js has no layer that divides by a tensor");
    return call.input;
  }
  const changed = (change: (value: number) => number): Constant =>
    broadcastsTo(constant, call.shape) ? mapConstant(constant, change) : NaN;
  const signed = changed((value) => (operator === "-" && !isFirst ? -value : value));
  const operand = operator === "/" ? changed((value) => 1 / value) : signed;
  if (!broadcastsTo(operand, call.shape))
    call.refuse(
      `its constant ${shown(constant)} is larger than its input, or gives no finite result`,
    );
  if (operator === "*" || operator === "/") return addRescaling(call, { scale: operand });
  return addRescaling(call, { scale: operator === "-" && isFirst ? -1 : 1, offset: operand });
}

export const ARITHMETIC: Rule = { translate: arithmetic, mask: "changes", kwargs: ["y", "name"] };

export const MERGING: Record<string, Rule> = {
  Concatenate: { translate: concatenate, mask: "changes" },
  Dot: { translate: dot },
};
for (const name of ["Add", "Subtract", "Multiply", "Average", "Maximum", "Minimum"])
  MERGING[name] = { translate: merge, mask: "changes" };

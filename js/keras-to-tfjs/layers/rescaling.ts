// Scaling and shifting by constants. The Rescaling of TensorFlow.js takes arrays, and broadcasts them.
import { isSameShape } from "../../base/arrays.js";
import type { Addition, Call, Value } from "../call.js";
import type { Shape } from "../target.js";

/** A number, or an array of any rank. */
export type Constant = number | Constant[];

export interface Scaling {
  scale: Constant;
  offset: Constant;
}

/** This many digits tell any two float32 values apart. */
const FLOAT32_DIGITS = 9;

export const addRescaling = (call: Call, scaling: Partial<Scaling>, addition?: Addition): Value =>
  call.add("Rescaling", { scale: 1, ...scaling }, addition);

export const mapConstant = (constant: Constant, change: (value: number) => number): Constant =>
  Array.isArray(constant) ? constant.map((item) => mapConstant(item, change)) : change(constant);

/** Undefined unless the value is a finite number, or a regular array of them. */
function shapeOfConstant(value: unknown): number[] | undefined {
  if (!Array.isArray(value)) return Number.isFinite(value) ? [] : undefined;
  const [first, ...others] = value.map(shapeOfConstant);
  const isRegular = first && others.every((shape) => shape && isSameShape(shape, first));
  return isRegular ? [value.length, ...first] : undefined;
}

/** Whether the value is a constant that leaves a tensor's shape as it is. An empty shape is unknown. */
export function broadcastsTo(value: unknown, shape: Shape): value is Constant {
  const sizes = shapeOfConstant(value);
  if (!sizes || shape.length === 0) return sizes !== undefined;
  const fits = (size: number, axis: number): boolean =>
    size === 1 || size === shape.at(axis - sizes.length);
  return sizes.length <= shape.length && sizes.every(fits);
}

function nest(values: number[], [size = 1, ...inner]: number[]): Constant[] {
  if (inner.length === 0) return values;
  const length = values.length / size;
  return Array.from({ length: size }, (_, at) =>
    nest(values.slice(at * length, (at + 1) * length), inner),
  );
}

/** A constant with one number for each place along some axes of a call's input. */
export class AxisConstant {
  /** A config can hold this array at once. It is empty until `fill` is called. */
  readonly items: Constant[] = [];

  constructor(
    readonly call: Call,
    readonly axes: number[],
  ) {}

  fill(values: number[]): void {
    const { call, axes } = this;
    if (!values.map(Math.fround).every(Number.isFinite))
      call.refuse("its statistics are not finite numbers; the training has probably diverged");
    const sizes = call.shape.map((size, axis) => (axes.includes(axis) ? (size ?? 1) : 1));
    const rounded = values.map((value) => Number(value.toPrecision(FLOAT32_DIGITS)));
    const items = values.length === 1 ? rounded : nest(rounded, sizes.slice(axes[0]));
    for (const item of items) this.items.push(item);
  }
}

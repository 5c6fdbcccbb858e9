// The JavaScript half of src/bindings/arguments.h.
import { ARRAY_TYPES, FLOAT64, typedArrayName } from "../runtime/arrays.js";
import { type Handle, type Host, NO_HANDLE } from "../runtime/host.js";
import type { NumericArray } from "../runtime/types.js";

/** An absent array crosses as an empty one. */
export type Argument = number | NumericArray | undefined;

const TYPES_BY_NAME = /* @__PURE__ */ new Map<unknown, number>(
  /* @__PURE__ */ ARRAY_TYPES.map(({ name }, type) => [name, type]),
);

/** Gives the two values from which C++ makes its `Arguments`. */
export function send(host: Host, list: readonly Argument[]): [numbers: Handle, count: number] {
  const numbers: number[] = [];
  for (const item of list) {
    if (typeof item === "number") numbers.push(item);
    else if (item === undefined) numbers.push(NO_HANDLE, 0);
    else numbers.push(host.hold(item, TYPES_BY_NAME.get(typedArrayName(item))), item.byteLength);
  }
  return [host.hold(new Float64Array(numbers), FLOAT64), numbers.length];
}

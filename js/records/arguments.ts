// The JavaScript half of src/bindings/bridge/arguments.h.
import { ARRAY_TYPES, FLOAT64, typedArrayName } from "../base/arrays.js";
import { type Handle, type Host, NO_HANDLE } from "../wasm/host.js";
import type { NumericArray } from "../base/types.js";

const TYPES_BY_NAME = /* @__PURE__ */ new Map<unknown, number>(
  /* @__PURE__ */ ARRAY_TYPES.map(({ name }, type) => [name, type]),
);

/** The handle of a struct that has been sent. Its type keeps it from being taken for another. */
export type Sent<Struct> = Handle & { readonly struct: Struct };

type Write<Struct> = (out: Members, value: Struct) => void;

/** The members of some structs of one type, as the doubles that C++ reads. */
class Members {
  readonly numbers: number[] = [];

  constructor(readonly host: Host) {}

  number(value: number): void {
    this.numbers.push(value);
  }

  array(value: NumericArray | undefined): void {
    if (value === undefined) {
      this.numbers.push(NO_HANDLE, 0);
    } else {
      const type = TYPES_BY_NAME.get(typedArrayName(value));
      this.numbers.push(this.host.hold(value, type), value.byteLength);
    }
  }

  list<Item>(layout: Layout<Item>, items: readonly Item[] | undefined): void {
    this.array(items?.length ? layout.pack(this.host, items) : undefined);
  }
}

/** Sends one type of struct. The build makes each of these from the struct's C++. */
export class Layout<Struct> {
  constructor(readonly write: Write<Struct>) {}

  pack(host: Host, items: readonly Struct[]): Float64Array {
    const out = new Members(host);
    for (const item of items) this.write(out, item);
    return new Float64Array(out.numbers);
  }

  send(host: Host, value: Struct): Sent<Struct> {
    return host.hold(this.pack(host, [value]), FLOAT64) as Sent<Struct>;
  }
}

export const HOST_ARRAY = /* @__PURE__ */ new Layout<NumericArray>((out, array) => {
  out.array(array);
});

// The JavaScript half of src/core/base/host.h: it copies bytes between the arrays of one call and
// the module's memory. It decides nothing.
import { NO_HANDLE } from "../generated/core/base/host.js";
import type { ErrorCode } from "../generated/tables.js";
import type { ResourceHandle, Variant } from "../base/types.js";
import {
  ARRAY_TYPES,
  type ArrayType,
  byteLengthOf,
  DTYPE_LIST,
  type DTypeRow,
  FLOAT64,
  lengthOf,
  MAX_RANK,
  shiftOf,
  UINT32,
  UINT8,
} from "../base/arrays.js";
import type { Checked } from "../base/check.js";
import { copyShort, MAX_SHORT_COPY } from "./short-copy.js";
import { type Handle, ValueTable } from "./value-table.js";

export { type Handle, NO_HANDLE };

/** Below this, zeroing an array costs less than Node's way around it. */
const WORTH_NOT_ZEROING = 1 << 16;

function emptyVariant(metadata: Uint8Array): Variant {
  return { typeName: "", metadata, tensors: [] };
}

function emptyHandle(): ResourceHandle {
  return {
    device: "",
    container: "",
    name: "",
    hashCode: 0n,
    maybeTypeName: "",
    dtypesAndShapes: [],
  };
}

export class Host extends ValueTable {
  /** A call that fails sets this. */
  failure: { code: ErrorCode; message: string; offset?: number } | undefined;

  readonly fail = (error: Handle): void => {
    this.failure = this.values[error] as Host["failure"];
  };

  readonly outOfMemory = (): never => {
    throw new RangeError("the module's memory cannot grow");
  };

  #range(handle: Handle, offset: number, size: number): Uint8Array {
    const array = this.values[handle] as ArrayBufferView;
    return new Uint8Array(array.buffer, array.byteOffset + offset, size);
  }

  #tryHold(type: number, make: (Type: ArrayType) => unknown): Handle {
    try {
      return this.hold(make(ARRAY_TYPES[type] as ArrayType), type);
    } catch {
      return NO_HANDLE;
    }
  }

  readonly read = (from: Handle, offset: number, size: number, to: number): void => {
    const array = this.values[from] as Float64Array | number[];
    if (Array.isArray(array)) {
      // A plain array of numbers stands for a Float64Array, which need then never be made.
      const heap = this.heapOf(FLOAT64);
      const shift = (to >> 3) - offset / 8;
      for (let i = offset / 8, end = i + size / 8; i < end; i++)
        heap[i + shift] = array[i] as number;
      return;
    }
    // Copying a whole array needs no view of it, which for a small one is most of the cost.
    const type = this.types[from] as number;
    if (size === byteLengthOf(array) && (type === UINT8 || (to & 7) === 0)) {
      this.heapOf(type).set(array, to >> shiftOf(type));
    } else {
      this.heap().set(this.#range(from, offset, size), to);
    }
  };

  readonly readSpaced = (
    from: Handle,
    offset: number,
    size: number,
    step: number,
    count: number,
    to: number,
  ): void => {
    const source = this.#range(from, 0, byteLengthOf(this.values[from] as Uint8Array));
    const heap = this.heap();
    for (let left = count; left > 0; left--, offset += step)
      for (let i = 0; i < size; i++) heap[to++] = source[offset + i] as number;
  };

  readonly write = (from: number, to: Handle, offset: number, size: number): void => {
    this.#range(to, offset, size).set(this.heapRange(from, size));
  };

  readonly copy = (from: Handle, offset: number, size: number, to: Handle, at: number): void => {
    const source = this.values[from] as Float64Array;
    const type = this.types[from] as number;
    if (size === byteLengthOf(source) && type === this.types[to]) {
      (this.values[to] as Float64Array).set(source, at / (1 << shiftOf(type)));
    } else {
      this.#range(to, at, size).set(this.#range(from, offset, size));
    }
  };

  readonly allocate = (type: number, size: number, zeroed: number): Handle => {
    const node = (globalThis as Partial<typeof globalThis>).Buffer;
    return this.#tryHold(type, (Type) =>
      zeroed || size < WORTH_NOT_ZEROING || !node
        ? new Type(size / Type.BYTES_PER_ELEMENT)
        : new Type(node.allocUnsafeSlow(size).buffer),
    );
  };

  readonly adopt = (type: number, from: number, size: number): Handle => {
    const heap = this.heapOf(type);
    const shift = shiftOf(type);
    return this.hold(heap.slice(from >> shift, (from + size) >> shift), type);
  };

  readonly clone = (type: number, from: Handle, offset: number, size: number): Handle => {
    // This constructor, unlike the others, does not zero the memory first.
    return this.#tryHold(
      type,
      (Type) => new Type(new Uint8Array(this.#range(from, offset, size)).buffer),
    );
  };

  readonly view = (type: number, from: Handle, offset: number, size: number): Handle => {
    const { buffer, byteOffset } = this.values[from] as ArrayBufferView;
    const Type = ARRAY_TYPES[type] as ArrayType;
    const start = byteOffset + offset;
    if (start % Type.BYTES_PER_ELEMENT !== 0) return NO_HANDLE;
    return this.hold(new Type(buffer, start, size / Type.BYTES_PER_ELEMENT), type);
  };

  readonly makeStrings = (bytes: Handle, spanArray: Handle, count: number): Handle => {
    const { buffer, byteOffset } = this.values[bytes] as Uint8Array;
    const spans = this.values[spanArray] as Uint32Array;
    return this.#tryHold(UINT8, () => {
      const strings = new Array<Uint8Array>(count);
      const distinct = spans.length / 2;
      for (let i = 0; i < distinct; i++) {
        strings[i] = new Uint8Array(
          buffer,
          byteOffset + (spans[2 * i] as number),
          spans[2 * i + 1],
        );
      }
      return strings.fill(strings[distinct - 1] ?? new Uint8Array(0), distinct);
    });
  };

  readonly stringSizes = (list: Handle, first: number, count: number, to: number): void => {
    const sizes = this.values[list + 1] as Uint32Array;
    this.heapOf(UINT32).set(sizes.subarray(first, first + count), to >> 2);
  };

  readonly readStrings = (
    list: Handle,
    first: number,
    count: number,
    offsetsAt: number,
    to: number,
  ): void => {
    const strings = this.values[list] as Uint8Array[];
    const sizes = this.values[list + 1] as Uint32Array;
    const heap = this.heap();
    const offsets = new Int32Array(heap.buffer, offsetsAt, count);
    const view = new DataView(heap.buffer);
    for (let i = 0; i < count; i++) {
      const string = strings[first + i] as Uint8Array;
      const size = sizes[first + i] as number;
      const start = to + (offsets[i] as number);
      if (string.length !== size) throw new TypeError("a string was resized");
      if (size <= MAX_SHORT_COPY) copyShort(string, size, view, start);
      else heap.set(string, start);
    }
  };

  readonly stringAt = (list: Handle, index: number): Handle => {
    return this.hold((this.values[list] as Uint8Array[])[index]);
  };

  readonly printNumber = (value: number, to: number): void => {
    const text = String(value);
    const heap = this.heap();
    for (let i = 0; i < text.length; i++) heap[to + i] = text.charCodeAt(i);
  };

  readonly makeTensor = (
    number: number,
    shapeAt: number,
    rank: number,
    dataHandle: Handle,
    count: number,
  ): Handle => {
    const shape = this.numbers(shapeAt, rank);
    const dtype = (DTYPE_LIST[number - 1] as DTypeRow).name;
    const data = this.values[dataHandle];
    if (dtype === "variant" || dtype === "resource") {
      const objects = data as unknown[];
      const none = new Uint8Array(0);
      while (objects.length < count)
        objects.push(dtype === "variant" ? emptyVariant(none) : emptyHandle());
    }
    return this.hold({ dtype, shape, data });
  };

  readonly describe = (handle: Handle, to: number): void => {
    const { dtype, shape, data, sizes } = this.values[handle] as Checked;
    const heap = this.heapOf(FLOAT64);
    const rank = Math.min(shape.length, MAX_RANK + 1);
    let at = to >> 3;
    heap[at++] = dtype.number;
    heap[at++] = this.hold(data, dtype.type);
    if (sizes) this.hold(sizes); // The handle after a list of strings.
    heap[at++] = lengthOf(data);
    heap[at++] = rank;
    for (let axis = 0; axis < rank; axis++) heap[at++] = shape[axis] as number;
  };
}

// The JavaScript half of src/bindings/bridge/js_value.h: the values that C++ names by handle during
// one call, and the module's memory. The members that are arrow functions are the module's imports.
import { ARRAY_TYPES, byteLengthOf, FLOAT64, INT32, lengthOf, UINT8 } from "../base/arrays.js";
import type { NumericArray } from "../base/types.js";
import {
  FALSE_HANDLE,
  INTEGER_LIMIT,
  NULL_HANDLE,
  TRUE_HANDLE,
  UNDEFINED_HANDLE,
  ZERO_HANDLE,
} from "../generated/bindings/bridge/js-value.js";
import { heapText, writeText } from "./recent-text.js";

/** A handle names a value until the call returns. */
export type Handle = number;

/** The values that have the same handles in every call, in the order of those handles. */
const CONSTANTS = [undefined, null, true, false];
/** A table that has grown past this is replaced, which is faster than emptying it. */
const MAX_KEPT_HANDLES = 1024;
const WORD_SLOTS = 1024;

export class ValueTable {
  memory!: WebAssembly.Memory;

  protected values: unknown[] = [...CONSTANTS];
  /** For each typed array, its index in ARRAY_TYPES. */
  protected types: number[] = CONSTANTS.map(() => UINT8);
  #count = CONSTANTS.length;
  /** Each Literal that was last read, at a place that follows from its address. */
  readonly #words = new Array<{ address: number; text: string } | undefined>(WORD_SLOTS);
  #heapBytes: Uint8Array = new Uint8Array(0);
  #heaps: NumericArray[] = [];
  #buffer = this.#heapBytes.buffer;

  /** `type` is the index in ARRAY_TYPES, if the value is a typed array. */
  hold(value: unknown, type = UINT8): Handle {
    this.values[this.#count] = value;
    this.types[this.#count] = type;
    return this.#count++;
  }

  /** Gives the first of their handles, which follow one another. */
  holdAll(arrays: readonly NumericArray[], type: number): Handle {
    const first = this.#count;
    for (const array of arrays) this.hold(array, type);
    return first;
  }

  /** Holds a value that may be a constant or a small integer, which C++ knows by their handles alone. */
  holdAny(value: unknown): Handle {
    if (value === undefined) return UNDEFINED_HANDLE;
    if (value === null) return NULL_HANDLE;
    if (typeof value === "number" && Math.abs(value) < INTEGER_LIMIT && Object.is(value | 0, value))
      return ZERO_HANDLE + value;
    if (typeof value === "boolean") return value ? TRUE_HANDLE : FALSE_HANDLE;
    return this.hold(value);
  }

  value(handle: Handle): unknown {
    return handle > ZERO_HANDLE - INTEGER_LIMIT ? handle - ZERO_HANDLE : this.values[handle];
  }

  readonly lengthOf = (array: Handle): number => {
    return lengthOf(this.values[array] as unknown[]);
  };

  readonly numberOf = (number: Handle): number => this.values[number] as number;

  readonly bitsOf = (integer: Handle): bigint => {
    return BigInt(this.values[integer] as number | bigint);
  };

  readonly isString = (handle: Handle): boolean => {
    return typeof this.value(handle) === "string";
  };

  /** Ends a call. */
  release(): void {
    if (this.#count > MAX_KEPT_HANDLES) {
      this.values = this.values.slice(0, CONSTANTS.length);
      this.types = this.types.slice(0, CONSTANTS.length);
    } else {
      for (let i = CONSTANTS.length; i < this.#count; i++) this.values[i] = undefined;
    }
    this.#count = CONSTANTS.length;
  }

  /** The module's memory. Growing the memory detaches its views, which leaves them empty. */
  heap(): Uint8Array {
    if (this.#heapBytes.length === 0) {
      const buffer = (this.#buffer = this.memory.buffer);
      this.#heapBytes = new Uint8Array(buffer);
      this.#heaps = ARRAY_TYPES.map((Type) => new Type(buffer));
    }
    return this.#heapBytes;
  }

  /** This takes a third of the time of `subarray`. */
  protected heapRange(from: number, size: number): Uint8Array {
    this.heap();
    return new Uint8Array(this.#buffer, from, size);
  }

  /** The memory as one of ARRAY_TYPES, which all have the methods of a Float64Array. */
  heapOf(type: number): Float64Array {
    this.heap();
    return this.#heaps[type] as Float64Array;
  }

  /** The text of a C++ Literal. */
  word(address: number): string {
    const known = this.#words[address % WORD_SLOTS];
    if (known?.address === address) return known.text;
    const text = heapText(this.heap(), address, this.heap().indexOf(0, address) - address);
    this.#words[address % WORD_SLOTS] = { address, text };
    return text;
  }

  protected numbers(from: number, count: number): number[] {
    const heap = this.heapOf(FLOAT64);
    const numbers = new Array<number>(count);
    for (let i = 0; i < count; i++) numbers[i] = heap[(from >> 3) + i] as number;
    return numbers;
  }

  readonly makeNumber = (number: number): Handle => this.hold(number);

  readonly makeBigInt = (bits: bigint, isSigned: number): Handle => {
    return this.hold(isSigned ? bits : BigInt.asUintN(64, bits));
  };

  readonly makeList = (from: number, count: number): Handle => {
    const handles = this.heapOf(INT32);
    const list = new Array<unknown>(count);
    for (let i = 0; i < count; i++) list[i] = this.value(handles[(from >> 2) + i] as number);
    return this.hold(list);
  };

  readonly makeWord = (address: number): Handle => {
    return this.hold(this.word(address));
  };

  readonly makeText = (from: number, size: number): Handle => {
    return this.hold(heapText(this.heap(), from, size));
  };

  readonly makeNumbers = (from: number, count: number): Handle => {
    return this.hold(this.numbers(from, count));
  };

  /** Each property is the address of its key, and then the handle of its value. */
  readonly makeObject = (from: number, count: number): Handle => {
    const properties = this.heapOf(INT32);
    const object: Record<string, unknown> = {};
    for (let at = from >> 2, end = at + 2 * count; at < end; at += 2) {
      const value = this.value(properties[at + 1] as number);
      if (value !== undefined) object[this.word(properties[at] as number)] = value;
    }
    return this.hold(object);
  };

  readonly set = (object: Handle, key: number, value: Handle): void => {
    (this.values[object] as Record<string, unknown>)[this.word(key)] = this.value(value);
  };

  readonly setEntry = (record: Handle, from: number, size: number, handle: Handle): void => {
    const object = this.values[record] as Record<string, unknown>;
    const name = heapText(this.heap(), from, size);
    const value = this.value(handle);
    // Assignment would take this name for the prototype.
    if (name !== "__proto__") object[name] = value;
    else
      Object.defineProperty(object, name, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
  };

  readonly push = (array: Handle, value: Handle): void => {
    (this.values[array] as unknown[]).push(this.value(value));
  };

  readonly get = (object: Handle, key: number): Handle => {
    return this.holdAny((this.values[object] as Record<string, unknown>)[this.word(key)]);
  };

  /** As `get`, for a typed array of a known type. It also stores the array's size in bytes. */
  readonly getArray = (object: Handle, key: number, type: number, sizeAt: number): Handle => {
    const array = (this.values[object] as Record<string, NumericArray>)[this.word(key)];
    if (array === undefined) return UNDEFINED_HANDLE;
    this.heapOf(FLOAT64)[sizeAt >> 3] = byteLengthOf(array);
    return this.hold(array, type);
  };

  readonly at = (array: Handle, index: number): Handle => {
    return this.holdAny((this.values[array] as unknown[])[index]);
  };

  /** Gives the number of bytes that it wrote, or a larger room if that one may be too small. */
  readonly writeText = (text: Handle, to: number, room: number): number => {
    return writeText(this.values[text] as string, this.heap(), to, room);
  };
}

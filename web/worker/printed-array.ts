// Reads a tensor as Python prints it: a list, a NumPy array or scalar, a tf.Tensor or a variable.
import { type DType, dtypeInfo, tensor, type Tensor, type TensorValues } from "tensorproto";
import { product } from "../display/geometry.js";
import { shapeText } from "../display/words.js";
import { bytesOf, unescapePython, unfenced } from "./paste.js";

/** A number stays text until the dtype is known, since an int64 may not fit a double. */
type Leaf = { digits: string } | { re: number; im: number } | boolean | Uint8Array;
type Nested = Leaf | Nested[];

const REAL = String.raw`(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|nan|inf(?:inity)?)`;
/** NumPy pads a complex number between its parts, as in `1. +2.j`. */
const COMPLEX = new RegExp(String.raw`\(?(?:([+-]?${REAL}) *(?=[+-]))?([+-]?${REAL})j\)?`, "iy");
const NUMBER = new RegExp(String.raw`[+-]?${REAL}(?![\w.+-])`, "iy");
const BOOL = /(?:np\.)?(true|false)_?\b/iy;
const STRING = /(b?)(?:'([^'\\]*(?:\\[^][^'\\]*)*)'|"([^"\\]*(?:\\[^][^"\\]*)*)")/y;
const CALL = /(?:tf\.Tensor|(?:np\.|numpy\.)?array|np\.(\w+))\(/y;
const SHAPE = /shape=\(([\d\s,]*)\)/y;
const DTYPE = /dtype=(?:np\.)?['"]?([<>|]?\w+)['"]?/y;
/** The start of `<tf.Tensor: shape=(), dtype=float32, numpy=3.5>`, and of TensorFlow's and Keras's variables. */
const OBJECT =
  /<(?:tf\.Tensor:(?: id=\d+,)?|tf\.Variable '[^']*'|(?:Keras)?Variable(?: path=[^,]*,)?)/y;

/** What may stand before a value: a notebook's prompt, or an assignment. */
const PREFIX = /^(?:Out\[\d+\]:\s*)?(?:\w+\s*=\s*)?/;
const IS_PRINTED =
  /^(?:\[(?![\s[]*\{)|tf\.Tensor\(|(?:np|numpy)\.\w|array\(|<(?:tf\.Tensor:|tf\.Variable|Variable))/;
const NOT_READ: [start: RegExp, message: string][] = [
  [
    /^<?tf\.RaggedTensor/,
    "A printed RaggedTensor is not read. Print its to_tensor() or its flat_values.",
  ],
  [
    /^<?(?:tf\.)?SparseTensor/,
    "A printed SparseTensor is not read. Print tf.sparse.to_dense() of it.",
  ],
  [
    /^(?:Parameter containing:\s*)?tensor\(/,
    "A printed PyTorch tensor is not read. Print its numpy().",
  ],
  [/^masked_array\(/, "A printed masked array is not read. Print its filled()."],
  [
    /^<?(?:Keras(?:Tensor|Variable)|TensorSpec|Tensor\("|tf\.Tensor ')/,
    "This is a tensor's description, printed without any values.",
  ],
];

const realOf = (digits = "0"): number => Number(digits.replace(/inf(inity)?/i, "Infinity"));

class Reader {
  dtype: string | undefined;
  shape: number[] | undefined;
  readonly leaves: Leaf[] = [];
  #at = 0;
  #depth = 0;

  constructor(readonly text: string) {}

  /** Passes over spaces, and then over the pattern if that comes next. */
  #take(pattern: RegExp): RegExpExecArray | null {
    while (/\s/.test(this.text.charAt(this.#at))) this.#at++;
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #fail(expected: string): never {
    const [rest] = /^.{0,20}/.exec(this.text.slice(this.#at))!;
    throw new Error(`Expected ${expected}, found ${rest ? `"${rest}"` : "the end of the text"}.`);
  }

  /** The dtype of an outer object counts, since TensorFlow's `string` is NumPy's `object`. */
  #noteDType(name: string): void {
    const isString = /^(?:[<>|]?[SU]\d+|object|str_|bytes_)$/.test(name);
    const dtype = isString ? "string" : name.replace(/_$/, "");
    if (this.#depth > 0 && dtype !== (this.dtype ?? dtype))
      throw new Error(`Expected values of one dtype, found ${this.dtype} and ${dtype}.`);
    this.dtype = dtype;
  }

  #attributes(): void {
    for (;;) {
      this.#take(/,/y);
      const [shape, dtype] = [this.#take(SHAPE), this.#take(DTYPE)];
      if (shape && this.#depth > 0)
        throw new Error("A list of empty or shortened arrays is not read. Paste one of them.");
      if (shape) this.shape = shape[1]!.match(/\d+/g)?.map(Number) ?? [];
      if (dtype) this.#noteDType(dtype[1]!);
      if (!shape && !dtype) return;
    }
  }

  #leaf(): Leaf {
    const complex = this.#take(COMPLEX);
    if (complex) return { re: realOf(complex[1]), im: realOf(complex[2]) };
    const number = this.#take(NUMBER);
    if (number) return { digits: number[0] };
    const bool = this.#take(BOOL);
    if (bool) return bool[1]!.toLowerCase() === "true";
    const [, isBytes, single, double] =
      this.#take(STRING) ?? this.#fail("a value or a closing bracket");
    const body = unescapePython(single ?? double!, isBytes ? "bytes" : "text");
    return isBytes ? bytesOf(body) : new TextEncoder().encode(body);
  }

  #list(): Nested[] {
    const items: Nested[] = [];
    this.#depth++;
    while (!this.#take(/\]/y)) {
      items.push(this.#value());
      this.#take(/,/y);
    }
    this.#depth--;
    return items;
  }

  #value(): Nested {
    if (this.#take(/\.\.\./y)) {
      throw new Error(
        'Python has left out some values, where it prints "...". ' +
          "It prints them all after np.set_printoptions(threshold=sys.maxsize).",
      );
    }
    if (this.#take(/\[/y)) return this.#list();
    const [isObject, call] = [this.#take(OBJECT), this.#take(CALL)];
    if (!isObject && !call) return this.leaves[this.leaves.push(this.#leaf()) - 1]!;
    if (isObject) this.#attributes();
    if (isObject && !this.#take(/(?:numpy|value)=/y)) this.#fail('the values, after "numpy="');
    const stated = isObject ? this.dtype : call![1];
    const value = this.#value();
    this.#attributes();
    if (stated) this.#noteDType(stated);
    if (!this.#take(isObject ? />/y : /\)/y)) this.#fail(isObject ? '">"' : '")"');
    return value;
  }

  read(): Nested {
    const value = this.#value();
    if (!this.#take(/[,;]?\s*$/y)) this.#fail("nothing after the array");
    return value;
  }
}

const isNumber = (leaf: Leaf): leaf is { digits: string } =>
  Object.hasOwn(Object(leaf) as object, "digits");
const isInteger = (leaf: Leaf): boolean => isNumber(leaf) && /^-?\d+$/.test(leaf.digits);

/** NumPy prints no dtype where it is the default for the values. */
function defaultDType(leaves: Leaf[]): DType {
  if (leaves.length === 0) return "float64";
  if (leaves.every(isInteger)) return "int64";
  if (leaves.every(isNumber)) return "float64";
  if (leaves.every((leaf) => typeof leaf === "boolean")) return "bool";
  return leaves.some((leaf) => leaf instanceof Uint8Array) ? "string" : "complex128";
}

/** Gives `null` for text that is no printed tensor, and throws for one that cannot be read. */
export function printedArray(pasted: string): Tensor | null {
  const text = unfenced(pasted).replace(PREFIX, "");
  const refusal = NOT_READ.find(([start]) => start.test(text));
  if (refusal) throw new Error(refusal[1]);
  if (!IS_PRINTED.test(text)) return null;
  const reader = new Reader(text);
  const nested = reader.read();
  const dtype = (reader.dtype ?? defaultDType(reader.leaves)) as DType;
  const { kind } = dtypeInfo(dtype);
  const valuesOf = (item: Nested): TensorValues => {
    if (Array.isArray(item)) return item.map(valuesOf);
    if (!isNumber(item)) return item;
    if (kind === "complex") return { re: realOf(item.digits), im: 0 };
    return isInteger(item) && kind !== "float" ? BigInt(item.digits) : realOf(item.digits);
  };
  const { shape } = reader;
  // Every empty array is printed as `[]`, so only the stated shape has its sizes.
  if (shape && product(shape) === 0 && reader.leaves.length === 0)
    return tensor([], { dtype, shape });
  const read = tensor(valuesOf(nested), { dtype });
  if (!shape || String(shape) === String(read.shape)) return read;
  throw new Error(
    `Expected values of the printed shape ${shapeText(shape)}, found ${shapeText(read.shape)}.`,
  );
}

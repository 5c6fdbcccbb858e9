// Reads an array of numbers as Python prints it: a list, a NumPy array or a tf.Tensor.
import { type DType, tensor, type Tensor } from "tensorproto";

/** The values in their brackets, with what may stand before and after them. */
const PRINTED = /^(?:<tf\.Tensor:[^[]*|tf\.Tensor\(\s*|array\()?(\[[^"']*\])[^[\]]*$/;
const WORDS: Record<string, number | boolean | undefined> = {
  nan: NaN,
  inf: Infinity,
  "-inf": -Infinity,
  True: true,
  False: false,
};

type Nested = number | bigint | boolean | Nested[];

function valueOf(word: string, hasOnlyIntegers: boolean): Nested {
  if (word === "...") throw new Error('Python has left out some values, where it prints "...".');
  if (hasOnlyIntegers) return BigInt(word);
  if (Object.hasOwn(WORDS, word)) return WORDS[word]!;
  if (Number.isNaN(Number(word))) throw new Error(`Expected a number, found "${word}".`);
  return Number(word);
}

/** Gives `null` for any other text. A dtype that is not printed is Python's default. */
export function printedArray(text: string): Tensor | null {
  const [, printed] = PRINTED.exec(text.trim()) ?? [];
  if (printed === undefined || /[{}:]/.test(printed)) return null;
  const hasOnlyIntegers = !/[^\d\s,[\]-]|-(?!\d)|\d-/.test(printed);
  const outermost: Nested[] = [];
  const unclosed = [outermost];
  for (const [token] of printed.matchAll(/[[\]]|[^\s,[\]]+/g)) {
    const list: Nested[] = [];
    if (token === "]") unclosed.pop();
    else unclosed.at(-1)?.push(token === "[" ? list : valueOf(token, hasOnlyIntegers));
    if (token === "[") unclosed.push(list);
  }
  if (unclosed[0] !== outermost || unclosed.length !== 1 || outermost.length !== 1) {
    throw new Error("Expected one array, with as many closing brackets as opening ones.");
  }
  const usual = /True|False/.test(printed) ? "bool" : hasOnlyIntegers ? "int64" : "float64";
  const dtype = (/dtype=(\w+)/.exec(text)?.[1] ?? usual) as DType;
  return tensor(outermost[0] as number[], { dtype });
}

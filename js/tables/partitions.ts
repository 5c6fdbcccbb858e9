// Spark, pandas and DuckDB can keep a column in the names of folders, as in `year=2024/`.
import { checkString } from "../base/check.js";

const PARTITION = /(?:^|\/)([^/=]+)=([^/]*)(?=\/)/g;
/** Hive's spelling of a null. */
const NULL = "__HIVE_DEFAULT_PARTITION__";
/** "007" is a code and no integer, and 18 digits always fit int64. */
const INTEGER = /^(?:0|-?[1-9]\d{0,17})$/;

/** Writers escape some characters as in a URL, and leave others, such as a lone "%", as they are. */
const unescaped = (text: string): string =>
  text.replace(/(?:%[\da-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16))),
  );

function textsIn(path: string): [name: string, text: string][] {
  const parts = Array.from(path.matchAll(PARTITION), ([, name = "", text = ""]) => ({
    name,
    text,
  }));
  return parts
    .filter(({ text }) => text !== NULL)
    .map(({ name, text }) => [unescaped(name), unescaped(text)]);
}

/** The columns in the paths of some files. One is int64 if all its values are integers. */
export class Partitions {
  readonly #isText = new Map<string, boolean>();

  constructor(paths: readonly string[]) {
    for (const [name, text] of paths.flatMap(textsIn)) {
      this.#isText.set(name, (this.#isText.get(name) ?? false) || !INTEGER.test(text));
    }
  }

  /** The value that each such column has in all the rows of one file. */
  valuesIn(path: string): [name: string, value: bigint | Uint8Array][] {
    return textsIn(path).map(([name, text]) => [
      name,
      this.#isText.get(name) ? checkString(text) : BigInt(text),
    ]);
  }
}

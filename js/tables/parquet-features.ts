// The features that some Parquet files give together. Each has one kind in all the files.
import { quote, TensorProtoError } from "../base/errors.js";
import type { Warn } from "../base/warnings.js";
import { roundedToFloat32 } from "../examples/lines.js";
import type { StoredDType } from "../examples/whole-columns.js";
import { someOf } from "../io/faults.js";
import type { ColumnChoice } from "./column-choice.js";
import type { ParquetColumn } from "./parquet-columns.js";

/** pandas stores an index that has no name under such a name. */
const UNNAMED_INDEX = /^__index_level_\d+__$/;
/** A message names at most this many columns. */
const MAX_NAMED = 20;

interface Kind {
  dtype: StoredDType;
  unit: string | undefined;
  /** The first file that has the column. */
  file: string;
  isRounded: boolean;
}

const kindText = ({ dtype, unit, file }: Kind): string =>
  `${unit ?? (dtype === "string" ? "strings" : "numbers")} in ${quote(file)}`;

/** pandas makes floats of a column of integers in any file where that has a null. */
function merged(name: string, known: Kind, seen: Kind): Kind {
  if (known.unit !== seen.unit || (known.dtype === "string") !== (seen.dtype === "string")) {
    throw new TensorProtoError(
      "DTYPE_MISMATCH",
      `the column ${quote(name)} holds ${kindText(known)}, but ${kindText(seen)}; make the files agree, or leave it out with --columns`,
    );
  }
  const dtype = known.dtype === seen.dtype ? known.dtype : "float32";
  return { ...known, dtype, isRounded: known.isRounded || seen.isRounded };
}

function refuse(obstacles: Map<string, string>, usable: string[]): never {
  const listed = [...obstacles].map(([name, obstacle]) => `${quote(name)} (${obstacle})`);
  const more = listed.length > MAX_NAMED ? ` and ${listed.length - MAX_NAMED} more` : "";
  const isTypable = usable.length <= MAX_NAMED && usable.every((name) => /^[\w./-]+$/.test(name));
  const advice =
    usable.length === 0
      ? "cast them to such types"
      : `choose the others with --columns${isTypable ? ` ${usable.join(",")}` : ""}`;
  throw new TensorProtoError(
    "UNSUPPORTED",
    `an Example holds numbers, strings and lists of them, and not ${listed.slice(0, MAX_NAMED).join(", ")}${more}; ${advice}`,
  );
}

export class ParquetFeatures {
  readonly #kinds = new Map<string, Kind>();
  readonly #obstacles = new Map<string, string>();
  readonly #indexes = new Set<string>();

  /** Without a `choice`, every column but an unnamed index is a feature. */
  constructor(readonly choice: ColumnChoice | undefined) {}

  add(file: string, columns: readonly ParquetColumn[]): void {
    const names = new Set<string>();
    for (const { name, element, dtype, unit, obstacle } of columns) {
      if (this.choice && !this.choice.takes(name)) continue;
      const problem = obstacle ?? (names.has(name) ? "a second of that name" : undefined);
      names.add(name);
      if (!this.choice && UNNAMED_INDEX.test(name)) this.#indexes.add(name);
      else if (problem !== undefined) this.#obstacles.set(name, problem);
      else if (dtype) {
        const seen = { dtype, unit, file, isRounded: element.type === "DOUBLE" };
        const known = this.#kinds.get(name);
        this.#kinds.set(name, known ? merged(name, known, seen) : seen);
      }
    }
  }

  /** Call this after the last file. It refuses what cannot be read. */
  check(): void {
    this.choice?.checkFound();
    const names = [...this.#kinds.keys()].filter((name) => !this.#obstacles.has(name));
    if (this.#obstacles.size > 0) refuse(this.#obstacles, names);
  }

  /** Says what the conversion has changed or left out. */
  report(warn: Warn): void {
    const names = [...this.#kinds.keys()];
    if (this.#indexes.size > 0) {
      const message = `pandas's index ${someOf([...this.#indexes])} was left out; --columns can choose it`;
      warn({ code: "LEFT_OUT", message });
    }
    const namesWhere = (test: (kind: Kind) => boolean): string =>
      someOf(names.filter((name) => test(this.#kinds.get(name) as Kind)));
    for (const unit of new Set([...this.#kinds.values()].flatMap((kind) => kind.unit ?? []))) {
      const message = `these became int64, as ${unit}: ${namesWhere((kind) => kind.unit === unit)}`;
      warn({ code: "CHANGED_VALUE", message });
    }
    const rounded = namesWhere((kind) => kind.isRounded);
    if (rounded) warn(roundedToFloat32(rounded));
  }

  /** It is undefined for a column that is left out. */
  dtypeOf(name: string): StoredDType | undefined {
    return this.#kinds.get(name)?.dtype;
  }
}

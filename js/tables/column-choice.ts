// The columns that `--columns` chooses.
import { quote, TensorProtoError } from "../base/errors.js";
import { nearestName } from "../base/options.js";

export class ColumnChoice {
  readonly #wanted: ReadonlySet<string>;
  readonly #offered = new Set<string>();

  constructor(names: readonly string[]) {
    this.#wanted = new Set(names);
  }

  /** Whether a column is chosen, itself or through a struct: `image` chooses `image/bytes`. */
  takes(name: string): boolean {
    const parts = name.split("/");
    const names = parts.map((_, last) => parts.slice(0, last + 1).join("/"));
    for (const each of names) this.#offered.add(each);
    return names.some((each) => this.#wanted.has(each));
  }

  /** Refuses a chosen name that `takes` has not met. */
  checkFound(): void {
    const absent = [...this.#wanted].find((name) => !this.#offered.has(name));
    if (absent === undefined) return;
    const nearest = nearestName(absent, [...this.#offered]);
    const message = `there is no column ${quote(absent)}; the nearest is ${quote(nearest)}`;
    throw new TensorProtoError("NOT_FOUND", message);
  }
}

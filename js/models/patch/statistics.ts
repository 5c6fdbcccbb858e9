// A Normalization layer computes with tensors that it has made from its variables, so a SavedModel
// holds its mean and variance a second time, as constants of the graph. An update changes both.
import { countOf } from "../../base/arrays.js";
import { quote } from "../../base/errors.js";
import type { Tensor } from "../../base/types.js";
import { unpatchable } from "../../files/listing/storage.js";
import type { Entry } from "../../files/listing/types.js";
import { split } from "../../io/tree.js";
import { compare } from "../../ops/values.js";
import type { Weight } from "../weights.js";

const leafOf = ({ aliases, name }: Entry): string => split(aliases?.[0] ?? name)[1];

const areEqual = (a: Tensor, b: Tensor): boolean =>
  a.data.length === b.data.length && compare(a, { ...b, shape: a.shape }).mismatches === 0;

export class CapturedStatistics {
  readonly #statistics: Entry[] = [];
  /** The constants that a function may have captured. Those that it has made itself lie inside it. */
  readonly #constants: Entry[];

  constructor(entries: Entry[], weights: Weight[]) {
    this.#constants = entries.filter(
      (entry) =>
        entry.source === "const" &&
        entry.metaGraph !== undefined &&
        entry.function === undefined &&
        entry.dtype?.includes("float"),
    );
    const variables = weights.map(({ entry }) => entry);
    if (variables.some((entry) => leafOf(entry) === "count"))
      this.#statistics = variables.filter((entry) => ["mean", "variance"].includes(leafOf(entry)));
  }

  /** The constant that must get `tensor` along with `entry`, if there is one. */
  async constantFor(entry: Entry, tensor: Tensor): Promise<Entry | undefined> {
    if (!this.#statistics.includes(entry)) return undefined;
    const sized = this.#constants.filter(({ shape }) => countOf(shape) === countOf(entry.shape));
    const old = await entry.read();
    if (sized.length === 0 || areEqual(old, tensor)) return undefined;
    const holdingOld = async (some: Entry[]): Promise<Entry[]> => {
      const found: Entry[] = [];
      for (const each of some) if (areEqual(old, await each.read())) found.push(each);
      return found;
    };
    // Only its values show whose a constant is.
    const [constant, another] = await holdingOld(sized);
    const [, rival] = await holdingOld(this.#statistics);
    if (constant?.dtype === entry.dtype && !another && !rival) return constant;
    throw unpatchable(
      `the graph has the ${quote(leafOf(entry))} of a Normalization as a constant too, which cannot be told from its others; export the model again`,
    );
  }
}

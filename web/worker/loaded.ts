// A tensor in the worker's memory, and what is worked out from it once.
import { stats, type Stats, type Tensor } from "tensorproto";
import { isNumeric, type Numbers, numbersOf } from "./elements.js";

const BINS = 40;

/** Integers of a narrow range get one bin each. */
function summarise(tensor: Tensor): Stats {
  const summary = stats(tensor, { bins: BINS });
  const levels = summary.max - summary.min + 1;
  const isNarrow = /int|bool/.test(tensor.dtype) && levels < 2 * BINS;
  return isNarrow ? stats(tensor, { bins: levels }) : summary;
}

export class Loaded {
  readonly tensor: Tensor;
  #numbers: Numbers | undefined;
  #stats: Stats | undefined;

  constructor(tensor: Tensor) {
    this.tensor = tensor;
  }

  get numbers(): Numbers {
    if (!isNumeric(this.tensor)) throw new Error(`Expected numbers, found ${this.tensor.dtype}.`);
    return (this.#numbers ??= numbersOf(this.tensor));
  }

  get stats(): Stats | null {
    return isNumeric(this.tensor) ? (this.#stats ??= summarise(this.tensor)) : null;
  }
}

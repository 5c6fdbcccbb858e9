import { type Stats, stats, type Tensor } from "../entry/index.js";

export type Figures = Omit<Stats, "histogram">;

/** Undefined unless the tensor is numeric. */
export function figuresOf(tensor: Tensor): Figures | undefined {
  if (Array.isArray(tensor.data)) return undefined;
  const { count, min, max, mean, std, zeros, nans, infinities } = stats(tensor, { bins: 0 });
  return { count, min, max, mean, std, zeros, nans, infinities };
}

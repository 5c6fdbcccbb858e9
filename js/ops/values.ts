import { countOf } from "../base/arrays.js";
import { TensorProtoError, unexpected } from "../base/errors.js";
import { type Checked, checkInteger, checkTensorTypes } from "../base/check.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { analysis } from "../wasm/analysis-module.js";
import type { Tensor, TensorLike } from "../base/types.js";

/** As in NumPy: `a` matches `b` if `|a - b| <= atol + rtol * |b|`. Both are 0 by default. */
export interface Tolerance {
  /** The difference that is allowed, as a share of `b`. */
  rtol?: number;
  /** The difference that is allowed whatever the values are. */
  atol?: number;
}

/** What {@link compare} finds. */
export interface Comparison {
  /** The number of elements. */
  count: number;
  /** The number of elements that differ by more than the tolerance. */
  mismatches: number;
  /** The index of the first of those, with one number for each axis. */
  firstMismatch: number[] | null;
  /** The largest `|a - b|`; infinite where only one side is NaN or infinite. */
  maxError: number;
  /** The index of the largest error. */
  maxErrorAt: number[] | null;
  /** The largest `|a - b| / |b|`. */
  maxRelativeError: number;
}

export interface NormedComparison extends Comparison {
  /**
   * The Euclidean norm of `a - b` over that of `a`. It is Infinity if `a` is all zeros, and NaN if a
   * value that differs is not finite.
   */
  relativeNorm: number;
}

/** `min`, `max`, `mean`, `std` and the histogram are of the finite values: NaN or empty if none. */
export interface Stats {
  /** The number of elements. */
  count: number;
  /** The least finite value. */
  min: number;
  /** The greatest finite value. */
  max: number;
  /** The mean of the finite values. */
  mean: number;
  /** The population's standard deviation. */
  std: number;
  /** The number of elements that are 0 or -0. */
  zeros: number;
  /** The number of NaNs. */
  nans: number;
  /** The number of infinities of either sign. */
  infinities: number;
  /** Equal bins from `min` to `max`. Each holds its left edge, and the last both. */
  histogram: { edges: number[]; counts: number[] };
}

/** The options of {@link format}, which are those of NumPy's printing. */
export interface FormatOptions {
  /** With more elements than this, only the edges are shown. 1000 by default. */
  threshold?: number;
  /** Items shown at each end of an axis. 3 by default. */
  edgeItems?: number;
  /** The most characters in a line. The default is 80. */
  lineWidth?: number;
}

const TOLERANCES: OptionNames<Tolerance> = { rtol: true, atol: true };
const FORMAT_OPTIONS: OptionNames<FormatOptions> = {
  threshold: true,
  edgeItems: true,
  lineWidth: true,
};

function checkTolerance(tolerance: Tolerance): [rtol: number, atol: number] {
  const { rtol = 0, atol = 0 } = checkOptions(tolerance, TOLERANCES);
  const check = (value: unknown): number =>
    typeof value === "number" && value >= 0
      ? value
      : unexpected("a tolerance of at least 0", value);
  return [check(rtol), check(atol)];
}

/** Summarises a numeric tensor. Complex elements count by their magnitude. */
export function stats(
  tensor: TensorLike,
  options: {
    /** The number of bins in the histogram. The default is 32, and 0 leaves it out, which is faster. */
    bins?: number;
  } = {},
): Stats {
  const bins = checkInteger(checkOptions(options, { bins: true }).bins ?? 32, "bins", 0, 65536);
  const checked = checkTensorTypes(tensor);
  return analysis.call((wasm) => wasm.stats(checked, bins));
}

/** Whether a tensor has neither NaN nor an infinity. */
export function isAllFinite(tensor: TensorLike): boolean {
  const checked = checkTensorTypes(tensor);
  return analysis.call((wasm) => wasm.isFinite(checked));
}

/** Whether dtype, shape and elements agree. NaN equals NaN, and 0 equals -0. */
export function equals(a: TensorLike, b: TensorLike, tolerance: Tolerance = {}): boolean {
  const limits = checkTolerance(tolerance);
  const [first, second] = [checkTensorTypes(a), checkTensorTypes(b)];
  return analysis.call((wasm) => wasm.equals(first, second, ...limits));
}

function measure(
  a: TensorLike,
  b: TensorLike,
  tolerance: Tolerance,
  wanted?: "norm",
): NormedComparison {
  const [rtol, atol] = checkTolerance(tolerance);
  const [first, second] = [checkTensorTypes(a), checkTensorTypes(b)];
  return analysis.call((wasm) => wasm.compare(first, second, rtol, atol, wanted === "norm"));
}

/** Counts and places the differences between tensors of one shape. Numeric dtypes may differ. */
export function compare(a: TensorLike, b: TensorLike, tolerance: Tolerance = {}): Comparison {
  return measure(a, b, tolerance);
}

/** As `compare`. The norm shows how far a weight has moved, which one large error does not. */
export function compareWithNorm(a: Tensor, b: Tensor, tolerance: Tolerance): NormedComparison {
  return measure(a, b, tolerance, "norm");
}

/** `a - b`, or its magnitude if either is complex. It is 0 wherever `equals` sees no difference. */
export function difference(a: TensorLike, b: TensorLike): Tensor<"float64"> {
  const [first, second] = [checkTensorTypes(a), checkTensorTypes(b)];
  return analysis.call((wasm) => wasm.difference(first, second)) as Tensor<"float64">;
}

/** The text of more would be near the longest string that an engine makes. */
const MAX_PRINTED_NUMBERS = 2 ** 24;
const MAX_PRINTED_OTHERS = 2 ** 22;

function checkPrintable({ dtype }: Checked, count: number): void {
  const limit = dtype.array === null ? MAX_PRINTED_OTHERS : MAX_PRINTED_NUMBERS;
  if (count <= limit) return;
  throw new TensorProtoError(
    "LIMIT_EXCEEDED",
    `${count} elements are more than the limit of ${limit} for printing ${dtype.name}; take a slice`,
  );
}

/** The dtype and shape, then the values as NumPy would lay them out. Safe to print in a terminal. */
export function format(tensor: TensorLike, options: FormatOptions = {}): string {
  const { threshold = 1000, edgeItems = 3, lineWidth = 80 } = checkOptions(options, FORMAT_OPTIONS);
  const most =
    threshold === Infinity ? Number.MAX_SAFE_INTEGER : checkInteger(threshold, "threshold", 0);
  const edges = checkInteger(edgeItems, "edgeItems", 1, 2 ** 30);
  const width = checkInteger(lineWidth, "lineWidth", 1, 2 ** 30);
  const checked = checkTensorTypes(tensor);
  const count = countOf(checked.shape);
  // Past the threshold, no more are printed than it allows or than the last axis has at its edges.
  const atEdges = countOf(checked.shape.map((size) => Math.min(size, 2 * edges)));
  checkPrintable(checked, count <= most ? count : Math.min(atEdges, Math.max(most, 2 * edges)));
  return analysis.call((wasm) => wasm.format(checked, most, edges, width));
}

/** Each element as `format` prints it, in row-major order. Numbers are exact in their dtype. */
export function formatElements(tensor: TensorLike): string[] {
  const checked = checkTensorTypes(tensor);
  checkPrintable(checked, countOf(checked.shape));
  const lines = analysis.call((wasm) => wasm.formatElements(checked));
  return lines.split("\n").slice(0, -1);
}

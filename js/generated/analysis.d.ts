// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  stats(value: import("../base/check.js").Checked, bins: number): import("../ops/values.js").Stats;
  isFinite(value: import("../base/check.js").Checked): boolean;
  equals(first: import("../base/check.js").Checked, second: import("../base/check.js").Checked, rtol: number, atol: number): boolean;
  compare(first: import("../base/check.js").Checked, second: import("../base/check.js").Checked, rtol: number, atol: number, withNorm: boolean): import("../ops/values.js").NormedComparison;
  difference(first: import("../base/check.js").Checked, second: import("../base/check.js").Checked): import("../base/types.js").Tensor;
  format(value: import("../base/check.js").Checked, threshold: number, edgeItems: number, lineWidth: number): string;
  formatElements(value: import("../base/check.js").Checked): string;
  formatCsv(value: import("../base/check.js").Checked, columns: number, firstColumn: number): string;
}

declare const compile: Compile<Bindings>;
export default compile;

// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  listFields(bytes: Handle, size: number): import("../core/inspect.js").FieldSpan[];
  inspect(bytes: Handle, size: number): import("../core/inspect.js").Inspection;
  locate(bytes: Handle, size: number, index: number, offset: number): import("../core/inspect.js").StoredElement | null;
  stats(value: Handle, bins: number): import("../ops/values.js").Stats;
  isFinite(value: Handle): boolean;
  equals(first: Handle, second: Handle, rtol: number, atol: number): boolean;
  compare(first: Handle, second: Handle, rtol: number, atol: number): import("../ops/values.js").Comparison;
  relativeErrorNorm(first: Handle, second: Handle): number;
  difference(first: Handle, second: Handle): import("../base/types.js").Tensor;
  format(value: Handle, threshold: number, edgeItems: number, lineWidth: number): string;
  formatElements(value: Handle): string;
  formatCsv(value: Handle, columns: number, firstColumn: number): string;
}

export default function instantiate(settings: object): Bindings;

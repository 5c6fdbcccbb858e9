// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  failedRow(): number;
  readScalars(rows: import("../records/rows.js").RecordBytes): { tags: string[]; isScalar: boolean[]; sizes: Uint32Array; columns: Float64Array };
  findSessionStarts(rows: import("../records/rows.js").RecordBytes): { wallTime: number; values: { name: string; value: number | string | boolean }[] }[];
}

declare const compile: Compile<Bindings>;
export default compile;

// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";
import type { Compile } from "../wasm/instance.js";

export interface Bindings {
  scanRecords(bytes: Handle, size: number, isDelimited: boolean): import("../records/module.js").Scan;
  findHeader(bytes: Handle, size: number): number;
  hasRecords(bytes: Handle, size: number): boolean;
  sealRecords(file: Handle, sizes: Handle, count: number): void;
}

declare const compile: Compile<Bindings>;
export default compile;

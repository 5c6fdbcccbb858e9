// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../runtime/host.js";

export interface Bindings {
  failedRow(): number;
  hasSkipped(): boolean;
  decode(bytes: Handle, size: number, isSequence: boolean, copy: boolean): number;
  parse(numbers: Handle, count: number, isClosed: boolean): Handle;
  survey(numbers: Handle, count: number): import("../examples/infer.js").Sighting[];
  encode(numbers: Handle, count: number, rows: number, isSorted: boolean, ends: Handle): Handle;
  encodeSequence(numbers: Handle, count: number, isSorted: boolean): Handle;
}

export default function instantiate(settings: object): Bindings;

// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../runtime/host.js";

export interface Bindings {
  failedRow(): number;
  readScalars(numbers: Handle, count: number): { tags: string[]; isScalar: boolean[]; points: Float64Array };
  findHparams(numbers: Handle, count: number): { name: string; value: number | string | boolean }[] | null;
}

export default function instantiate(settings: object): Bindings;

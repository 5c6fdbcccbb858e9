// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  findPickledArrays(bytes: Handle, size: number): { key: string; dtype: string; shape: number[]; offset: number; size: number }[];
}

export default function instantiate(settings: object): Bindings;

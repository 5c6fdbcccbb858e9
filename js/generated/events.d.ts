// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  failedRow(): number;
  readScalars(rows: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/arguments.js").SentRows>): { tags: string[]; isScalar: boolean[]; sizes: Uint32Array; columns: Float64Array };
  findHparams(rows: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/arguments.js").SentRows>): { name: string; value: number | string | boolean }[] | null;
}

export default function instantiate(settings: object): Bindings;

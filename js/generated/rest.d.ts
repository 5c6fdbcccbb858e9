// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  writeTensors(entries: import("../serving/module.js").Entries<import("../base/check.js").Checked>, byRow: boolean, isNamed: boolean, before: string, after: string): string;
  readResponse(bytes: Handle, size: number, loneName: string | undefined, dtypes: import("../serving/module.js").Entries<number>, maxBytes: number): import("../serving/module.js").Entries<import("../base/types.js").Tensor>;
}

export default function instantiate(settings: object): Bindings;

// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  failedRow(): number;
  decode(bytes: Handle, size: number, isSequence: boolean, copy: boolean): number;
  parse(rows: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/arguments.js").SentRows>, specs: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/example-arguments.js").SentSchema>, isSequence: boolean, isClosed: boolean): Handle;
  survey(rows: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/arguments.js").SentRows>, isSequence: boolean): import("../examples/survey.js").Sighting[];
  gather(rows: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/arguments.js").SentRows>): import("../examples/whole-columns.js").WholeColumn[];
  encode(columns: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/example-arguments.js").SentColumns>, rows: number, ends: Handle): Handle;
  encodeSequence(columns: import("../records/arguments.js").Sent<import("../generated/bindings/bridge/example-arguments.js").SentColumns>): Handle;
}

export default function instantiate(settings: object): Bindings;

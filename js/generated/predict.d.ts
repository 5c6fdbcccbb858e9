// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  outline(bytes: Uint8Array, isRequest: boolean): import("../serving/predict.js").PredictOutline;
  envelope(isRequest: boolean, spec: import("../signatures/stored.js").WireSpec, filter: string[]): import("../core/tensor-maps.js").Envelope;
}

export default function instantiate(settings: object): Bindings;

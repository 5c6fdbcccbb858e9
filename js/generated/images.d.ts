// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../wasm/host.js";

export interface Bindings {
  decode(bytes: Handle, size: number, channels: number, height: number, width: number, maxBytes: number): Handle;
}

export default function instantiate(settings: object): Bindings;

// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../runtime/host.js";

export interface Bindings {
}

export default function instantiate(settings: object): Bindings;

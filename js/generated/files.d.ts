// @generated from src/ by `npm run build`. Do not edit.
export default function instantiate(settings: object): unknown;

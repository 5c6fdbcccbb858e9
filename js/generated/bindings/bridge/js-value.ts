// @generated from src/bindings/bridge/js_value.h by `npm run build`. Do not edit.
export const UNDEFINED_HANDLE = 0;
export const NULL_HANDLE = 1;
export const TRUE_HANDLE = 2;
export const FALSE_HANDLE = 3;

export const INTEGER_LIMIT = 134_217_728;
export const ZERO_HANDLE = 939_524_096;

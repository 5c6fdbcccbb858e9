// @generated from src/core/tensor/plain.h by `npm run build`. Do not edit.
export const TRAY_DTYPE = 0;
export const TRAY_LENGTH = 4;
export const TRAY_RANK = 8;
export const TRAY_SHAPE = 12;
export const TRAY_DATA = 64;
export const TRAY_MESSAGE = 1152;
export const MAX_PLAIN_RANK = 8;
export const MAX_PLAIN_BYTES = 1024;

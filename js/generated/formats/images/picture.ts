// @generated from src/formats/images/picture.h by `npm run build`. Do not edit.
export const DEFAULT_MAX_PICTURE_BYTES = 268435456;

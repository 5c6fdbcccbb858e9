// @generated from src/formats/images/decode.h by `npm run build`. Do not edit.
export const PICTURE_FORMATS = [
  "png",
  "jpeg",
] as const;
export type PictureFormat = (typeof PICTURE_FORMATS)[number];

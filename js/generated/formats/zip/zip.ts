// @generated from src/formats/zip/zip.h by `npm run build`. Do not edit.
export const ZIP_LOCAL_HEADER_BYTES = 30;

export const ZIP_LOCAL_CRC_OFFSET = 14;

export const ZIP_TAIL_BYTES = 65633;

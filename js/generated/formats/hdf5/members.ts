// @generated from src/formats/hdf5/members.h by `npm run build`. Do not edit.
export const LINK_KINDS = [
  "hard",
  "soft",
  "external",
  "custom",
] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

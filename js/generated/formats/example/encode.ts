// @generated from src/formats/example/encode.h by `npm run build`. Do not edit.
export const PRESENCES = [
  "list",
  "no_list",
  "no_feature",
] as const;
export type Presence = (typeof PRESENCES)[number];

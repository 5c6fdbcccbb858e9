// @generated from src/formats/events/series.h by `npm run build`. Do not edit.
export const POINT = {
  tag: 0,
  step: 1,
  wallTime: 2,
  value: 3,
} as const;
export const POINT_LENGTH = 4;

// @generated from src/formats/protobuf/messages.h by `npm run build`. Do not edit.
export const MESSAGES = [
  "unknown",
  "tensor",
  "tensor-slice",
  "tensor-info",
  "graph",
  "predict-request",
  "predict-response",
  "model-metadata",
  "example",
  "sequence-example",
  "example-list",
  "meta-graph",
  "saved-model",
  "event",
  "prediction-log",
  "example-request",
  "fingerprint",
] as const;
export type MessageKind = (typeof MESSAGES)[number];

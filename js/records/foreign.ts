// Names what was given in place of a file of records. It is loaded only then.
import { otherKindOf, type Sample } from "../io/other-kinds.js";
import { TensorProtoError } from "../base/errors.js";

export function notRecords(sample: Omit<Sample, "tail">): TensorProtoError {
  const tail = sample.head.length === sample.size ? sample.head : new Uint8Array(0);
  const found = otherKindOf({ ...sample, tail }) ?? "other bytes";
  return new TensorProtoError("WRONG_FORMAT", `expected a TFRecord file, found ${found}`);
}

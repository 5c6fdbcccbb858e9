import assert from "node:assert/strict";
import { TensorProtoError } from "tensorproto";

/** A validator for assert.throws and assert.rejects. */
export function failsWith(code, pattern = /./, offset = undefined) {
  return (error) => {
    assert.ok(error instanceof TensorProtoError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, pattern);
    if (offset !== undefined) assert.equal(error.offset, offset);
    return true;
  };
}

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  decode,
  encode,
  encodedLength,
  inspect,
  TensorProtoError,
  unpackVariant,
} from "tensorproto";
import { fromBase64 } from "../support/bytes.js";
import {
  assertMatches,
  partialShape,
  readCorpus,
  UNKNOWN_VARIANT,
  UNSAFE_SIZE,
} from "../support/corpus.js";
import { failsWith } from "../support/errors.js";

const LOSSES = {
  "too-many-values": "TOO_MANY_VALUES",
  "wrong-field": "IGNORED_FIELD",
  "content-and-field": "IGNORED_FIELD",
  "empty-with-values": "IGNORED_FIELD",
  "empty-with-content": "IGNORED_FIELD",
  "wrong-wire-type": "IGNORED_FIELD",
  "out-of-range": "OUT_OF_RANGE",
  "high-nibble": "OUT_OF_RANGE",
  "odd-parts-1": "UNPAIRED_VALUE",
  "odd-parts-5": "UNPAIRED_VALUE",
};

function checkUnpacked(variant, { list, ragged }) {
  const unpacked = unpackVariant(variant);
  if (ragged) assert.deepEqual(unpacked.rowSplits, ragged.row_splits);
  if (!list) return;
  assert.equal(unpacked.elementDtype, list.element_dtype);
  assert.deepEqual(unpacked.elementShape, partialShape(list.element_shape));
  assert.equal(unpacked.maxLength ?? -1, list.max_num_elements);
  assert.equal(unpacked.items.length, list.length);
  assert.deepEqual(
    unpacked.items.flatMap((item, slot) => (item ? [] : [slot])),
    list.unset,
  );
  assert.deepEqual(unpacked.items.filter(Boolean), variant.tensors);
}

function checkValid(name, bytes, expect) {
  const tensor = decode(bytes);
  assertMatches(tensor, expect);
  assertMatches(decode(bytes, { copy: false }), expect);
  expect.variants?.forEach((variant, i) => checkUnpacked(tensor.data[i], variant));

  const loss = name.startsWith("lenient/") ? LOSSES[name.split("/").at(-1)] : undefined;
  assert.deepEqual(
    tensor.warnings?.map(({ code }) => code),
    loss && [loss],
  );
  assert.deepEqual(inspect(bytes).warnings, tensor.warnings ?? []);
  if (loss) assert.throws(() => decode(bytes, { strict: true }), failsWith("DATA_LOSS"));
  else assertMatches(decode(bytes, { strict: true }), expect);

  // TensorFlow copies the meaningless high bits of an int4 along; a decoded tensor has only values.
  const hasStrayBits = /int4$/.test(expect.dtype) && loss === "OUT_OF_RANGE";
  if (expect.serialized && !hasStrayBits)
    assert.deepEqual(encode(tensor), fromBase64(expect.serialized));
  assert.deepEqual(encode(tensor, { storage: "fields" }), fromBase64(expect.typed));
  for (const storage of ["auto", "content", "fields", "compact"]) {
    const encoded = encode(tensor, { storage });
    assert.equal(encodedLength(tensor, { storage }), encoded.length);
    assert.ok(encodedLength(tensor, { storage: "compact" }) <= encoded.length);
    assertMatches(decode(encoded, { strict: true }), expect);
  }
}

for (const { name, proto, expect } of readCorpus("tensors")) {
  test(name, () => {
    const bytes = fromBase64(proto);
    if (name === UNKNOWN_VARIANT) {
      assert.deepEqual(decode(bytes).data, [
        { typeName: "example::Custom", metadata: new Uint8Array(), tensors: [] },
      ]);
    } else if (name === UNSAFE_SIZE) {
      assert.throws(() => decode(bytes), failsWith("LIMIT_EXCEEDED", /2\^53 - 1/));
    } else if (expect) {
      checkValid(name, bytes, expect);
    } else {
      assert.throws(() => decode(bytes), TensorProtoError);
      assert.throws(() => inspect(bytes), TensorProtoError);
    }
  });
}

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { cast } from "tensorproto";
import { bytesOf, fromBase64 } from "./bytes.js";

export const fixture = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));

export function readCorpus(name) {
  const lines = readFileSync(fixture(`corpus/${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** Cases where the result deliberately differs from TensorFlow's. */
export const UNKNOWN_VARIANT = "invalid/variant/unregistered-type";
export const UNSAFE_SIZE = "shape/empty-int64-max";

export const partialShape = (sizes) => sizes?.map((size) => (size === -1 ? null : size)) ?? null;

/** Asserts that a tensor is the one that a corpus line's `expect` describes. */
export function assertMatches(tensor, expect) {
  assert.equal(tensor.dtype, expect.dtype);
  assert.deepEqual(tensor.shape, expect.shape);
  if (expect.values) assert.deepEqual([...tensor.data], expect.values);
  else if (expect.strings) assert.deepEqual(tensor.data, expect.strings.map(fromBase64));
  else if (expect.variants) assertVariants(tensor.data, expect.variants);
  else if (expect.resources) assert.deepEqual(tensor.data, expect.resources.map(toHandle));
  else assert.deepEqual(bytesOf(tensor.data), fromBase64(expect.data));
  if (expect.float32 !== undefined) {
    const widened = new Float32Array(fromBase64(expect.float32).buffer);
    assert.deepEqual([...cast(tensor, "float32").data], [...widened]);
  }
}

function assertVariants(variants, expected) {
  assert.equal(variants.length, expected.length);
  expected.forEach(({ type_name, metadata, tensors }, i) => {
    assert.equal(variants[i].typeName, type_name);
    assert.deepEqual(variants[i].metadata, fromBase64(metadata));
    assert.equal(variants[i].tensors.length, tensors.length);
    tensors.forEach((tensor, j) => assertMatches(variants[i].tensors[j], tensor));
  });
}

function toHandle({ device, container, name, hash_code, maybe_type_name, dtypes_and_shapes }) {
  return {
    device,
    container,
    name,
    hashCode: BigInt(hash_code),
    maybeTypeName: maybe_type_name,
    dtypesAndShapes: dtypes_and_shapes.map(({ dtype, shape }) => ({
      dtype,
      shape: partialShape(shape),
    })),
  };
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { fromBinary, toJson } from "@bufbuild/protobuf";
import {
  checkTensor,
  decodeTensorInfo,
  encodeTensorInfo,
  tensor,
  TensorProtoError,
} from "tensorproto";
import { StructuredValueSchema, TensorInfoSchema } from "tensorproto/messages";
import { fromBase64 } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";

const PYTHON_NAMES = { float: "float32", double: "float64", half: "float16" };

/** Checks a decoded TensorInfo against its proto3 JSON. */
function assertInfo({ dtype, shape, encoding }, json) {
  const name =
    typeof json.dtype === "string" ? json.dtype.slice(3).toLowerCase() : (json.dtype ?? null);
  assert.equal(
    dtype,
    name?.replace?.(/^[a-z]+(?=$|_ref)/, (base) => PYTHON_NAMES[base] ?? base) ?? name,
  );
  const { tensorShape, cooSparse, compositeTensor } = json;
  const sizes = (tensorShape?.dim ?? []).map(({ size = 0 }) =>
    size === "-1" ? null : Number(size),
  );
  assert.deepEqual(shape, (tensorShape ? tensorShape.unknownRank : compositeTensor) ? null : sizes);
  if (cooSparse) {
    const {
      valuesTensorName: valuesName,
      indicesTensorName: indicesName,
      denseShapeTensorName: denseShapeName,
    } = cooSparse;
    assert.deepEqual(encoding, { kind: "sparse", valuesName, indicesName, denseShapeName });
  } else if (compositeTensor) {
    const { typeSpec, components } = compositeTensor;
    assert.equal(encoding.typeSpec.class, typeSpec.typeSpecClass);
    assert.deepEqual(
      toJson(StructuredValueSchema, fromBinary(StructuredValueSchema, encoding.typeSpec.state)),
      typeSpec.typeState,
    );
    assert.equal(encoding.components.length, components.length);
    components.forEach((component, i) => assertInfo(encoding.components[i], component));
  } else {
    assert.deepEqual(encoding, { kind: "dense", name: json.name ?? "" });
  }
}

for (const { name, proto, expect, serialized } of readCorpus("tensor_info")) {
  test(name, () => {
    if (!expect) return assert.throws(() => decodeTensorInfo(fromBase64(proto)), TensorProtoError);
    const info = decodeTensorInfo(fromBase64(proto));
    assertInfo(info, expect);
    const encoded = encodeTensorInfo(structuredClone(info));
    assert.deepEqual(toJson(TensorInfoSchema, fromBinary(TensorInfoSchema, encoded)), expect);
    assert.deepEqual(encoded, fromBase64(serialized));
  });
}

const IMAGES = {
  dtype: "float32",
  shape: [null, 2, 3],
  encoding: { kind: "dense", name: "images:0" },
};

test("checkTensor lists every mismatch", () => {
  assert.deepEqual(checkTensor({ dtype: "float32", shape: [9, 2, 3] }, IMAGES), []);
  const problems = checkTensor({ dtype: "uint8", shape: [9, 4, 1] }, IMAGES);
  assert.deepEqual(
    problems.map(({ message }) => message),
    [
      '"images:0": expected dtype float32, found uint8',
      '"images:0": expected size 2 on axis 1, found 4',
      '"images:0": expected size 3 on axis 2, found 1',
    ],
  );
  assert.deepEqual(checkTensor(tensor([1]), IMAGES, "x"), [
    {
      name: "x",
      kind: "rank",
      expected: "3",
      found: "1",
      message: '"x": expected rank 3, found 1',
    },
  ]);
});

test("checkTensor allows what a TensorInfo leaves open", () => {
  const kinds = (changes) =>
    checkTensor(tensor([1]), { ...IMAGES, ...changes }).map(({ kind }) => kind);
  assert.deepEqual(kinds({ shape: null, dtype: "float32_ref" }), []);
  assert.deepEqual(kinds({ shape: [], shapeOmitted: true, dtype: null }), []);
  assert.deepEqual(kinds({ shape: [], dtype: 88 }), ["dtype", "rank"]);
  assert.deepEqual(kinds({ shape: null, encoding: { kind: "sparse" } }), ["encoding"]);
});

test("encodeTensorInfo refuses what it cannot write", () => {
  const cyclic = { encoding: { kind: "composite", components: [] } };
  cyclic.encoding.components.push(cyclic);
  const composite = (typeSpec) => ({ encoding: { kind: "composite", typeSpec, components: [] } });
  const cases = [
    [{ ...IMAGES, dtype: "real" }, "INVALID_DTYPE"],
    [{ ...IMAGES, shape: [-2] }, "INVALID_SHAPE"],
    [{ ...IMAGES, shape: Array(255).fill(1) }, "INVALID_SHAPE"],
    [{ ...IMAGES, encoding: { kind: "ragged" } }, "INVALID_ARGUMENT"],
    [composite({ class: "RAGGED" }), "INVALID_ARGUMENT"],
    [composite({ state: Uint8Array.of(10) }), "TRUNCATED"],
    [cyclic, "LIMIT_EXCEEDED"],
  ];
  for (const [info, code] of cases) assert.throws(() => encodeTensorInfo(info), failsWith(code));
});

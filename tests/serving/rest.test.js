import assert from "node:assert/strict";
import { test } from "node:test";
import { tensor } from "tensorproto";
import { decodeRestResponse, encodeRestRequest } from "tensorproto/serving";
import { concat, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const REST_DTYPES = "float32 float64 int8 int16 int32 int64 uint8 uint32 uint64 bool".split(" ");
const dense = (dtype, shape = null) => ({ dtype, shape, encoding: { kind: "dense", name: "" } });
const valuesOf = (inputs) => encodeRestRequest({ inputs }).slice('{"inputs":'.length, -1);
const readAs = (dtype, json, shape) =>
  decodeRestResponse(`{"outputs": ${json}}`, { signature: { outputs: { y: dense(dtype, shape) } } })
    .outputs.y;
const read = (json) => decodeRestResponse(`{"outputs": ${json}}`).outputs;

test("both layouts, with and without names", () => {
  const a = tensor([[1, 2], [3, 4]], { dtype: "int32" }); // prettier-ignore
  const inputs = { a, b: tensor(["x", "y"]) };
  const row = { layout: "row" };
  assert.equal(
    encodeRestRequest({ inputs, signature: "s" }),
    '{"signature_name":"s","inputs":{"a":[[1,2],[3,4]],"b":["x","y"]}}',
  );
  assert.equal(
    encodeRestRequest({ inputs }, row),
    '{"instances":[{"a":[1,2],"b":"x"},{"a":[3,4],"b":"y"}]}',
  );
  assert.equal(encodeRestRequest({ inputs: a }), '{"inputs":[[1,2],[3,4]]}');
  assert.equal(encodeRestRequest({ inputs: a }, row), '{"instances":[[1,2],[3,4]]}');
  assert.equal(encodeRestRequest({ inputs: tensor(true) }), '{"inputs":true}');
});

test("what JSON.stringify loses is kept", () => {
  const floats = [NaN, Infinity, -Infinity, -0, 1, 0.1, 1e-4, 1e-5, 2 ** 24, 9e9, 1e16, 2 ** -149];
  assert.equal(
    valuesOf(tensor(floats, { dtype: "float32" })),
    "[NaN,Infinity,-Infinity,-0.0,1.0,0.1,0.0001,1e-5,16777216.0,9000000000.0,1e+16,1e-45]",
  );
  assert.equal(
    valuesOf(tensor(Float64Array.of(1, -0, 0.1 + 0.2))),
    "[1.0,-0.0,0.30000000000000004]",
  );
  assert.equal(valuesOf(tensor([-(2n ** 63n)])), "[-9223372036854775808]");
  assert.equal(valuesOf(tensor(BigUint64Array.of(2n ** 64n - 1n))), "[18446744073709551615]");
  assert.equal(
    valuesOf({ s: tensor(['é"\\\n', Uint8Array.of(255, 0)]), s_bytes: tensor("a") }),
    '{"s":["é\\"\\\\\\u000a",{"b64":"/wA="}],"s_bytes":{"b64":"YQ=="}}',
  );
  assert.equal(valuesOf({ b64: tensor("a") }), '{"b64":{"b64":"YQ=="}}');
});

test("the largest float is not written above itself, which the server refuses", () => {
  const largest = 3.4028234663852886e38;
  const written = Number(valuesOf(tensor(largest)));
  assert.ok(written <= largest);
  assert.equal(Math.fround(written), largest);
});

test("a float32 reads back the same whether it is rounded once or twice", () => {
  // Its shorter text would read as a neighbour if it were not first rounded to a double.
  assert.equal(valuesOf(tensor(7.038531e-26)), "7.0385313e-26");
});

test("a float32 has the fewest digits that read back through a double", () => {
  const random = new Random(3);
  const powers = Array.from({ length: 277 }, (_, i) => 2 ** (i - 149));
  const drawn = new Float32Array(random.tensor("uint8", [200_000]).data.slice().buffer);
  const data = Float32Array.from([...powers, ...drawn]).filter(Number.isFinite);
  const json = valuesOf(tensor(data));
  assert.deepEqual(readAs("float32", json).data, data);
  for (const [i, text] of json.slice(1, -1).split(",").entries()) {
    assert.equal(Math.fround(Number(text)), data[i], text);
    const digits = text.replace(/e.*|[-.]/g, "").replace(/^0+|0+$/g, "").length;
    if (digits > 1) assert.notEqual(Math.fround(data[i].toPrecision(digits - 1)), data[i], text);
  }
});

test("floats in rows of any length have the text that they have in one list", () => {
  const random = new Random(5);
  const longest = -1234567.9e9;
  for (const length of [1, 3, 16, 17]) {
    const drawn = random.tensor("float32", [3000 * length]).data;
    for (const data of [drawn, drawn.map(() => longest)]) {
      const texts = valuesOf(tensor(data)).slice(1, -1).split(",");
      const rows = Array.from({ length: 3000 }, () => `[${texts.splice(0, length).join()}]`);
      assert.equal(valuesOf(tensor(data, { shape: [3000, length] })), `[${rows.join()}]`);
    }
  }
});

test("every dtype of REST comes back from either layout", () => {
  const random = new Random(4);
  const inputs = {};
  for (const dtype of [...REST_DTYPES, "string"]) {
    inputs[dtype] = random.tensor(dtype, [3, 2, 1500]);
    // The payload of a NaN is not kept.
    if (dtype.startsWith("float")) inputs[dtype].data = inputs[dtype].data.map((x) => x || 0);
  }
  const outputs = Object.fromEntries(Object.keys(inputs).map((dtype) => [dtype, dense(dtype)]));
  for (const [layout, from, to] of [
    ["columnar", "inputs", "outputs"],
    ["row", "instances", "predictions"],
  ]) {
    const body = encodeRestRequest({ inputs }, { layout }).replace(from, to);
    assert.deepEqual(decodeRestResponse(body, { signature: { outputs } }), { outputs: inputs });
  }
});

test("every other dtype is refused by name", () => {
  for (const dtype of NUMERIC_DTYPES.filter((name) => !REST_DTYPES.includes(name))) {
    const refusal = failsWith("UNSUPPORTED", new RegExp(`cannot carry ${dtype};`));
    assert.throws(() => valuesOf(new Random(1).tensor(dtype, [1])), refusal);
    assert.throws(() => readAs(dtype, "[1]"), refusal);
  }
});

test("without a signature, nothing is rounded", () => {
  assert.deepEqual(read("[1, 2.5, NaN]"), { output: tensor([1, 2.5, NaN], { dtype: "float64" }) });
  assert.deepEqual(read('{"a": 9007199254740993, "b": [0, 18446744073709551615], "c": [true]}'), {
    a: tensor(2n ** 53n + 1n),
    b: tensor(BigUint64Array.of(0n, 2n ** 64n - 1n)),
    c: tensor([true]),
  });
  assert.deepEqual(
    read('{ "b64" : "/wA=" }').output,
    tensor([Uint8Array.of(255, 0)], { shape: [] }),
  );
  assert.deepEqual(Object.keys(read('{"b64": "a", "__proto__": 1}')), ["b64", "__proto__"]);
});

test("a response is read as the server writes it, and as people save it", () => {
  const body =
    '\ufeff{\r\n "id": [{"a": null}],\r\n "predictions": ["\\ud83d\\ude00\\/\\t", " a "\r\n ]\r\n}\r\n';
  for (const form of [body, utf8(body)])
    assert.deepEqual(decodeRestResponse(form).outputs.output, tensor(["😀/\t", " a "]));
  const raw = concat(utf8('{"outputs": "'), Uint8Array.of(255), utf8('"}'));
  assert.deepEqual(decodeRestResponse(raw).outputs.output.data, [Uint8Array.of(255)]);
  assert.deepEqual(
    [...readAs("float32", "[3.40282347e+38, 1.4013e-45, 16777217.000000001, 3]").data],
    [3.4028234663852886e38, 2 ** -149, 16777218, 3],
  );
});

test("an empty output takes its other sizes from the signature", () => {
  assert.deepEqual(readAs("int32", "[]", [null, 3]).shape, [0, 3]);
  assert.deepEqual(readAs("string", "[[], []]", [null, null]).shape, [2, 0]);
  const signature = { outputs: { a: dense("bool", [null]), b: dense("float32", [null, 2]) } };
  const { a, b } = decodeRestResponse('{"predictions": []}', { signature }).outputs;
  assert.deepEqual([a.dtype, a.shape, b.shape], ["bool", [0], [0, 2]]);
});

test("a signature types plain values, names a lone input and supplies defaults", () => {
  const signature = { name: "s", inputs: { x: dense("float32", [null]) } };
  assert.equal(
    encodeRestRequest({ inputs: [1, 2], signature }),
    '{"signature_name":"s","inputs":[1.0,2.0]}',
  );
  signature.inputs.k = dense("int64", []);
  signature.defaults = { k: tensor(5n) };
  assert.equal(
    encodeRestRequest({ inputs: { x: [1] }, signature }),
    '{"signature_name":"s","inputs":{"x":[1.0],"k":5}}',
  );
  assert.throws(
    () => encodeRestRequest({ inputs: [1], signature }),
    failsWith("SIGNATURE_MISMATCH", /2 inputs by name/),
  );
  const stored = { name: "s", inputs: signature.inputs, optionalInputs: ["k"] };
  for (const [each, layout] of [
    [signature, "row"],
    [stored, "columnar"],
  ]) {
    assert.throws(
      () => encodeRestRequest({ inputs: { x: [1] }, signature: each }, { layout }),
      failsWith("SIGNATURE_MISMATCH", /"k".*needs every input/),
    );
  }
});

test("every cut of a response is refused", () => {
  const body = '{"predictions": [{"a": [1.5e3, -2], "b": {"b64": "YQ=="}, "c": "\\u00e9"}]}';
  assert.deepEqual(decodeRestResponse(body).outputs.c, tensor(["é"]));
  for (let length = 0; length < body.length; length++)
    assert.throws(() => decodeRestResponse(body.slice(0, length)), { name: "TensorProtoError" });
});

const rows = (inputs) => () => encodeRestRequest({ inputs }, { layout: "row" });
const body = (text, options) => () => decodeRestResponse(text, options);
const two = { signature: { outputs: { a: dense("bool"), b: dense("bool") } } };

for (const [what, run, code, pattern, offset] of [
  ["rows of two counts", rows({ a: tensor([1]), b: tensor([1, 2]) }), "INVALID_SHAPE", /"b"/],
  ["a scalar as rows", rows({ a: tensor(1) }), "INVALID_SHAPE", /columnar/],
  ["sizes after a 0", () => valuesOf(tensor([], { shape: [0, 3] })), "INVALID_SHAPE", /lost/],
  ["a misspelt key", () => encodeRestRequest({ input: {} }), "INVALID_ARGUMENT", /"input"/],
  ["ragged arrays", () => read("[[1], [1, 2]]"), "INVALID_SHAPE", /ragged/],
  ["a value among arrays", () => read("[[1], 2]"), "INVALID_SHAPE", /ragged/, 18],
  ["deep arrays", () => read("[".repeat(1e5)), "INVALID_SHAPE", /254/],
  ["null", () => read("[null]"), "DTYPE_MISMATCH", /^output "output": .*null/, 13],
  ["a fraction as an integer", () => readAs("int32", "1.5"), "INVALID_VALUE", /int32/],
  ["too large an integer", () => readAs("int8", "[-128, 128]"), "INVALID_VALUE", /found 128/],
  ["an integer past 64 bits", () => read("18446744073709551616"), "INVALID_VALUE", /616/],
  ["too large a float", () => readAs("float32", "1e39"), "INVALID_VALUE", /float32/],
  ["broken base64", () => read('[{"b64": "*"}]'), "DTYPE_MISMATCH", /base64/],
  ["half a surrogate pair", () => read('"\\ud83d"'), "MALFORMED", /surrogate/],
  ["a repeated output", () => read('{"a": 1, "a": 1}'), "MALFORMED", /"a"/],
  ["a row that lacks one", body('{"predictions": [{"a": 1}, {}]}'), "MALFORMED", /"a"/],
  ["a lone output of two", body('{"outputs": true}', two), "SIGNATURE_MISMATCH", /by name/],
  ["an error", body('{"error": "no model"}'), "WRONG_FORMAT", /"no model"/],
  ["a request", body('{"instances": [1]}'), "WRONG_FORMAT", /predictions/],
  ["a web page", body("<html>"), "WRONG_FORMAT", /<html>/],
  ["two bodies", body('{"outputs": 1}{}'), "MALFORMED", /end of the JSON/],
  ["more than maxBytes", body('{"outputs": [1, 2]}', { maxBytes: 15 }), "LIMIT_EXCEEDED", /15/],
]) {
  test(`refuses ${what}`, () => assert.throws(run, failsWith(code, pattern, offset)));
}

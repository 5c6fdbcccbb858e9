import assert from "node:assert/strict";
import { test } from "node:test";
import { tensor } from "tensorproto";
import * as messages from "tensorproto/messages";
import { utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const { fromJson, fromText, messageFromText, TensorInfoSchema, toJson, toText } = messages;

const TEXT = String.raw`dtype: DT_STRING # it's "three"
tensor_shape { dim { size: 3 } }
string_val: "caf\303\251 # }"
string_val: '-nan${"\u00a0"}"'
string_val: "\x00\\" "\n"`;
const STRINGS = tensor(["café # }", '-nan\u00a0"', "\0\\\n"]);
const JSON_TEXT = JSON.stringify(toJson(STRINGS), null, 2);

const PASTED = {
  "as it is": (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "a byte order mark": (text) => `\ufeff${text}`,
  indented: (text) => text.replace(/^/gm, "\t  "),
  "no-break spaces": (text) => text.replace(/^/gm, "\u00a0\u00a0"),
  "a Markdown fence": (text) => `\n\`\`\`proto\n${text}\n\`\`\`\n`,
  bytes: (text) => utf8(`\ufeff${text}`),
};

for (const [name, paste] of Object.entries(PASTED)) {
  test(`pasted: ${name}`, () => {
    assert.deepEqual(fromText(paste(TEXT)), STRINGS);
    assert.deepEqual(fromText(paste(`tensor {\n${TEXT}\n}`)), STRINGS);
    assert.deepEqual(fromJson(paste(JSON_TEXT)), STRINGS);
  });
}

test("text copied with the fields around it", () => {
  for (const text of [
    `# weights {\ntensor: <${TEXT}>, # }`,
    `attr { key: "value" value { tensor { ${TEXT} } } }`,
    `outputs {\n  key: "scores"\n  value {\n${TEXT}\n  }\n}`,
    `key: "x" value { ${TEXT} }`,
  ]) {
    assert.deepEqual(fromText(text), STRINGS);
  }
  const info = messageFromText(TensorInfoSchema, 'inputs { key: "x" value { name: "x:0" } }');
  assert.deepEqual(info.encoding, { case: "name", value: "x:0" });
});

test("every spelling of a float in text", () => {
  const { data } = fromText(`dtype: 1 tensor_shape { dim { size: 8 } }
    float_val: [-0, -0.0, 1.5f, 1e-45, -inf, Infinity, nan, -nan]`);
  assert.deepEqual([...data], [-0, -0, 1.5, 2 ** -149, -Infinity, Infinity, NaN, NaN]);
});

for (const [what, text, code, pattern] of [
  [
    "a misspelt field",
    "dtype: DT_FLOAT\n\nfloat_vals: 1\nfloat_val: 2",
    "MALFORMED",
    /line 3: unknown field "float_vals"/,
  ],
  ["a decimal comma", "tensor {\ndtype: DT_FLOAT\nfloat_val: 1,5\n}", "MALFORMED", /line 3/],
  ["two tensors", "tensor { dtype: 1 }\ntensor { dtype: 1 }", "MALFORMED", /line 1.*"}"/],
  ["a cut", "dtype: 1\ntensor_shape { dim {", "MALFORMED", /line 2.*end of input/],
  ["an ellipsis", "dtype: 1 float_val: 1 ...", "MALFORMED", /unexpected "\."/],
  ["curly quotes", "dtype: 7 string_val: “a”", "MALFORMED", /U\+201C/],
  ["an overflow", "dtype: 9 int64_val: 9223372036854775808", "MALFORMED", /int64_val/],
  ["short content", 'dtype: 1 tensor_content: "ab"', "SIZE_MISMATCH", /[^)]$/],
  ["deep nesting", "variant_val { tensors {".repeat(60), "LIMIT_EXCEEDED", /recursion/],
  ["UTF-16", Buffer.from("\ufeffdtype: 1", "utf16le"), "WRONG_FORMAT", /UTF-8/],
  ["a number", 7, "INVALID_ARGUMENT", /text/],
]) {
  test(`text with ${what} is refused`, () =>
    assert.throws(() => fromText(text), failsWith(code, pattern)));
}

test("64-bit integers in JSON text are exact, with or without quotes", () => {
  const { data } = fromJson(`{"dtype": "DT_INT64", "tensor_shape": {"dim": [{"size": 3,
    "name": "a \\" 9007199254740993 "}]},
    "int64_val": [9007199254740993,-9223372036854775808, "9223372036854775807"]}`);
  assert.deepEqual([...data], [2n ** 53n + 1n, -(2n ** 63n), 2n ** 63n - 1n]);
  assert.equal(fromJson('{"dtype": 2, "doubleVal": [10000000000000000000]}').data[0], 1e19);
});

test("every spelling of base64", () => {
  for (const text of ["+/8=", "+/8", "-_8", "+/\r\n8=\n"]) {
    assert.deepEqual(fromJson({ dtype: 7, stringVal: [text] }).data, [Uint8Array.of(251, 255)]);
  }
});

for (const [what, json, code, pattern] of [
  [
    "a rounded integer",
    '{"dtype": 9, "int64Val": [1.2345678901234567e18]}',
    "INVALID_VALUE",
    /rounded/,
  ],
  ["a repeated key", '{"dtype": 1, "floatVal": [1], "floatVal": [2]}', "MALFORMED", /floatVal/],
  ["an unknown key", '{"predictions": [1]}', "MALFORMED", /"predictions" is unknown/],
  ["a null element", '{"dtype": 1, "floatVal": [null]}', "MALFORMED", /null/],
  ["a float overflow", '{"dtype": 1, "floatVal": [1e39]}', "MALFORMED", /out of range/],
  ["cut base64", '{"dtype": 7, "stringVal": ["QUJDR="]}', "INVALID_VALUE", /base64/],
  ["a bare array", "[1, 2]", "MALFORMED", /Array/],
  ["an escape sequence", '{"\\u001b[2J": 1}', "MALFORMED", /key "\\u001b\[2J"/],
]) {
  test(`JSON with ${what} is refused`, () =>
    assert.throws(() => fromJson(json), failsWith(code, pattern)));
}

test("typed fields keep -0, NaN and the extremes through JSON.stringify", () => {
  const values = tensor(Float32Array.of(-0, NaN, -Infinity, 3.4028234663852886e38, 2 ** -149));
  const json = JSON.stringify(toJson(values, { storage: "fields" }));
  assert.deepEqual([...fromJson(json).data], [...values.data]);
});

test("content round-trips bit for bit, across the pieces that it is printed in", () => {
  const random = new Random(3);
  for (const dtype of NUMERIC_DTYPES) {
    const original = random.tensor(dtype, [dtype === "float32" ? 10001 : 9]);
    assert.deepEqual(fromText(toText(original)), original);
    assert.deepEqual(fromJson(toJson(original)), original);
  }
});

test("sizes past the limits are refused", () => {
  const bytes = (length) => tensor(new Uint8Array(length));
  const tooLarge = failsWith("LIMIT_EXCEEDED", /limit/);
  assert.throws(() => toJson(bytes(121 << 20)), tooLarge);
  assert.throws(() => toText(bytes(17 << 20), { storage: "fields" }), tooLarge);
  assert.throws(() => fromText("a".repeat(101 << 20)), tooLarge);
});

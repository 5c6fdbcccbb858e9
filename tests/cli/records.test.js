import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { fileOf, floats, ints, NO_LIST, numbered, strings } from "../examples/support.js";
import { example, mapEntry } from "../files/formats.js";
import { bytesOf, concat, field, utf8 } from "../support/bytes.js";
import { Random } from "../support/random.js";
import { assertFails, run, sample, save, scratch, succeed } from "./support.js";

const load = (name) => new Uint8Array(readFileSync(join(scratch, name)));
const ids = save("ids.tfrecord", fileOf(numbered(5)));

const odd = fileOf([
  example({
    z: ints(1, -(2n ** 63n)),
    f: floats(0.1, 1, -0, NaN, -Infinity, 3e38),
    s: strings("é\x1b\u009b", Uint8Array.of(255)),
    empty: floats(),
    none: NO_LIST,
  }),
  example({ "@bytes": strings("x") }),
  concat(example({ a: ints(1) }), field(2, mapEntry(1, "a", field(1, floats(1)), field(1)))),
  example({}),
  utf8("no Example"),
  example({ x: field(9) }),
  new Uint8Array(0),
]);

test("records prints a line of JSON for each record", () => {
  assert.deepEqual(succeed("records", save("odd", odd)).split("\n"), [
    '{"z":{"int64":[1,"-9223372036854775808"]},"f":{"float32":[0.1,1,-0.0,"NaN","-Infinity",3e+38]},' +
      '"s":{"string":["é\\u001b\\u009b",{"b64":"/w=="}]},"empty":{"float32":[]},"none":null}',
    '{"@context":{"@bytes":{"string":["x"]}}}',
    '{"@context":{"a":{"int64":[1]}},"@featureLists":{"a":[{"float32":[1]},null]}}',
    "{}",
    '{"@bytes":"bm8gRXhhbXBsZQ=="}',
    '{"@bytes":"CgkKBwoBeBICSgA="}',
    '{"@bytes":""}',
    "",
  ]);
});

test("--limit, --count and --schema", () => {
  assert.equal(
    succeed("records", ids, "--limit", "2"),
    '{"id":{"int64":[0]}}\n{"id":{"int64":[1]}}\n',
  );
  assert.equal(succeed("records", ids, ids, "--count"), "10\n");
  assert.equal(run(["records", "-", "--count"], { input: gzipSync(load(ids)) }).out, "5\n");
  assert.deepEqual(JSON.parse(succeed("records", ids, "--schema")), {
    id: { dtype: "int64", shape: [] },
  });
  const steps = field(
    2,
    mapEntry(1, "x", field(1, floats(1, 2)), field(1, floats(3, 4))),
    mapEntry(1, "y", field(1, ints(1)), field(1)),
  );
  const sequences = fileOf([example({ id: ints(1) }), concat(example({ id: ints(2) }), steps)]);
  const schema = {
    "@context": { id: { dtype: "int64", shape: [] } },
    "@featureLists": { x: { dtype: "float32", shape: [2] }, y: { dtype: "int64", ragged: true } },
  };
  assert.deepEqual(
    JSON.parse(succeed("records", save("sequences", sequences), "--schema")),
    schema,
  );
  assert.deepEqual(JSON.parse(run(["records", "-", "--schema"], { input: sequences }).out), schema);
  assertFails(["records", ids, "--count", "--schema"], 2, /both/);
  assertFails(["records", sample("npy/float32.npy")], 1, /expected a TFRecord/);
});

test("damage is reported, and the other records are printed", () => {
  const damaged = save("damaged.tfrecord", load(ids).with(14, 0));
  for (const options of [[], ["--count"], ["--schema"]]) {
    const { status, out, err } = run(["records", damaged, ...options]);
    assert.equal(status, 1);
    assert.match(
      err,
      /^tensorproto: damaged.tfrecord: record 0: its data fails its checksum[^\n]*\n$/,
    );
    assert.match(out, /\[4\]|^4\n|int64/);
  }
  assertFails(["convert", damaged, "lost.jsonl"], 1, /record 0/);
  assert.ok(!existsSync(join(scratch, "lost.jsonl")));
});

test("convert goes to JSON lines and back without changing a byte", () => {
  const random = new Random(8);
  const anyFloats = example({
    x: field(2, field(1, bytesOf(random.tensor("float32", [3000]).data))),
  });
  const paths = ["examples", "sequence_examples", "tensors"].map((name) =>
    sample(`tfrecord/${name}.tfrecord`),
  );
  const whole = concat(
    odd,
    fileOf([anyFloats]),
    paths.map((path) => readFileSync(path)),
  );
  succeed("convert", save("whole.tfrecord", whole), "lines.jsonl");
  succeed("convert", "lines.jsonl", "again.tfrecord");
  assert.deepEqual(load("again.tfrecord"), whole);
  const piped = run(["convert", "-", "--to", "tfrecord"], { input: load("lines.jsonl") });
  assert.deepEqual(new Uint8Array(piped.bytes), whole);
  succeed("convert", "again.tfrecord", "small.tfrecord.gz");
  assert.deepEqual(new Uint8Array(gunzipSync(load("small.tfrecord.gz"))), whole);
});

test("convert takes plain values, as people and Python write them", () => {
  const lines =
    '\ufeff{"i": 9007199254740993, "f": [1.0, 2], "s": "1.0", "b": true}\r\n\r\n{"f": [3, NaN, -Infinity], "i": [], "b": 1.0}';
  succeed("convert", save("plain.jsonl", lines), "plain.tfrecord");
  const first = { i: ints(9007199254740993n), f: floats(1, 2), s: strings("1.0"), b: ints(1) };
  assert.deepEqual(
    load("plain.tfrecord"),
    fileOf([example(first), example({ f: floats(3, NaN, -Infinity), i: ints(), b: ints(1) })]),
  );
});

test("a bad line is named, and leaves no file", () => {
  const bad = [
    ['{"x": {"int64": [1]}}\n{"x": 1.5}', /line 2: feature "x": expected int64 values, found 1.5/],
    ['{"x": 1}\n{"x": "1"}', /line 2: feature "x"/],
    ['{"x": []}', /line 1.*no kind/],
    ['{"x": {"y": 1}}', /line 1: feature "x"/],
    ['{"x": {"b64": "a b"}}', /base64/],
    ['{"x": 99999999999999999999}', /int64/],
    ['{\n"x": 1}', /line 1: expected one JSON object on each line/],
    ['[{"x": 1}]', /one JSON object on each line/],
    [Buffer.from('\ufeff{"x": 1}', "utf16le"), /UTF-8/],
  ];
  for (const [text, pattern] of bad)
    assertFails(["convert", save("bad.jsonl", text), "bad.tfrecord"], 1, pattern);
  assert.ok(!existsSync(join(scratch, "bad.tfrecord")));
  assertFails(["convert", ids, "id", "x.jsonl"], 2, /no NAME/);
});

// A guess needs evidence, ordinary files are read, and other kinds of file are named.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { encode, encodeDelimited, tensor, toArray } from "tensorproto";
import { open, toNpy, writeRecords } from "tensorproto/files";
import { bytesOf, concat, field, fromHex, utf8, varintField } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { example, npy } from "./formats.js";
import { aCase, list, readAll } from "./support.js";

async function valuesOf(source) {
  const values = [];
  for (const entry of await list(source)) values.push([entry.name, toArray(await entry.read())]);
  return values;
}

const x = ["x", [1, 2]];
const named = (name, content) => new File([content], name);

describe("an ordinary file is read", () => {
  for (const [name, format, expected] of [
    ["warm_classify", "tfrecord-prediction-log", [x, x]],
    ["warm_regress", "tfrecord-prediction-log", [x, x]],
    ["warm_multi", "tfrecord-prediction-log", [x, x]],
    ["elwc.tfrecord", "tfrecord-example-list", [x, x, x, x, x, x]],
    ["zlib12.tfrecord", "tfrecord-example", [x, x, x]],
    ["hostconst.pb", "graph", [["h", [7]]]],
    ["resp.json", "predict-response", [["y", [1, 2]]]],
    ["req_opts.pbtxt", "predict-request", [x]],
    ["example.pbtxt", "example", [x]],
    ["float8_e5m2.npy", "npy", [["", [1, 2]]]],
    [
      "../../logs/hparams_without_tensor.tfevents",
      "events",
      [
        ["lr", 0.01],
        ["opt", "adam"],
        ["acc", 0.5],
      ],
    ],
  ]) {
    test(name, async () => {
      assert.equal((await open(aCase(`misread/${name}`))).format, format);
      assert.deepEqual(await valuesOf(aCase(`misread/${name}`)), expected);
    });
  }

  test("an Example as JSON", async () => {
    const json = { features: { feature: { n: { int64List: { value: ["3"] } } } } };
    assert.deepEqual(await valuesOf(utf8(JSON.stringify(json))), [["n", [3n]]]);
  });

  test("zlib with any window, and a tensor that starts like it", async () => {
    const one = tensor([1, 2]);
    for (let windowBits = 9; windowBits <= 15; windowBits++) {
      for (const plain of [encode(one), toNpy(one), writeRecords([one])]) {
        assert.deepEqual(await readAll(deflateSync(plain, { windowBits })), [one]);
      }
    }
    const int4 = tensor([1, -2], { dtype: "int4" });
    assert.deepEqual(await readAll(encode(int4)), [int4]);
  });

  test("the answers in a log of Classify, Regress and MultiInference", async () => {
    const float = (number, value) =>
      concat(Uint8Array.of((number << 3) | 5), bytesOf(Float32Array.of(value)));
    const spec = field(1, field(1, utf8("m")), field(3, utf8("head")));
    const classes = field(
      1,
      field(1, field(1, utf8("cat")), float(2, 0.75)),
      field(1, field(1, utf8("dog"))),
    );
    const regressions = concat(field(1, float(1, 1.5)), field(1, float(1, -2)));
    const log = writeRecords([
      field(2, field(1, spec), field(2, field(1, classes))),
      field(3, field(1, spec), field(2, field(1, regressions))),
      field(4, field(1, field(1, spec)), field(2, field(1, spec, field(3, regressions)))),
    ]);
    assert.deepEqual(await valuesOf(log), [
      ["classes", ["cat", "dog"]],
      ["scores", [0.75, 0]],
      ["outputs", [1.5, -2]],
      ["outputs", [1.5, -2]],
    ]);
    assert.equal((await list(log)).at(-1).signature, "head");
  });
});

describe("a structured .npy", () => {
  test("has an entry for each field", async () => {
    assert.deepEqual(await valuesOf(aCase("other-kinds/struct.npy")), [
      ["id", [1, 3]],
      ["score", [2.5, 4.5]],
    ]);
  });

  test("may have padding, nested fields, arrays, dates and Fortran order", async () => {
    const descr = "[('a', '>i2', (2,)), ('', '|V1'), ('p', [('s', '|S2'), ('t', '<M8[D]')])]";
    const item = (n) => concat(Uint8Array.of(0, n, 1, n, 255), utf8(`s${n}`), new Uint8Array(8));
    const header = `{'descr': ${descr}, 'fortran_order': True, 'shape': (2, 2)}`;
    const [a, s, t] = await list(npy(header, concat([0, 1, 2, 3].map(item))));
    assert.deepEqual([a.name, a.shape, s.name, t.name], ["a", [2, 2, 2], "p.s", "p.t"]);
    assert.deepEqual(toArray(await s.read()), [
      ["s0", "s2"],
      ["s1", "s3"],
    ]);
    assert.deepEqual(toArray(await a.read({ slice: "[1, :, 1]" })), [257, 259]);
    failsWith("UNSUPPORTED", /datetime64/)(t.error);
  });

  test("of bare bytes is read only as a stated dtype of their width", async () => {
    const [entry] = await list(aCase("other-kinds/bf16.npy"));
    assert.deepEqual(toArray(await entry.read({ dtype: "bfloat16" })), [1, 2.5, -3]);
    for (const options of [undefined, { dtype: "float32" }]) {
      await assert.rejects(entry.read(options), failsWith("UNSUPPORTED", /bfloat16/));
    }
  });
});

describe("a wrong guess is not made", () => {
  test("for a tensor without its dtype", async () => {
    const shape = field(2, field(2, varintField(1, 2)));
    const sources = [
      aCase("misread/no_dtype.pb"),
      concat(shape, field(4, new Uint8Array(8))),
      utf8("float_val: 1"),
    ];
    for (const source of sources) await assert.rejects(open(source), failsWith("INVALID_DTYPE"));
    await assert.rejects(open(shape), failsWith("WRONG_FORMAT"));
  });

  test("for records of a user's own message", async () => {
    const own = [
      concat(fromHex("09 000000000000f83f"), field(3, utf8("a note"))),
      concat(varintField(1, 1234), field(4, utf8("payload"))),
      concat(field(2, utf8("name")), field(6, varintField(1, 1))),
    ];
    for (const source of [
      aCase("misread/other.tfrecord"),
      ...own.map((one) => writeRecords([one, one])),
    ]) {
      const file = await open(source);
      assert.deepEqual(
        [file.format, (await list(source)).length, (await file.summary()).records],
        ["tfrecord", 2, 2],
      );
    }
  });

  test("for a file that is empty, or nearly", async () => {
    await assert.rejects(
      open(named("saved_model.pb", fromHex("0801"))),
      failsWith("TRUNCATED", /meta graph/),
    );
    await assert.rejects(open(fromHex("0801")), failsWith("WRONG_FORMAT"));
    await assert.rejects(open(utf8("{}")), failsWith("WRONG_FORMAT"));
    for (const source of [
      named("x.npy.gz", ""),
      named("x.npy.gz", gzipSync("")),
      named("x.h5", ""),
    ]) {
      await assert.rejects(open(source), failsWith("TRUNCATED", /is empty/));
    }
    for (const name of ["a.tfrecord", "train-00000-of-00001", "a.tfrecord.gz"]) {
      assert.equal((await open(named(name, ""))).format, "tfrecord");
    }
  });

  test("and a file without tensors says what it holds", async () => {
    const { records, unlisted } = await (
      await open(writeRecords([example({ a: new Uint8Array(0) })]))
    ).summary();
    assert.equal(records, 1);
    assert.deepEqual(
      unlisted.map(({ what }) => what),
      ["features without a list", "records without a tensor"],
    );
  });
});

describe("another kind of file is named", () => {
  for (const [source, found] of [
    [aCase("other-kinds/labels.pbtxt"), /label map/],
    [aCase("other-kinds/fingerprint.pb"), /fingerprint/],
    [aCase("other-kinds/x.pkl"), /pickle/],
    [aCase("other-kinds/snappy.snapshot"), /Snappy snapshot/],
    [concat(fromHex("1c000000"), utf8("TFL3"), new Uint8Array(30)), /TFLite/],
    [concat(utf8("GGUF"), fromHex("03000000")), /GGUF/],
    [gzipSync("%PDF-1.7\n"), /PDF/],
    [fromHex("ffd8ffe0 0010"), /JPEG/],
    [utf8("<!DOCTYPE html><p>Sign in"), /HTML/],
    [utf8('{"instances": [[1, 2]]}'), /REST/],
    [utf8('{"outputs": {"y": [1, 2]}}'), /REST/],
    [utf8('{"name": "app", "dependencies": {}}'), /other kind/],
  ]) {
    test(found.source, () => assert.rejects(open(source), failsWith("WRONG_FORMAT", found)));
  }
});

test("a format that is wrongly stated gets no advice that is meant for callers of decode", async () => {
  const refusal = open(toNpy(tensor([1])), { format: "tensor" });
  await assert.rejects(refusal, failsWith("WRONG_FORMAT", /a NumPy \.npy file \(at byte 0\)$/));
});

describe("no value is given unchecked", () => {
  test("from a compressed stream whose checksum fails", async () => {
    const entry = await (await open(aCase("misread/flipped_stream.gz"))).get("");
    await assert.rejects(entry.read(), failsWith("CHECKSUM_MISMATCH"));
    const long = gzipSync(encodeDelimited(Array(3).fill(tensor(new Float32Array(1 << 20)))), {
      level: 0,
    });
    long[100] ^= 1;
    await assert.rejects((await (await open(long)).get("")).read(), failsWith("CHECKSUM_MISMATCH"));
  });

  test("against dtype or strict", async () => {
    for (const source of [encode(tensor([1])), toNpy(tensor([1]))]) {
      const [entry] = await list(source);
      await assert.rejects(entry.read({ dtype: "int32" }), failsWith("DTYPE_MISMATCH", /int32/));
      assert.deepEqual(await entry.read({ dtype: entry.dtype, strict: true }), tensor([1]));
    }
    const [wrapped] = await list(fromHex("0806 1200 3a02ac02"));
    assert.equal((await wrapped.read()).warnings.length, 1);
    await assert.rejects(wrapped.read({ strict: true }), failsWith("DATA_LOSS"));
  });
});

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { cast, decode, encode, equals, tensor, toArray } from "tensorproto";
import { fromText } from "tensorproto/messages";
import { bytesOf, fromBase64 } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const STORAGES = ["auto", "content", "fields", "compact"];
const base64 = (bytes) => Buffer.from(bytes).toString("base64");

function ask(question, requests) {
  const options = { input: JSON.stringify(requests), stdio: "pipe", maxBuffer: 1 << 30 };
  const script = join(import.meta.dirname, "codec.py");
  return JSON.parse(execFileSync(process.env.TENSORFLOW_PYTHON, [script, question], options));
}

function describe({ dtype, shape, data }) {
  if (dtype === "string") return { shape, strings: data.map(base64) };
  return {
    shape,
    data: base64(dtype.endsWith("int4") ? bytesOf(data).map((byte) => byte & 15) : bytesOf(data)),
  };
}

/** Of an int4's byte, only the low four bits count. */
function normalize(dtype, answer) {
  return answer && dtype.endsWith("int4")
    ? describe({ dtype, ...answer, data: fromBase64(answer.data) })
    : answer;
}

const random = new Random(1);
const tensors = [...NUMERIC_DTYPES, "string"].flatMap((dtype) =>
  [[], [0, 2], [3, 4], [20_000], [9]].map((shape) => {
    const made = random.tensor(dtype, shape);
    if (shape[0] === 9) made.data.fill(made.data[3], 3);
    return made;
  }),
);

test("TensorFlow reads what we write, bit for bit", () => {
  const cases = tensors.flatMap((each) => STORAGES.map((storage) => [each, storage]));
  const answers = ask(
    "read",
    cases.map(([each, storage]) => ({
      dtype: each.dtype,
      proto: base64(encode(each, { storage })),
    })),
  );
  cases.forEach(([each, storage], i) =>
    assert.deepEqual(normalize(each.dtype, answers[i]), describe(each), `${each.dtype} ${storage}`),
  );
});

test("we read what TensorFlow writes, and write the same bytes", () => {
  const answers = ask(
    "write",
    tensors.map((each) => ({ dtype: each.dtype, ...describe(each) })),
  );
  tensors.forEach((each, i) => {
    const { python, serialized } = answers[i];
    if (python) assert.ok(equals(decode(fromBase64(python), { strict: true }), each), each.dtype);
    if (serialized) assert.equal(base64(encode(each)), serialized, each.dtype);
  });
});

test("on damaged input we give TensorFlow's verdict", () => {
  const seeds = readCorpus("tensors").filter(
    ({ expect }) => expect?.data || expect?.strings?.length,
  );
  const cases = Array.from({ length: 6000 }, () => {
    const { proto, expect } = random.pick(seeds);
    const bytes = fromBase64(proto);
    for (let edits = 1 + random.below(2); edits > 0; edits--)
      bytes[random.below(bytes.length)] ^= 1 << random.below(8);
    try {
      const decoded = decode(bytes, { maxBytes: 1 << 20 });
      return { bytes, dtype: decoded.dtype, ours: decoded };
    } catch ({ code }) {
      return { bytes, dtype: expect.dtype, ours: null, code };
    }
  }).filter(
    ({ code, dtype, ours }) =>
      // Left out: our own limits and refusals, and what NumPy cannot hold.
      !["LIMIT_EXCEEDED", "WRONG_FORMAT"].includes(code) &&
      !["variant", "resource"].includes(dtype) &&
      !(ours?.shape.length > 32) &&
      !ours?.shape.some((size) => size > 2 ** 24),
  );
  assert.ok(cases.length > 5000);
  const answers = ask(
    "read",
    cases.map(({ bytes, dtype }) => ({ dtype, proto: base64(bytes) })),
  );
  cases.forEach(({ bytes, dtype, ours }, i) =>
    assert.deepEqual(ours && describe(ours), normalize(dtype, answers[i]), base64(bytes)),
  );
});

test("cast rounds as TensorFlow's NumPy types do", () => {
  const source = tensor(
    new Float32Array(50_000).map(() => (random.float() - 0.5) * 2 ** (random.below(44) - 24)),
  );
  const targets = NUMERIC_DTYPES.filter((dtype) => /float(8|16)/.test(dtype));
  const answers = ask(
    "cast",
    targets.map((to) => ({ dtype: "float32", ...describe(source), to })),
  );
  targets.forEach((to, i) => assert.deepEqual(describe(cast(source, to)), answers[i], to));
});

test("variants go both ways", () => {
  const [list, ragged] = ask("write_variants", [{}])[0].map((proto) => decode(fromBase64(proto)));
  assert.deepEqual(toArray(ragged), [[1.5], [], [2.5, 3.5]]);
  list.data[0].tensors.push(tensor([5, 5], { dtype: "int32" }));
  const requests = STORAGES.map((storage) => ({
    dtype: "variant",
    proto: base64(encode(list, { storage })),
  }));
  for (const stacked of ask("stack_list", requests))
    assert.deepEqual(stacked, [
      [1, 2],
      [3, 4],
      [5, 5],
    ]);
});

test("we read the text that TensorFlow prints", () => {
  const small = tensors.filter(({ shape }) => shape[0] === 3);
  const cases = small.flatMap((each) => ["content", "fields"].map((storage) => [each, storage]));
  const answers = ask(
    "to_text",
    cases.map(([each, storage]) => ({ proto: base64(encode(each, { storage })) })),
  );
  cases.forEach(([each], i) => assert.ok(equals(fromText(answers[i]), each), each.dtype));
});

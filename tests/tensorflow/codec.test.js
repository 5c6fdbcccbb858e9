import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import {
  cast,
  concat,
  decode,
  encode,
  equals,
  listFields,
  slice,
  stack,
  tensor,
  toArray,
} from "tensorproto";
import { fromText } from "tensorproto/messages";
import { bytesOf, fromBase64 } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { NEWER_DTYPES, Random, TENSORFLOW_DTYPES } from "../support/random.js";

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
const tensors = [...TENSORFLOW_DTYPES, "string"].flatMap((dtype) =>
  [[], [0, 2], [3, 4], [20_000], [9]].map((shape) => {
    const made = random.tensor(dtype, shape);
    if (shape[0] === 9) made.data.fill(made.data[3], 3);
    return made;
  }),
);

test("TensorFlow reads what we write, bit for bit", () => {
  const ways = [...STORAGES.map((storage) => ({ storage })), { align: true }];
  const cases = tensors.flatMap((each) => ways.map((options) => [each, options]));
  const answers = ask(
    "read",
    cases.map(([each, options]) => ({
      dtype: each.dtype,
      proto: base64(encode(each, options)),
    })),
  );
  cases.forEach(([each, options], i) =>
    assert.deepEqual(
      normalize(each.dtype, answers[i]),
      describe(each),
      `${each.dtype} ${JSON.stringify(options)}`,
    ),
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

test("the corpus has the elements that TensorFlow reads", () => {
  // NumPy holds at most 32 axes, and no sizes as large as those of the empty tensors here.
  const cases = readCorpus("tensors").filter(
    ({ expect }) => (expect?.data || expect?.strings?.length) && expect.shape.length <= 32,
  );
  assert.ok(cases.length > 500);
  const answers = ask(
    "read",
    cases.map(({ proto, expect: { dtype } }) => ({ dtype, proto })),
  );
  cases.forEach(({ name, expect: { dtype, shape, data, strings } }, i) => {
    const recorded = strings ? { shape, strings } : { shape, data };
    assert.deepEqual(normalize(dtype, answers[i]), normalize(dtype, recorded), name);
  });
});

function isLikeOnnx(bytes) {
  const seconds = listFields(bytes).filter(({ number }) => number === 2);
  return seconds.length > 0 && seconds.every(({ wireType }) => wireType === 0);
}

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
      // Our own limits are left out, and so is what NumPy or this TensorFlow cannot hold.
      code !== "LIMIT_EXCEEDED" &&
      !["variant", "resource", ...NEWER_DTYPES].includes(dtype) &&
      !(ours?.shape.length > 32) &&
      !ours?.shape.some((size) => size > 2 ** 24),
  );
  assert.ok(cases.length > 5000);
  const answers = ask(
    "read",
    cases.map(({ bytes, dtype }) => ({ dtype, proto: base64(bytes) })),
  );
  cases.forEach(({ bytes, dtype, ours, code }, i) => {
    // The one refusal of what TensorFlow reads: a varint where the shape should be, as ONNX has it.
    if (code === "WRONG_FORMAT" && answers[i] && isLikeOnnx(bytes)) return;
    assert.deepEqual(ours && describe(ours), normalize(dtype, answers[i]), base64(bytes));
  });
});

test("cast rounds as TensorFlow's NumPy types do", () => {
  const source = tensor(
    new Float32Array(50_000).map(() => (random.float() - 0.5) * 2 ** (random.below(44) - 24)),
  );
  const targets = TENSORFLOW_DTYPES.filter((dtype) => /float(8|16)/.test(dtype));
  const answers = ask(
    "cast",
    targets.map((to) => ({ dtype: "float32", ...describe(source), to })),
  );
  targets.forEach((to, i) => assert.deepEqual(describe(cast(source, to)), answers[i], to));
});

test("cast differs from tf.cast as docs/dtypes.md says", () => {
  const cases = [
    [3e9, "float32", "int32", 2 ** 31 - 1, -(2 ** 31)],
    [300, "float32", "uint8", 255, 44],
    [NaN, "float32", "int32", 0, -(2 ** 31)],
    [{ re: 0, im: 1 }, "complex64", "bool", true, false],
    [1e-40, "float32", "float64", Math.fround(1e-40), 0],
    [1e-40, "float32", "bool", true, false],
    [1 + 2 ** -11 + 2 ** -30, "float64", "float16", 1 + 2 ** -10, 1],
    [2 ** 24 + 2 ** 16 + 1, "int32", "bfloat16", 2 ** 24 + 2 ** 17, 2 ** 24],
  ];
  const answers = ask(
    "tf_cast",
    cases.map(([value, dtype, to]) => ({ dtype, ...describe(tensor([value], { dtype })), to })),
  );
  cases.forEach(([value, dtype, to, ours, theirs], i) => {
    assert.deepEqual(toArray(cast(tensor([value], { dtype }), to)), [ours]);
    // The results for floats out of range are the processor's.
    if (process.arch === "x64")
      assert.deepEqual(answers[i], describe(tensor([theirs], { dtype: to })));
  });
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

test("slices in brackets, stack and concat give what NumPy does", () => {
  const bound = () => random.pick([null, random.below(13) - 6]);
  const item = () =>
    random.pick([random.below(7) - 3, [bound(), bound()], [bound(), bound()], "...", null]);
  const spell = (each) => (Array.isArray(each) ? each.join(":") : (each ?? "None"));
  const cases = Array.from({ length: 2000 }, () => ({
    source: random.tensor("int16"),
    items: Array.from({ length: random.below(4) }, item),
  }));
  const answers = ask(
    "index",
    cases.map(({ source, items }) => ({ dtype: "int16", ...describe(source), items })),
  );
  assert.ok(answers.filter(Boolean).length > 1000);
  cases.forEach(({ source, items }, i) => {
    const text = `[${items.map(spell).join(", ")}]`;
    for (const take of [() => slice(source, text), () => decode(encode(source), { slice: text })]) {
      if (answers[i]) assert.deepEqual(describe(take()), answers[i], `${source.shape} ${text}`);
      else assert.throws(take, { code: "INVALID_SLICE" }, `${source.shape} ${text}`);
    }
  });

  const joins = [stack, concat].flatMap((join) =>
    [0, 1, -1].map((axis) => ({
      join,
      axis,
      parts: [0, 1, 2].map(() => random.tensor("int16", [2, 3, 4])),
    })),
  );
  const requests = joins.map(({ join, axis, parts }) => ({
    function: join.name,
    axis,
    parts: parts.map((part) => ({ dtype: "int16", ...describe(part) })),
  }));
  assert.deepEqual(
    joins.map(({ join, axis, parts }) => describe(join(parts, axis))),
    ask("join", requests),
  );
});

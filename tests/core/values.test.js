import assert from "node:assert/strict";
import { test } from "node:test";
import {
  cast,
  compare,
  difference,
  equals,
  format,
  formatElements,
  stats,
  tensor,
  toArray,
} from "tensorproto";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";

const doubles = (values) => tensor(values, { dtype: "float64" });
const near = (actual, expected) =>
  assert.ok(Math.abs(actual / expected - 1) < 1e-12, `${actual} is not ${expected}`);
const range = (shape, dtype = "int32") =>
  tensor(
    new Int32Array(shape.reduce((a, b) => a * b)).map((_, i) => i),
    { shape, dtype },
  );

test("stats counts the special values and summarises the rest", () => {
  assert.deepEqual(stats(tensor([-0, NaN, 4, Infinity, -Infinity, 0, 4]), { bins: 2 }), {
    count: 7,
    min: -0,
    max: 4,
    mean: 2,
    std: 2,
    zeros: 2,
    nans: 1,
    infinities: 2,
    histogram: { edges: [0, 2, 4], counts: [2, 2] },
  });
  assert.deepEqual(stats(tensor([NaN])), {
    count: 1,
    min: NaN,
    max: NaN,
    mean: NaN,
    std: NaN,
    zeros: 0,
    nans: 1,
    infinities: 0,
    histogram: { edges: [], counts: [] },
  });
  assert.deepEqual(stats(tensor([3, 3], { dtype: "float16" })).histogram, {
    edges: [3, 3],
    counts: [2],
  });
  assert.equal(stats(tensor([{ re: 3, im: -4 }])).max, 5);
  assert.throws(() => stats(tensor("a")), failsWith("UNSUPPORTED"));
});

test("stats holds at the ends of the range and far from zero", () => {
  for (const size of [1.5e308, 1e-300]) {
    const { mean, std, histogram } = stats(doubles([size, size, size, -size]), { bins: 2 });
    near(mean, size / 2);
    near(std, size * Math.sqrt(0.75));
    assert.deepEqual(histogram.counts, [1, 3]);
  }
  near(stats(doubles([1e15, 1e15 + 2])).std, 1);
});

test("stats agrees with a plain loop over many windows", () => {
  const random = new Random(2);
  const values = Array.from({ length: 10_001 }, () => random.below(1000));
  const {
    mean,
    std,
    histogram: { edges, counts },
  } = stats(doubles(values), { bins: 37 });
  near(mean, values.reduce((a, b) => a + b) / values.length);
  near(std, Math.sqrt(values.reduce((sum, x) => sum + (x - mean) ** 2, 0) / values.length));
  assert.deepEqual(
    counts,
    counts.map(
      (_, i) => values.filter((x) => x >= edges[i] && (x < edges[i + 1] || i === 36)).length,
    ),
  );
});

test("equals", () => {
  assert.ok(equals(tensor([NaN, 0, Infinity]), tensor([NaN, -0, Infinity])));
  assert.ok(!equals(tensor([1]), tensor([[1]])));
  assert.ok(!equals(tensor([1]), doubles([1])));
  assert.ok(!equals(tensor(2n ** 62n), tensor(2n ** 62n + 1n)));
  assert.ok(equals(tensor(2n ** 62n), tensor(2n ** 62n + 1n), { atol: 1 }));
  assert.ok(equals(doubles(90), doubles(100), { rtol: 0.1 }));
  assert.ok(!equals(doubles(100), doubles(90), { rtol: 0.1 }));
  assert.ok(!equals(doubles(1), doubles(Infinity), { rtol: 1 }));
  assert.ok(!equals(doubles(1), doubles(NaN), { atol: Infinity }));
  assert.ok(equals(tensor(["a", "x".repeat(5000)]), tensor(["a", "x".repeat(5000)])));
  assert.ok(!equals(tensor(["x".repeat(5000)]), tensor(["x".repeat(4999) + "y"])));
  const wrap = (inner) =>
    tensor(
      { typeName: "t", metadata: new Uint8Array(), tensors: [tensor(inner)] },
      { dtype: "variant" },
    );
  assert.ok(!equals(wrap(1), wrap(1.5)) && equals(wrap(1), wrap(1.5), { atol: 0.5 }));
});

test("compare and difference", () => {
  const [a, b] = [
    tensor([
      [1, 2.5],
      [NaN, 8],
    ]),
    doubles([
      [1, 2],
      [NaN, 10],
    ]),
  ];
  assert.deepEqual(compare(a, b, { atol: 1 }), {
    count: 4,
    mismatches: 1,
    firstMismatch: [1, 1],
    maxError: 2,
    maxErrorAt: [1, 1],
    maxRelativeError: 0.25,
  });
  assert.deepEqual(toArray(difference(a, b)), [
    [0, 0.5],
    [0, -2],
  ]);
  assert.deepEqual(toArray(difference(tensor([{ re: 4, im: 4 }, 0]), tensor([1, 2]))), [5, 2]);
  assert.equal(
    toArray(difference(tensor(2n ** 64n - 1n, { dtype: "uint64" }), tensor(-1n))),
    2 ** 64,
  );
  assert.throws(() => compare(a, tensor(1)), failsWith("SIZE_MISMATCH", /\[2, 2\] and \[\]/));
});

test("format lays values out as NumPy does", () => {
  assert.equal(format(tensor(0.1)), "float32 []\n0.1");
  assert.equal(format(tensor([[], []])), "float32 [2, 0]\n[]");
  assert.equal(
    format(range([2, 2, 3])),
    "int32 [2, 2, 3]\n[[[ 0,  1,  2],\n  [ 3,  4,  5]],\n\n [[ 6,  7,  8],\n  [ 9, 10, 11]]]",
  );
  assert.equal(format(range([2000])), "int32 [2000]\n[   0,    1,    2, ..., 1997, 1998, 1999]");
  assert.equal(
    format(range([50, 50]), { edgeItems: 1 }),
    "int32 [50, 50]\n[[   0, ...,   49],\n ...,\n [2450, ..., 2499]]",
  );
  assert.equal(format(range([7]), { lineWidth: 12 }), "int32 [7]\n[0, 1, 2, 3,\n 4, 5, 6]");
  assert.ok(format(range(Array(20).fill(2))).length < 500_000);
});

test("elements print exactly, and strings stay text", () => {
  const print = (values, dtype) => formatElements(tensor(values, { dtype }));
  assert.deepEqual(
    print([0.1, -0, NaN, -Infinity, 1e-7, 16777216, 3.4028234663852886e38], "float32"),
    ["0.1", "-0", "nan", "-inf", "1e-7", "16777216", "3.4028235e+38"],
  );
  assert.deepEqual(print([0.1 + 0.2, 5e-324], "float64"), ["0.30000000000000004", "5e-324"]);
  assert.deepEqual(print([0.1, 65504], "float16"), ["0.1", "65504"]);
  assert.deepEqual(print([448, 0.1], "float8_e4m3fn"), ["448", "0.1016"]);
  assert.deepEqual(print([2n ** 64n - 1n], "uint64"), ["18446744073709551615"]);
  assert.deepEqual(print([-(2n ** 63n)], "int64"), ["-9223372036854775808"]);
  assert.deepEqual(print([{ re: 1, im: -0.5 }, 2], "complex64"), ["1-0.5j", "2+0j"]);
  assert.deepEqual(print(['é\n"\x1b[2J\x9b\u202e', Uint8Array.of(255), "x".repeat(65)], "string"), [
    String.raw`"é\n\"\x1b[2J\xc2\x9b\xe2\x80\xae"`,
    String.raw`"\xff"`,
    `"${"x".repeat(64)}"...`,
  ]);
  const floats = new Random(3).tensor("float32", [2000]);
  const parsed = formatElements(floats).map((text) => Number(text.replace("inf", "Infinity")));
  assert.ok(equals(tensor(Float32Array.from(parsed)), floats));
});

test("the mean of 64-bit integers is exact where large ones cancel", () => {
  const values = [2n ** 63n - 1n, -(2n ** 63n), 39n, 34n, 92n];
  assert.equal(stats(tensor(values)).mean, 32.8);
  assert.equal(stats(tensor([2n ** 64n - 1n, 2n ** 64n - 1n], { dtype: "uint64" })).mean, 2 ** 64);
  // This sum is past 2^53, and leaves half over.
  for (const sign of [1n, -1n]) {
    const large = [2n ** 51n, 2n ** 51n, 2n ** 51n, 2n ** 51n + 2n].map((value) => sign * value);
    assert.equal(stats(tensor(large)).mean, Number(sign) * (2 ** 51 + 0.5));
  }
});

test("stats and compare of narrow floats equal those of the same values as float64", () => {
  const random = new Random(7);
  const sources = {
    "around zero": () => random.below(2e6) / 1e6 - 1,
    "far from zero": () => 1000 + random.below(1000) / 1000,
    "on the edges": () => random.below(65) / 4,
    "with specials": () => [NaN, Infinity, 0][random.below(3000)] ?? random.below(1000) - 500.5,
  };
  for (const dtype of ["float32", "float16", "bfloat16"]) {
    for (const [kind, next] of Object.entries(sources)) {
      const [a, b] = [0, 1].map(() => cast(doubles(Array.from({ length: 20_003 }, next)), dtype));
      const [wideA, wideB] = [a, b].map((each) => cast(each, "float64"));
      const [found, expected] = [stats(a), stats(wideA)];
      near(found.mean, expected.mean);
      if (expected.std !== 0) near(found.std, expected.std);
      assert.deepEqual(
        found,
        { ...expected, mean: found.mean, std: found.std },
        `${dtype} ${kind}`,
      );
      assert.deepEqual(stats(a, { bins: 0 }), { ...found, histogram: { edges: [], counts: [] } });
      for (const tolerance of [{}, { atol: 1.9 }, { rtol: 0.1, atol: 0.01 }])
        assert.deepEqual(compare(a, b, tolerance), compare(wideA, wideB, tolerance), kind);
    }
  }
});

test("every half prints as few digits as read back as itself", () => {
  for (const dtype of ["float16", "bfloat16"]) {
    const all = { dtype, shape: [0x7c00], data: new Uint16Array(0x7c00).map((_, i) => i) };
    const values = cast(all, "float64").data;
    const printed = formatElements(all).map(Number);
    assert.deepEqual(cast(doubles(printed), dtype), all);
    const digitsOf = (number) => number.toExponential().replace(/\.|e.*/g, "").length;
    const shorter = printed.map((number, i) => {
      const isShortest = Number.isInteger(values[i]) || digitsOf(number) === 1;
      return isShortest ? NaN : Number(values[i].toPrecision(digitsOf(number) - 1));
    });
    // A decimal that lies just between two neighbours is never chosen.
    const isTie = (i) => [-1, 1].some((step) => shorter[i] === (values[i] + values[i + step]) / 2);
    const fits = cast(doubles(shorter), dtype).data.filter((bits, i) => bits === i && !isTie(i));
    assert.deepEqual([...fits], []);
  }
});

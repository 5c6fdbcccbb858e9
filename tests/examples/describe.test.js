import assert from "node:assert/strict";
import { test } from "node:test";
import { stats } from "tensorproto";
import { describeExamples, encodeExamples } from "tensorproto/examples";
import { writeRecords } from "tensorproto/files";
import { example } from "../files/formats.js";
import { concat } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { fileOf, floats, ints, NO_LIST, range, strings } from "./support.js";

const random = new Random(6);
const assertClose = (found, expected) =>
  assert.ok(Math.abs(found - expected) <= 1e-9 * Math.abs(expected), `${found} for ${expected}`);

test("missing features, lengths, statistics and the commonest strings", async () => {
  const file = fileOf([
    example({ n: ints(1, 2, 0), s: strings("b", "a"), none: NO_LIST }),
    example({ n: ints(), s: strings("b", Uint8Array.of(255), new Uint8Array(2000)) }),
    example({ n: NO_LIST, f: floats(NaN, Infinity, 0.5), empty: floats() }),
  ]);
  const statsOf = (dtype, data) => stats({ dtype, shape: [data.length], data });
  const floatsOf = (...values) => ({
    dtype: "float32",
    missing: 2,
    minLength: values.length,
    maxLength: values.length,
    stats: statsOf("float32", Float32Array.from(values)),
  });
  const top = [
    { value: "b", count: 2 },
    { value: "a", count: 1 },
    { value: Uint8Array.of(255), count: 1 },
  ];
  assert.deepEqual(await describeExamples(file), {
    records: 3,
    features: {
      empty: floatsOf(),
      f: floatsOf(NaN, Infinity, 0.5),
      n: {
        dtype: "int64",
        missing: 1,
        minLength: 0,
        maxLength: 3,
        stats: statsOf("int32", Int32Array.of(1, 2, 0)),
      },
      s: { dtype: "string", missing: 1, minLength: 2, maxLength: 3, top },
    },
  });
  assert.equal((await describeExamples(file, { sample: 1 })).records, 1);
  const mixed = fileOf([example({ x: ints(1) }), example({ x: floats(1) })]);
  await assert.rejects(
    describeExamples(mixed),
    failsWith("DTYPE_MISMATCH", /record 1: feature "x"/),
  );
});

test("over many pieces, figures are exact and approximations keep their bounds", async () => {
  const size = 60_000;
  const columns = {
    growing: Float32Array.from(range(size), (i) => (random.float() - 0.3) * 1.0002 ** i),
    far: BigInt64Array.from(range(size), () => 10n ** 15n + BigInt(random.below(100))),
    word: range(size).map((i) => (i % 10 < 3 ? `common ${i % 10 === 0}` : `rare ${i}`)),
    late: range(size).map((i) => (i < size - 1 ? undefined : "x")),
  };
  const { features } = await describeExamples(writeRecords(encodeExamples({ size, columns })));
  for (const [name, dtype] of [
    ["growing", "float32"],
    ["far", "int64"],
  ]) {
    const { mean, std, histogram, ...counts } = features[name].stats;
    const exact = stats({ dtype, shape: [size], data: columns[name] });
    for (const [key, value] of Object.entries(counts)) assert.equal(value, exact[key], key);
    assertClose(mean, exact.mean);
    assertClose(std, exact.std);
    assert.deepEqual(histogram.edges, exact.histogram.edges);
    const slack = (exact.max - exact.min) / 1000;
    const countBelow = (edge) => columns[name].filter((value) => value < edge).length;
    let below = 0;
    histogram.counts.slice(0, -1).forEach((count, bin) => {
      const edge = histogram.edges[bin + 1];
      below += count;
      assert.ok(
        below >= countBelow(edge) && below <= countBelow(edge + slack),
        `${name}, bin ${bin}`,
      );
    });
  }
  assert.deepEqual(features.word.top.slice(0, 2), [
    { value: "common false", count: 12_000 },
    { value: "common true", count: 6000 },
  ]);
  assert.equal(features.late.missing, size - 1);
});

test("sparse features are counted in every layout and across pieces", async () => {
  const expected = {};
  const records = range(4000).map((row) => {
    const lists = {};
    const parts = range(6).map(() => {
      const name = `f${random.below(3000)}`;
      lists[name] = random.below(8) === 0 ? undefined : range(random.pick([0, 1, 1, 200]));
      return example({ [name]: lists[name] ? ints(...lists[name]) : NO_LIST });
    });
    for (const [name, list] of Object.entries(lists).filter(([, each]) => each)) {
      const [present, values] = expected[name] ?? [0, 0];
      expected[name] = [present + 1, values + list.length];
    }
    // Joined Examples are one Example, in which a name's last value wins. Some outgrow the heap.
    return concat(...parts, example({ text: strings("x".repeat(row % 500 === 7 ? 70_000 : 300)) }));
  });
  const { text, ...sparse } = (await describeExamples(fileOf(records))).features;
  const found = Object.entries(sparse).map(([name, { missing, stats }]) => [
    name,
    [records.length - missing, stats.count],
  ]);
  assert.deepEqual([text.missing, Object.fromEntries(found)], [0, expected]);
});

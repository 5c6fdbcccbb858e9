import assert from "node:assert/strict";
import { test } from "node:test";
import * as arrow from "apache-arrow";
import {
  encodeExample,
  encodeExamples,
  fromArrow,
  parseExamples,
  toArrow,
} from "tensorproto/examples";
import { failsWith } from "../support/errors.js";

const rows = [
  {
    id: 2n ** 63n - 1n,
    ok: true,
    grid: Float32Array.of(1, 2, 3, 4),
    name: "é",
    tags: ["a", "b"],
    blob: Uint8Array.of(255),
  },
  { id: -1n, ok: false, grid: Float32Array.of(5, 6, 7, 8), name: "", blob: "x" },
  {
    id: 0n,
    ok: true,
    grid: Float32Array.of(0, 0, 0, 0),
    name: "c",
    tags: { dtype: "string", shape: [0], data: [] },
    blob: "",
  },
];
const records = rows.map((row) => encodeExample(row));
const batch = parseExamples(records, {
  id: { dtype: "int64" },
  ok: { dtype: "bool" },
  grid: { dtype: "float32", shape: [2, 2] },
  name: { dtype: "string", packed: true },
  tags: { dtype: "string", ragged: true },
  blob: { dtype: "string" },
});
const encoded = (table, options) => encodeExamples(fromArrow(table), options);
const tableOf = (values, type) => new arrow.Table({ x: arrow.vectorFromArray(values, type) });
const listOf = (type) => new arrow.List(new arrow.Field("item", type, true));

test("toArrow shares buffers, and a missing feature is null", () => {
  const result = toArrow(batch, arrow);
  assert.deepEqual(
    result.schema.fields.map(({ type }) => String(type)),
    [
      "Int64",
      "Bool",
      "FixedSizeList[2]<FixedSizeList[2]<Float32>>",
      "Utf8",
      "List<Utf8>",
      "Binary",
    ],
  );
  assert.deepEqual(
    [...result.getChild("tags")].map((tags) => tags && [...tags]),
    [["a", "b"], null, []],
  );
  assert.deepEqual([...result.getChild("ok")], [true, false, true]);
  assert.equal(result.getChild("id").data[0].values.buffer, batch.columns.id.data.buffer);
  assert.equal(result.getChild("name").data[0].values.buffer, batch.columns.name.bytes.buffer);
  assert.equal(fromArrow(result).columns.id.data.buffer, batch.columns.id.data.buffer);
  assert.equal(String(toArrow(batch, arrow, { binary: ["name"] }).getChild("name").type), "Binary");
  const halves = { dtype: "string", shape: [2], data: [Uint8Array.of(0xc3), Uint8Array.of(0xa9)] };
  assert.equal(String(toArrow({ columns: { halves } }, arrow).getChild("halves").type), "Binary");
});

test("the way back gives the same records, from any chunks and slices", () => {
  const part = toArrow(batch, arrow);
  const table = arrow.tableFromIPC(arrow.tableToIPC(new arrow.Table([part, part])));
  assert.deepEqual(encoded(part), records);
  assert.deepEqual(encoded(table), [...records, ...records]);
  assert.deepEqual(encoded(table.slice(1, 5)), [...records.slice(1), ...records.slice(0, 2)]);
  assert.deepEqual(encoded(table.slice(0, 0)), []);
});

test("fromArrow takes what other programs make", () => {
  const pair = new arrow.FixedSizeList(2, new arrow.Field("item", new arrow.Int8(), true));
  for (const [value, type, stored = value] of [
    [7, new arrow.Uint16(), 7n],
    [true, new arrow.Bool()],
    [0.5, new arrow.Float16(), Float32Array.of(0.5)],
    [0.5, new arrow.Float64(), Float32Array.of(0.5)],
    ["a", new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32())],
    ["a", new arrow.LargeUtf8()],
    ["a", new arrow.Utf8View()],
    [Uint8Array.of(1, 2), new arrow.FixedSizeBinary(2)],
    [[1, 2], pair, [1n, 2n]],
    [
      [
        [1, 2],
        [3, 4],
      ],
      listOf(pair),
      [1n, 2n, 3n, 4n],
    ],
  ]) {
    const expected = [stored, undefined, stored].map((x) => encodeExample({ x }));
    assert.deepEqual(encoded(tableOf([value, null, value], type)), expected, String(type));
  }
});

test("what an Example cannot hold is refused by name", () => {
  const refuses = (values, type, code, pattern) =>
    assert.throws(() => encoded(tableOf(values, type)), failsWith(code, pattern));
  refuses([new Date(0)], new arrow.TimestampMillisecond(), "UNSUPPORTED", /"x".*Timestamp/);
  refuses([[[1]]], listOf(listOf(new arrow.Int8())), "UNSUPPORTED", /"x".*List/);
  refuses([[1, null]], listOf(new arrow.Int8()), "INVALID_VALUE", /"x".*null inside a list/);
  refuses([0.1], new arrow.Float64(), "DATA_LOSS", /"x".*round 0.1/);
  const features = { x: { dtype: "float32" } };
  assert.deepEqual(encoded(tableOf([0.1], new arrow.Float64()), { features }), [
    encodeExample({ x: 0.1 }, { features }),
  ]);
});

test("encodeExamples takes null and undefined in a column, as encodeExample does", () => {
  const features = {
    pair: { dtype: "float32", shape: [2] },
    raw: { dtype: "int16", shape: [1], encoding: "raw" },
  };
  const columns = {
    id: [1n, null, undefined],
    name: [undefined, "a", null],
    pair: [null, [1, 2], undefined],
    raw: [undefined, null, 3],
    none: [null, undefined, null],
  };
  const rowAt = (row) =>
    Object.fromEntries(Object.entries(columns).map(([name, all]) => [name, all[row]]));
  assert.deepEqual(
    encodeExamples({ size: 3, columns }, { features }),
    [0, 1, 2].map((row) => encodeExample(rowAt(row), { features })),
  );
});

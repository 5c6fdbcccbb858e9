// Parquet files as pandas, Hugging Face, Spark and DuckDB write them.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parquetMetadata } from "hyparquet";
import { ByteWriter } from "hyparquet-writer";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { decodeExample } from "tensorproto/examples";
import { fileOf, ints, range } from "../examples/support.js";
import { example, payloadsOf } from "../files/formats.js";
import { fixture } from "../support/corpus.js";
import { assertFails, run, save, scratch, succeed } from "./support.js";

const table = (name) => fixture(`tables/${name}.parquet`);
const bytesOf = (name) => readFileSync(table(name));

/** The values of each row, with strings as Latin-1, and the warnings. */
function convert(source, ...options) {
  const { status, err } = run(["convert", source, "rows.tfrecord", ...options]);
  assert.equal(status, 0, err);
  const plain = (value) => (value.buffer ? Buffer.from(value).toString("latin1") : value);
  const rows = payloadsOf(readFileSync(join(scratch, "rows.tfrecord"))).map((record) =>
    Object.fromEntries(
      Object.entries(decodeExample(record)).map(([name, { data }]) => [name, [...data].map(plain)]),
    ),
  );
  return { rows, err };
}

test("dates and times are int64 with their unit named, and pandas's index is left out", () => {
  const { rows, err } = convert(table("pandas"));
  const first = { at: [1577934245678000n], day: [18263n], clock: [11045678000n], took: [1500n] };
  assert.deepEqual(rows, [first, {}]);
  assert.match(err, /index "__index_level_0__" was left out/);
  assert.match(err, /microseconds since 1970-01-01: "at"/);
  assert.match(err, /days since 1970-01-01: "day"/);
  assert.match(err, /microseconds since midnight: "clock"/);
  assert.match(err, /as milliseconds: "took"/);
  assert.deepEqual(convert(table("int96")).rows, [{ at: [1577934245678000000n] }]);
});

test("each field of a struct is a feature", () => {
  assert.deepEqual(convert(table("nested")).rows, [
    {
      "image/bytes": ["\xff"],
      "image/path": ["a.png"],
      "turns/role": ["user", "bot"],
      "turns/score": [1n, 2n],
      "answers/start": [1n, 2n],
    },
    { "image/path": ["b.png"], "turns/role": [], "turns/score": [] },
    { "answers/start": [] },
  ]);
});

test("--columns chooses columns, structs, fields and the index", () => {
  const chosen = (name, columns) => convert(table(name), "--columns", columns);
  assert.deepEqual(Object.keys(chosen("nested", "image,turns/role").rows[0]), [
    "image/bytes",
    "image/path",
    "turns/role",
  ]);
  assert.deepEqual(chosen("refused", "fine"), { rows: [{ fine: [1n] }], err: "" });
  assert.deepEqual(chosen("pandas", "__index_level_0__").rows[1], {
    __index_level_0__: ["second"],
  });
  const misspelled = ["convert", table("nested"), "none.tfrecord", "--columns", "imgae"];
  assertFails(misspelled, 1, /no column "imgae"; the nearest is "image"/);
  const records = save("two.tfrecord", fileOf([example({ a: ints(1), b: ints(2) })]));
  assert.equal(succeed("convert", records, "--to", "csv", "--columns", "b"), '"b"\n2\n');
});

test("a column has one kind in all the files", () => {
  assert.deepEqual(convert(fixture("tables/parts")).rows, [
    { age: [30], id: [16777217n] },
    { age: [40], id: [1n], note: ["a"] },
    { id: [2n] },
  ]);
  for (const [other, pattern] of [
    ["text_id", /"id" holds numbers in .*, but strings in /],
    ["float_id", /column "id": row 0: .*this integer as a float32/],
  ]) {
    save(`${other}-0.parquet`, bytesOf("parts/whole"));
    save(`${other}-1.parquet`, bytesOf(other));
    assertFails(["convert", `${other}-*.parquet`, "none.tfrecord"], 1, pattern);
  }
});

test("a column in the names of folders is a feature", () => {
  for (const folder of [
    "year=2023/code=007",
    "year=2024/code=a%2F%C3%A9",
    "year=__HIVE_DEFAULT_PARTITION__/code=1",
  ]) {
    mkdirSync(join(scratch, "parted", folder), { recursive: true });
    save(`parted/${folder}/0.parquet`, bytesOf("text_id"));
  }
  assert.deepEqual(convert("parted").rows, [
    { year: [2023n], code: ["007"], id: ["a"] },
    { year: [2024n], code: ["a/\xc3\xa9"], id: ["a"] },
    { code: ["1"], id: ["a"] },
  ]);
  assert.deepEqual(convert("parted", "--columns", "year").rows[0], { year: [2023n] });
});

test("a page's checksum is checked", () => {
  assert.deepEqual(convert(table("checksums")).rows, [{ id: [1111n] }, { id: [2222n] }]);
  const bytes = bytesOf("checksums");
  bytes[bytes.indexOf(new Uint8Array(BigInt64Array.of(2222n).buffer))] ^= 1;
  const args = ["convert", save("flipped.parquet", bytes), "none.tfrecord"];
  assertFails(args, 1, /column "id": .*checksum/);
});

test("pages without values are read, though they have no bytes to decompress", () => {
  const bytes = bytesOf("float_id");
  const metadata = parquetMetadata(new Uint8Array(bytes).buffer);
  const [group] = metadata.row_groups;
  const chunk = group.columns[0].meta_data;
  // These are Thrift: a page of no rows, and one of the second version with a null in its one row.
  const noRows = "1500150015002c15001500150615060000";
  const oneNull = "1506150415045c15021502150215101504150000000200";
  const pages = Buffer.from(noRows + oneNull, "hex");
  const file = new ByteWriter();
  file.appendBytes(bytes.subarray(0, 4 + Number(chunk.total_compressed_size)));
  file.appendBytes(pages);
  chunk.total_compressed_size += BigInt(pages.length);
  metadata.num_rows = group.num_rows = chunk.num_values = 2n;
  writeMetadata(file, metadata);
  file.appendBytes(Buffer.from("PAR1"));
  assert.deepEqual(convert(save("empty.parquet", file.getBytes())).rows, [{ id: [0.5] }, {}]);
});

test("DuckDB's uint32 in the second version of the format", () => {
  const rows = range(300).map((i) => ({ wide: [BigInt(2 ** 32 - 1 - 7 * i)] }));
  assert.deepEqual(convert(table("duckdb_v2")).rows, rows);
});

test("the output's folder is made, and a failure leaves none", () => {
  succeed("convert", table("checksums"), "new/deep/rows.tfrecord", "--shards", "2");
  succeed("convert", "new/deep", "id", "newer/id.npy");
  assert.ok(existsSync(join(scratch, "newer/id.npy")));
  assertFails(["convert", table("refused"), "never/made/rows.tfrecord"], 1, /decimal/);
  assert.ok(!existsSync(join(scratch, "never")));
});

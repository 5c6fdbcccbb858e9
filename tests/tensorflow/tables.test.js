// pyarrow, DuckDB and Spark read our tables, and we read theirs.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as arrow from "apache-arrow";
import { encodeExample, readExamples, toArrow } from "tensorproto/examples";
import { condaEnvironment } from "../../tools/cache.js";
import { run, MAIN, save, scratch, succeed } from "../cli/support.js";
import { collect, fileOf, range } from "../examples/support.js";
import { Random } from "../support/random.js";

const packages = ["python=3.12", "pyarrow", "python-duckdb", "pyspark", "openjdk=17"];
const environment = condaEnvironment("tables-oracles", packages);
const random = new Random(3);

const rows = range(2000).map((i) => ({
  blob: Uint8Array.of(255, i),
  id: i % 7 === 0 ? 2n ** 63n - BigInt(1 + i) : -BigInt(i),
  name: random.pick(["", "é", 'a "b",\nc', `name ${i}`]),
  point: Float32Array.of(random.float(), i),
  rare: i % 3 === 0 ? BigInt(i) : undefined,
  score: Float32Array.of(random.pick([0, -0, 0.1, Infinity, NaN])),
  tokens: i % 5 === 0 ? undefined : BigInt64Array.from(range(i % 4), BigInt),
  words: i % 2 === 0 ? undefined : ["a", `b${i}`],
}));
const original = fileOf(rows.map((row) => encodeExample(row)));
const source = save("source.tfrecord", original);
const hex = (array) => Buffer.from(array.buffer).toString("hex");

/** As the script gives a value. */
function plain(value, name) {
  if (value === undefined) return null;
  if (typeof value === "string") return value;
  if (typeof value === "bigint") return `int ${value}`;
  if (typeof value === "number")
    return `float ${Number.isNaN(value) ? NaN : hex(Float32Array.of(value))}`;
  if (name === "blob") return `bytes ${hex(value)}`;
  return name === "score" ? plain(value[0]) : Array.from(value, (item) => plain(item));
}
const expected = (names = Object.keys(rows[0])) =>
  rows.map((row) => Object.fromEntries(names.map((name) => [name, plain(row[name], name)])));

succeed("convert", source, "ours.parquet");
succeed("convert", source, "part.parquet", "--shards", "3");
succeed("convert", source, "ours.jsonl", "--flat");
execFileSync(process.execPath, [MAIN, "convert", source, "ours.csv"], {
  cwd: scratch,
  stdio: "pipe",
});
const batches = await collect(readExamples(original, { batchSize: 700 }));
const table = new arrow.Table(batches.map((batch) => toArrow(batch, arrow)));
writeFileSync(join(scratch, "ours.arrow"), arrow.tableToIPC(table));
const python = join(environment, "bin/python");
execFileSync(python, [join(import.meta.dirname, "tables.py"), scratch], {
  cwd: scratch,
  env: {
    ...process.env,
    JAVA_HOME: join(environment, "lib/jvm"),
    PYSPARK_PYTHON: python,
    SPARK_LOCAL_IP: "127.0.0.1",
  },
  stdio: "pipe",
});
const answer = JSON.parse(readFileSync(join(scratch, "answer.json")));

for (const reader of ["pyarrow", "duckdb", "spark", "shards"]) {
  test(`our Parquet: ${reader}`, () => assert.deepEqual(answer[reader], expected()));
}

test("pyarrow reads what toArrow gives, where a feature that may be missing is a list", () => {
  const listed = expected().map((row) => ({ ...row, rare: row.rare && [row.rare] }));
  assert.deepEqual(answer.arrow, listed);
});

test("DuckDB reads our CSV and flat lines", () => {
  // By default, DuckDB takes even a quoted empty cell for null.
  const cells = expected(["id", "rare", "name"]).map((row) => ({ ...row, name: row.name || null }));
  assert.deepEqual(answer.csv, cells);
  assert.deepEqual(answer.lines, expected(["id", "rare", "name", "tokens"]));
});

const files = ["pyarrow", "none", "gzip", "zstd", "brotli", "lz4", "v2"];
for (const name of [...files.map((file) => `${file}.parquet`), "spark", "spark_legacy"]) {
  test(`their Parquet gives the records that it was made from: ${name}`, () => {
    succeed("convert", name, "back.tfrecord");
    assert.ok(readFileSync(join(scratch, "back.tfrecord")).equals(original));
  });
}

// DuckDB's writer takes -0 for 0, so its files no longer hold the original.
for (const name of ["duckdb", "duckdb2"]) {
  test(`their Parquet gives the records that pyarrow finds in it: ${name}`, () => {
    const [found, wanted] = [name, "copy_of_duckdb"].map((each) => {
      succeed("convert", `${each}.parquet`, "back.tfrecord");
      return readFileSync(join(scratch, "back.tfrecord"));
    });
    assert.ok(found.equals(wanted) && found.length === original.length);
  });
}

test("Spark's timestamps are nanoseconds", () => {
  const { status, err } = run(["convert", "spark_time", "time.tfrecord"]);
  assert.deepEqual([status, /nanoseconds since 1970-01-01: "at"/.test(err)], [0, true]);
});

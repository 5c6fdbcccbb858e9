// Data sets to and from tables, and what `records` says of them.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "tensorproto/files";
import { fileOf, floats, ints, strings } from "../examples/support.js";
import { example, payloadsOf } from "../files/formats.js";
import { fixture } from "../support/corpus.js";
import { assertFails, run, save, scratch, succeed } from "./support.js";

const load = (name) => new Uint8Array(readFileSync(join(scratch, name)));
const shapes = fixture("cases/data-sets/tfds/shapes/1.0.0");
const records = [
  example({
    blob: strings(Uint8Array.of(255)),
    id: ints(2n ** 63n - 1n),
    name: strings('=1+"1"'),
    price: floats(1),
    tags: strings("a", "b"),
  }),
  example({ id: ints(-1), name: strings(""), price: floats(0.1), tags: strings() }),
  example({ blob: strings("x"), id: ints(3), price: floats(-0) }),
];
const data = save("data.tfrecord", fileOf(records));

test("to Parquet and back, in shards", () => {
  succeed("convert", data, "table.parquet", "--shards", "2");
  succeed("convert", "table-*.parquet", "back.tfrecord", "--shards", "2");
  assert.deepEqual(
    [0, 1].map((shard) => payloadsOf(load(`back-0000${shard}-of-00002.tfrecord`))),
    [[records[0], records[2]], [records[1]]],
  );
});

test("to flat JSON lines, also from a pipe", () => {
  assert.deepEqual(
    run(["convert", "-", "--to", "jsonl", "--flat"], { input: load(data) }).out.split("\n"),
    [
      '{"blob":{"b64":"/w=="},"id":9223372036854775807,"name":"=1+\\"1\\"","price":1.0,"tags":["a","b"]}',
      '{"blob":null,"id":-1,"name":"","price":0.1,"tags":[]}',
      '{"blob":"x","id":3,"name":null,"price":-0.0,"tags":null}',
      "",
    ],
  );
});

test("to CSV, in which text stays text and what was changed for that is said", () => {
  const { status, out, err } = run(["convert", data, "--to", "csv"]);
  assert.equal(status, 0);
  assert.deepEqual(out.split("\n"), [
    '"blob","id","name","price","tags"',
    '"\\xff",9223372036854775807,"\'=1+""1""",1.0,"[""a"",""b""]"',
    ',-1,"",0.1,"[]"',
    '"x",3,,-0.0,',
    "",
  ]);
  assert.match(err, /^.*warning: in "blob", bytes .*\n.*warning: in "name", .*apostrophe\n$/);
});

test("from pyarrow's Parquet", () => {
  const { status, err } = run(["convert", fixture("tables/kinds.parquet"), "kinds.tfrecord"]);
  assert.equal(status, 0);
  assert.match(err, /^.*rounded to float32: "price"\n$/);
  const always = (kind, small, ...point) => ({
    kind: strings(kind),
    small: ints(small),
    point: floats(...point),
  });
  const rows = [
    {
      ...always("a", 1, 1, 2),
      id: ints(2n ** 63n - 1n),
      wide: ints(2 ** 32 - 1),
      flag: ints(1),
      price: floats(0.1),
      half: floats(0.5),
      name: strings("\ufeffé"),
      blob: strings(Uint8Array.of(255)),
      tokens: ints(1, 2),
    },
    { ...always("b", 2, 3, 4), flag: ints(0), name: strings(""), tokens: ints() },
    {
      ...always("a", 255, 5, 6),
      id: ints(-(2n ** 63n)),
      wide: ints(0),
      price: floats(Infinity),
      half: floats(-2),
      blob: strings(""),
    },
  ];
  const sorted = (row) => Object.fromEntries(Object.entries(row).sort());
  assert.deepEqual(load("kinds.tfrecord"), fileOf(rows.map((row) => example(sorted(row)))));
});

test("what cannot become Examples is named, and leaves no file", () => {
  const cut = save("cut.parquet", readFileSync(fixture("tables/kinds.parquet")).subarray(0, 900));
  for (const [source, status, pattern] of [
    [
      fixture("tables/refused.parquet"),
      1,
      /"cost" \(decimal\), "grid" \(a list of lists\), "lookup" \(map\); .* --columns fine\n/,
    ],
    [fixture("tables/null_in_list.parquet"), 1, /column "tokens": row 1: .*null inside a list/],
    [fixture("tables/unsigned.parquet"), 1, /column "hash": row 2: .*2\^63/],
    [fixture("tables/overflow.parquet"), 1, /column "price": .*float32.*1e\+?39/],
    [cut, 1, /cut.parquet: the Parquet file is damaged or cut short/],
    [save("sales.CSV", "a\n1\n"), 2, /duckdb -c "COPY \(FROM 'sales.CSV'\) TO 'table.parquet'"/],
  ]) {
    assertFails(["convert", source, "none.tfrecord"], status, pattern);
  }
  assert.ok(!existsSync(join(scratch, "none.tfrecord")));
});

test("a feature's name gives its whole column", async () => {
  const read = async (name) => {
    const file = await open(load(name));
    for await (const entry of file) return entry.read();
  };
  succeed("convert", data, "price", "price.npy");
  assert.deepEqual(await read("price.npy"), {
    dtype: "float32",
    shape: [3],
    data: Float32Array.of(1, 0.1, -0),
  });
  succeed("convert", shapes, "pose", "pose.npy", "--split", "test");
  assert.deepEqual((await read("pose.npy")).shape, [5, 2, 3]);
  assertFails(
    ["convert", data, "tags", "tags.npy"],
    1,
    /"tags" does not have the same number.*--record/,
  );
});

test("--features takes what --schema prints", () => {
  const schema = save("schema.json", `\ufeff${succeed("records", data, "--schema")}`);
  succeed(
    "convert",
    save("few.jsonl", '{"price":2,"tags":[]}'),
    "few.tfrecord",
    "--features",
    schema,
  );
  assert.deepEqual(load("few.tfrecord"), fileOf([example({ price: floats(2), tags: strings() })]));
  assertFails(["convert", data, "x.jsonl", "--features", schema], 2, /--features does not go/);
});

test("records --split and --stats", () => {
  assert.equal(succeed("records", shapes, "--split", "test", "--count"), "5\n");
  const lines = succeed("records", data, "--stats").split("\n");
  assert.match(lines[0], /^FEATURE +DTYPE +MISSING +LENGTH +VALUES$/);
  assert.match(
    lines[4],
    /^price +float32 +0 +1 +min 0, max 1, mean 0.366667, std 0.449691, zeros 1 +\|█ +█ +█\|$/,
  );
  assert.match(lines[5], /^tags +string +1 +0 to 2 +"a" 1, "b" 1$/);
  assert.match(lines[6], /^3 records\. .*approximate/);
  const { features } = JSON.parse(succeed("records", data, "--stats", "--json"));
  assert.deepEqual(features.blob.top[1], { value: { base64: "/w==" }, count: 1 });
});

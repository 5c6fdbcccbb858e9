import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { readJsonLines, toJsonLine } from "tensorproto/examples";
import { example, mapEntry } from "../files/formats.js";
import { concat, field, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { collect, collectUntilFault, floats, ints, NO_LIST, range, strings } from "./support.js";

const streamOf = (text) => new Blob([text]).stream();
const read = (text, options) => collect(readJsonLines(utf8(text), options));
const refuses = (text, code, pattern, options) =>
  assert.rejects(read(text, options), failsWith(code, pattern));
const column = (...lists) => lists.map((x) => example({ x }));

test("a later line can decide a feature's kind", async () => {
  assert.deepEqual(await read('{"x":1}\n{"x":1.5}'), column(floats(1), floats(1.5)));
  assert.deepEqual(await read('{"x":[]}\n{"x":["a"]}'), column(strings(), strings("a")));
  assert.deepEqual(await read('{"x":null}\n{"x":[]}\n{"x":2}'), column(NO_LIST, ints(), ints(2)));
  assert.deepEqual(await read('{"x":1}\n{"x":2.0}'), column(ints(1), ints(2)));
  assert.deepEqual(await read('{"x":[[1],[2.0]]}'), column(floats(1, 2)));
  const files = [new File(['{"x":1}'], "a.jsonl"), new File(['{"x":1e3}'], "b.jsonl")];
  assert.deepEqual(await collect(readJsonLines(files)), column(floats(1), floats(1000)));
});

test("a file is surveyed to its end, and a stream as far as it is held", async () => {
  const line = (x) => `{"x":${x},"pad":"${"p".repeat(2 ** 20)}"}\n`;
  const kindOf = ([first]) => Object.keys(JSON.parse(toJsonLine(first)).x)[0];
  assert.equal(
    kindOf(await collect(readJsonLines(streamOf(line(1).repeat(3) + line(0.5))))),
    "float32",
  );
  const long = line(1).repeat(34) + line(0.5);
  assert.equal(kindOf(await read(long)), "float32");
  const { items, fault } = await collectUntilFault(readJsonLines(streamOf(long)));
  assert.equal(items.length, 34);
  failsWith("INVALID_VALUE", /^line 35: feature "x": .*0\.5.*state the features/)(fault);
});

test("stated features decide kinds and check shapes", async () => {
  const features = { x: { dtype: "float32", shape: [2] }, y: { dtype: "string", ragged: true } };
  assert.deepEqual(await read('{"x":[1,2],"y":[],"z":1}', { features }), [
    example({ x: floats(1, 2), y: strings(), z: ints(1) }),
  ]);
  await refuses('{"x":1}', "SIZE_MISMATCH", /line 1: feature "x": expected 2 values/, { features });
  await refuses('{"x":{"int64":[1,2]}}', "DTYPE_MISMATCH", /float32/, { features });
  const lists = { "@context": {}, "@featureLists": { x: { dtype: "float32", shape: [] } } };
  assert.deepEqual(await read('{"@featureLists":{"x":[1]}}', { features: lists }), [
    field(2, mapEntry(1, "x", field(1, floats(1)))),
  ]);
});

test("an integer that float32 rounds is reported once, and an overflow is refused", async () => {
  const warnings = [];
  const text = '{"id":16777217}\n\n{"id":[0.5,16777219,1]}\n{"x":Infinity}';
  const records = await read(text, { onWarning: (message) => warnings.push(message) });
  assert.deepEqual(records[2], example({ x: floats(Infinity) }));
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /^line 1: feature "id": 16777217 was rounded/);
  for (const value of ["1e39", "[1,-1e39,1]", '{"float32":[1e39]}']) {
    await assert.rejects(
      read(`{"x":0.5}\n{"x":${value}}`),
      failsWith("INVALID_VALUE", /line 2: feature "x": .*float32 can hold, found -?1e39/),
    );
  }
});

test("floats with more digits than float32 has are reported once, unless it was stated", async () => {
  const warningsOf = async (text, features) => {
    const warnings = [];
    await read(text, { features, onWarning: (message) => warnings.push(message) });
    return warnings;
  };
  const kept = [0.1, 19.99, 1e-30, 3.4028235e38, 0.12345679, Math.fround(0.1), Math.fround(1e-7)];
  assert.deepEqual(await warningsOf(JSON.stringify({ x: kept })), []);
  for (const number of [0.123456789, 1700000000.25, 1e-50, 0.1 + 0.2]) {
    const text = `{"ok":0.5,"x":[0.5,${number},0.5],"y":${number}}\n`.repeat(3);
    assert.deepEqual(await warningsOf(text), [
      'an Example has no float64, so these were rounded to float32: "x", "y"',
    ]);
    const float = { dtype: "float32", ragged: true };
    assert.deepEqual(await warningsOf(text, { x: float, y: float }), []);
  }
});

test("plain lines give what the general parser gives, faults and warnings included", async () => {
  const random = new Random(7);
  const digits = () => String(random.below(10 ** (1 + random.below(9))));
  const values = {
    i: () =>
      random.pick([
        digits,
        digits,
        () => `-${digits()}`,
        () => digits() + digits(),
        () => "true",
      ])(),
    f: () => random.pick([digits(), `0.${digits()}`, `-${digits()}.5e-3`, String(random.float())]),
    s: () => JSON.stringify(random.pick(["", "é", "a\n", "b"]).repeat(random.below(90))),
  };
  const odd = [
    "007",
    "1.5",
    "1e39",
    "null",
    "[[1]]",
    '"1"',
    "[1,]",
    "-",
    '{"int64":[1]}',
    "[]",
    "1 ",
  ];
  const entry = (name) => {
    const list = range(random.below(40))
      .map(values[name])
      .join(random.pick([",", ", "]));
    const stated = `{"${{ i: "int64", f: "float32", s: "string" }[name]}":[${list}]}`;
    const usual = random.pick([values[name](), values[name](), `[${list}]`, stated]);
    return `"${name}":${random.pick(["", " "])}${random.below(40) ? usual : random.pick(odd)}`;
  };
  const outcomeOf = async (text) => {
    const warnings = [];
    const onWarning = (message) => warnings.push(message);
    return read(text, { onWarning }).then(
      (records) => ({ records, warnings }),
      () => "refused",
    );
  };
  let accepted = 0;
  for (let round = 0; round < 300; round++) {
    const lines = range(6).map(() => `{${["i", "f", "s"].map(entry).join(",")}}`);
    // A tab at its end keeps a line from the path for plain ones.
    const outcome = await outcomeOf(lines.join("\n"));
    assert.deepEqual(outcome, await outcomeOf(lines.join("\t\n")), lines.join("\n"));
    if (outcome !== "refused") accepted++;
  }
  assert.ok(accepted > 100 && accepted < 300, `${accepted}`);
});

test("a ranking record keeps every example", async () => {
  const document = (name, label) => field(1, example({ doc: strings(name), label: ints(label) }));
  const query = field(2, example({ query: strings("colour") }));
  const records = [
    concat(document("red", 1), document("blue", 0), query),
    concat(document("red", 1), document("red", 1)),
    document("red", 1),
    concat(field(1, example({})), field(1, example({}))),
    query,
  ];
  const lines = records.map((record) => toJsonLine(record));
  assert.equal(lines[2], '{"@examples":[{"doc":{"string":["red"]},"label":{"int64":[1]}}]}');
  assert.deepEqual(await read(lines.join("\n")), records);
  const sorted = '{"@context":{"query":"colour"},"@examples":[]}';
  assert.deepEqual(await read(sorted), [query]);
});

test("a repeated name keeps its last value, and an entry may leave out an empty one", () => {
  const twice = concat(example({ b: ints(1), a: ints(2) }), example({ b: ints(3) }));
  assert.equal(toJsonLine(twice), '{"b":{"int64":[3]},"a":{"int64":[2]}}');
  assert.equal(toJsonLine(field(1, field(1, field(1, utf8("a"))))), '{"a":null}');
});

test("floats are written as JavaScript writes their shortest digits, and read as it reads", async () => {
  const random = new Random(2);
  const values = [...random.tensor("float32", [2000]).data, ...range(60, -30).map((n) => 10 ** n)]
    .map(Math.fround)
    .filter((value) => Number.isFinite(value) && value !== 0);
  const texts = /\[(.*)\]/.exec(toJsonLine(example({ x: floats(...values) })))[1].split(",");
  texts.forEach((text, i) => {
    assert.equal(text, String(Number(text)));
    assert.equal(Math.fround(Number(text)), values[i]);
  });
  // These round otherwise through a double than directly.
  const ties = ["7.038531e-26", "1.00000005960464478", "1.0000001788139343"];
  assert.deepEqual(await read(`{"x":[${ties}]}`), column(floats(...ties.map(Number))));
});

test("a mask of 2048 x 2048 zeros comes back, also from a compressed file", async () => {
  const record = example({ id: strings("3e1f"), mask: strings(new Uint8Array(2048 * 2048)) });
  const [again] = await collect(readJsonLines(gzipSync(toJsonLine(record), { level: 1 })));
  assert.ok(Buffer.from(again).equals(record));
});

test("faults name their line, and come after the records before them", async () => {
  const { items, fault } = await collectUntilFault(
    readJsonLines(utf8('{"x":1}\r\n\r\n\ufeff{"x":2}\r\n{"x":[3,\r\n4]}')),
  );
  assert.deepEqual(items, column(ints(1), ints(2)));
  failsWith("MALFORMED", /^line 4: .*the line ends before the object does/)(fault);
  await refuses(`{"y":1e5,"t":"${'\\"'.repeat(500_000)}`, "MALFORMED", /line 1/);
  await refuses('{"x":1} {"x":2}', "MALFORMED", /the end of the line/);
  await refuses('{"zip":01234}', "MALFORMED", /leading zero/);
  await refuses('{"x":[1,null]}', "INVALID_VALUE", /expected int64 values, found "null/);
  await refuses('{"x":"a"}\n{"x":1}', "INVALID_VALUE", /line 2: feature "x": expected strings/);
  await refuses('{"x":9223372036854775808}', "INVALID_VALUE", /int64/);
  const latin = Buffer.from('{"x":"é"}', "latin1");
  await assert.rejects(collect(readJsonLines(latin)), failsWith("WRONG_FORMAT", /UTF-8/));
});

test("limits", async () => {
  await refuses(`{"x":${"[".repeat(100_000)}`, "LIMIT_EXCEEDED", /nesting/);
  const piece = gzipSync("1,".repeat(2 ** 22));
  const bomb = concat(gzipSync('{"x":['), ...range(15).map(() => piece));
  await assert.rejects(collect(readJsonLines(bomb)), failsWith("LIMIT_EXCEEDED", /inflates/));
});

test("long arrays give the same as their values one by one", async () => {
  const random = new Random(4);
  const integers = range(5000).map(
    () => random.tensor("int64", []).data[0] >> BigInt(random.below(64)),
  );
  const numbers = range(5000).map((i) =>
    i % 3 === 0 ? i - 99 : (random.float() - 0.5) * 10 ** (i % 30),
  );
  for (const comma of [",", ", ", " ,\t"]) {
    assert.deepEqual(await read(`{"x":[${integers.join(comma)}]}`), column(ints(...integers)));
    const text = `{"x":[1, 2]}\n{"x":[${numbers.join(comma)}]}`;
    assert.deepEqual(
      await read(text, { onWarning() {} }),
      column(floats(1, 2), floats(...numbers)),
    );
  }
  await refuses('{"x":[1,02,3,4]}', "MALFORMED", /leading zero/);
  await refuses('{"x":[1.0,-02.5,3,4]}', "MALFORMED", /leading zero/);
  await refuses('{"x":[1,2,,3]}', "MALFORMED", /line 1/);
  await refuses('{"x":[1,2,]}', "MALFORMED", /line 1/);
});

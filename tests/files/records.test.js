import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { encode, encodeDelimited, tensor, toArray } from "tensorproto";
import { open, writeRecords } from "tensorproto/files";
import { concat, field, fromHex, packed, tag, utf8, varintField } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { example, mapEntry, record, recordHeader, u32 } from "./formats.js";
import { list, listUntilFault, readAll, sample, scratchFolder, watched } from "./support.js";

const folder = scratchFolder();
const numbered = (count, length = 3) =>
  Array.from({ length: count }, (_, i) => tensor(new Int32Array(length).fill(i)));
const floats = (...values) => new Uint8Array(Float32Array.from(values).buffer);

describe("writeRecords", () => {
  test("writes the checksums of a plain implementation, at every kind of length", () => {
    const random = new Random(1);
    const lengths = [0, 1, 7, 8, 9, 3343, 8191, 8192, 8193, 8207, 16384 + 3344, 19729, 100_003];
    for (const length of lengths) {
      const payload = random.bytes(length + 1).subarray(1);
      assert.deepEqual(writeRecords([payload]), record(payload), `${length} bytes`);
    }
    assert.deepEqual(writeRecords(["123456789"]).subarray(-4), u32(0xc78ab0e5));
  });

  test("takes tensors, text and any buffer, from any iterable", () => {
    const [one] = numbered(1);
    const written = writeRecords(new Set([one, "é", Uint16Array.of(1).buffer]));
    assert.deepEqual(written, concat([encode(one), utf8("é"), fromHex("0100")].map(record)));
    assert.deepEqual(writeRecords([]), new Uint8Array(0));
  });

  test("refuses what is not a list of records", () => {
    for (const bad of ["text", new Uint8Array(2), null, [1], [null]]) {
      assert.throws(() => writeRecords(bad), failsWith("INVALID_ARGUMENT"));
    }
  });
});

describe("a TFRecord file", () => {
  test("may be empty", async () => {
    assert.deepEqual(await list(new Uint8Array(0)), []);
    assert.deepEqual(await list(gzipSync("")), []);
    assert.deepEqual(await list(new File([], "eval.tfrecord")), []);
    for (const name of ["saved_model.pb", "graph.pbtxt", "c.index"]) {
      await assert.rejects(open(new File([], name)), failsWith("TRUNCATED", /is empty/));
    }
  });

  test("lists records of no known kind as strings", async () => {
    const texts = ["hi", "", "hello", "(0"];
    const file = await open(writeRecords(texts));
    assert.equal(file.format, "tfrecord");
    assert.deepEqual(
      (await readAll(writeRecords(texts))).map(({ data }) => data[0]),
      texts.map(utf8),
    );
  });

  test("is not taken for zlib or gzip when its first length looks like their magic", async () => {
    for (const length of [0x9c78, 0x8b1f]) {
      assert.equal((await open(record(new Uint8Array(length)))).compression, null);
    }
  });

  test("may mix kinds of record, unless the kind is stated", async () => {
    const [one] = numbered(1);
    const features = example({ a: field(3, packed(1, [1])) });
    const bytes = writeRecords([features, one, features]);
    const sources = async (options) => (await list(bytes, options)).map(({ source }) => source);
    assert.deepEqual(await sources(), ["feature", "tensor", "feature"]);
    const [, stated] = await list(bytes, { format: "tfrecord-example" });
    await assert.rejects(
      stated.read(),
      failsWith("WRONG_FORMAT", /^record 1: expected an Example/),
    );
  });

  test("is read only as far as it is listed", async () => {
    const source = watched("big", writeRecords(numbered(4000, 2000)));
    for await (const entry of await open(source)) if (entry.record === 10) break;
    assert.ok(source.total < source.size / 4, `${source.total} of ${source.size}`);
  });

  const random = new Random(2);
  const sizes = Array.from({ length: 20_000 }, (_, i) =>
    i % 5000 === 77 ? 4e5 : random.below(60),
  );
  const tensors = sizes.map((size, i) => tensor(new Int32Array(size).fill(i)));
  const forms = {
    plain: writeRecords,
    gzip: (items) => gzipSync(writeRecords(items)),
    zlib: (items) => deflateSync(writeRecords(items)),
    delimited: encodeDelimited,
  };
  for (const [form, write] of Object.entries(forms)) {
    test(`${form}: entries can be read at once, later and in any order`, async () => {
      const path = join(folder, form);
      writeFileSync(path, write(tensors));
      const entries = [];
      const started = [];
      for await (const entry of await open(path)) {
        if (entries.push(entry) % 7 === 0) started.push([entry.record, entry.read()]);
      }
      assert.equal(entries.length, tensors.length);
      for (const i of [19_999, 3, 10_077, 77, 78, 15_000]) started.push([i, entries[i].read()]);
      for (const [i, reading] of started) assert.deepEqual(await reading, tensors[i]);
    });
  }

  test("may have records that are too large to read ahead", async () => {
    const mixed = [5e6, 2, 4.6e6, 5.5e6, 1].map((size, i) => tensor(new Int32Array(size).fill(i)));
    const bytes = writeRecords(mixed);
    assert.deepEqual(await readAll(bytes), mixed);
    assert.deepEqual(await (await list(bytes))[2].read(), mixed[2]);
  });

  test("may be several gzip members, cut anywhere and padded", async () => {
    const bytes = writeRecords(numbered(5));
    const members = [bytes.subarray(0, 50), new Uint8Array(0), bytes.subarray(50)];
    const joined = concat(
      members.map((member) => gzipSync(member)),
      new Uint8Array(9),
    );
    assert.deepEqual(await readAll(joined), numbered(5));
  });
});

describe("a damaged TFRecord file", () => {
  const tensors = numbered(4);
  const good = writeRecords(tensors);
  const each = good.length / 4;
  const flipped = (at) => good.map((byte, i) => (i === at ? byte ^ 1 : byte));

  test("gives every whole record, then reports the cut", async () => {
    for (let size = 12; size < good.length; size++) {
      const { entries, fault } = await listUntilFault(good.subarray(0, size));
      const whole = Math.floor(size / each);
      assert.deepEqual(await Promise.all(entries.map((e) => e.read())), tensors.slice(0, whole));
      if (size % each === 0) assert.equal(fault, undefined);
      else failsWith("TRUNCATED", RegExp(`^record ${whole}: .*cut short`), whole * each)(fault);
    }
  });

  test("does the same when it is compressed", async () => {
    const stored = gzipSync(good, { level: 0 });
    const cuts = { [stored.length - 3]: 4, [stored.length - 12]: 3, [15 + 2 * each]: 2 };
    for (const [size, whole] of Object.entries(cuts)) {
      const { entries, fault } = await listUntilFault(stored.subarray(0, size));
      assert.equal(entries.length, whole);
      failsWith("TRUNCATED", /cut short/)(fault);
    }
    stored[stored.length - 6] ^= 1;
    await assert.rejects(list(stored), failsWith("CHECKSUM_MISMATCH", /compressed data/));
  });

  test("lists the records around a wrong checksum, then reports it", async () => {
    const { entries, fault } = await listUntilFault(flipped(each + 20));
    const mismatch = failsWith("CHECKSUM_MISMATCH", /^record 1: .*copy or write it again/, each);
    mismatch(fault);
    await assert.rejects(entries[1].read(), mismatch);
    for (const i of [0, 2, 3]) assert.deepEqual(await entries[i].read(), tensors[i]);
  });

  test("lists the records around a length that fails its checksum, then reports it", async () => {
    for (const [at, damaged] of [
      [2 * each + 1, 2],
      [9, 0],
    ]) {
      const { entries, fault } = await listUntilFault(flipped(at));
      const sound = entries.map((entry) => entry.read());
      assert.deepEqual(await Promise.all(sound), tensors.toSpliced(damaged, 1));
      failsWith("CHECKSUM_MISMATCH", /length fails its checksum/, damaged * each)(fault);
    }
    const named = new File([flipped(1)], "train.tfrecord");
    await assert.rejects(list(named), failsWith("CHECKSUM_MISMATCH"));
  });

  test("lists the tensors around a broken one", async () => {
    const entries = await list(writeRecords([encode(tensors[0]).subarray(0, -1), ...tensors]));
    await assert.rejects(entries[0].read(), failsWith("TRUNCATED", /^record 0: /));
    assert.deepEqual(await Promise.all(entries.slice(1).map((entry) => entry.read())), tensors);
  });

  test("has a size claim refused before anything is read for it", async () => {
    const claim = (size) => concat(good, recordHeader(size), new Uint8Array(2 << 20));
    for (const size of [2n ** 31n, 2n ** 64n - 1n]) {
      const { entries, fault } = await listUntilFault(claim(size));
      assert.equal(entries.length, 4);
      failsWith("LIMIT_EXCEEDED", /^record 4: .*2 GiB/)(fault);
    }
    await assert.rejects(list(claim(2 ** 31 - 1)), failsWith("TRUNCATED"));
    await assert.rejects(list(gzipSync(claim(2 ** 30))), failsWith("LIMIT_EXCEEDED", /inflates/));
  });
});

describe("an Example", () => {
  const read = async (...parts) => {
    const entries = await list(writeRecords([concat(parts)]), { format: "tfrecord-example" });
    return Promise.all(entries.map(async (entry) => [entry.name, toArray(await entry.read())]));
  };

  test("may have packed, unpacked and split lists", async () => {
    const ints = field(3, packed(1, [-1, 300]), varintField(1, 7));
    const reals = concat(field(2, tag(1, 5), floats(1.5)), field(2, field(1, floats(2, 3))));
    assert.deepEqual(await read(example({ reals, ints, none: new Uint8Array(0) })), [
      ["ints", [-1n, 300n, 7n]],
      ["reals", [1.5, 2, 3]],
    ]);
  });

  test("keeps the last kind of a feature, and the last feature of a name", async () => {
    const [first, second] = [1, 2].map((value) => field(3, packed(1, [value])));
    const changed = concat(first, field(2, field(1, floats(9))), second);
    assert.deepEqual(await read(example({ a: changed, b: first }), example({ b: second })), [
      ["a", [2n]],
      ["b", [2n]],
    ]);
  });

  test("has only plain tensors found in its bytes", async () => {
    const [one] = numbered(1);
    const values = [fromHex("08011200"), encode(one), concat(encode(one), utf8("\n")), utf8("x")];
    const bytes = example({
      a: field(
        1,
        values.map((value) => field(1, value)),
      ),
    });
    const entries = await list(bytes);
    assert.deepEqual(
      entries.map(({ source, index }) => [source, index]),
      [
        ["feature", undefined],
        ["embedded", 1],
      ],
    );
    assert.deepEqual(await entries[1].read(), one);
  });

  test("lists its other features beside a broken one", async () => {
    const bad = field(2, field(1, new Uint8Array(5)));
    const [a, b] = await list(writeRecords([example({ a: bad, b: field(3, packed(1, [1])) })]));
    failsWith("MALFORMED", /^record 0, "a": expected whole float32 values/)(a.error);
    assert.deepEqual(toArray(await b.read()), [1n]);
  });

  test("does not lose feature lists that only a late record has", async () => {
    const feature = field(3, packed(1, [1]));
    const late = field(2, mapEntry(1, "steps", field(1, feature), field(1, feature)));
    const entries = await list(writeRecords([...Array(50).fill(example({ feature })), late]));
    assert.deepEqual(
      entries.slice(50).map(({ step }) => step),
      [0, 1],
    );
  });
});

test("an event's value has its time, and the plugin of an earlier value of its tag", async () => {
  const entries = await list(sample("events/tf1/events.out.tfevents.0.sample"));
  const notes = entries.filter(({ name }) => name === "notes");
  assert.deepEqual(
    notes.map(({ plugin }) => plugin),
    ["text", "text", "text"],
  );
  assert.ok(notes.every(({ wallTime }) => wallTime > 1e9));
});

test("a streamed or session call in a PredictionLog has its tensors listed", async () => {
  const stored = encode(numbered(1)[0]);
  const spec = field(1, utf8("model"));
  const request = field(1, field(1, spec), mapEntry(2, "x", stored));
  const response = field(2, mapEntry(1, "y", stored));
  const logs = [field(7, request, request, response), field(5, request, response)];
  const entries = await list(writeRecords(logs));
  assert.deepEqual(
    entries.map((e) => [e.record, e.source, e.name, e.index]),
    [
      [0, "input", "x", 0],
      [0, "input", "x", 1],
      [0, "output", "y", 0],
      [1, "input", "x", undefined],
      [1, "output", "y", undefined],
    ],
  );
});

import assert from "node:assert/strict";
import { createReadStream, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { decodeExample, inferFeatures, parseExamples, readExamples } from "tensorproto/examples";
import { readRecords } from "tensorproto/files";
import { example } from "../files/formats.js";
import { sample, scratchFolder } from "../files/support.js";
import { concat, utf8 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { serveFolder } from "../support/static-server.js";
import {
  collect,
  collectUntilFault,
  fileOf,
  floats,
  idsOf,
  ints,
  NO_LIST,
  numbered,
  range,
  strings,
} from "./support.js";

const features = { id: { dtype: "int32" } };
const read = async (source, options) =>
  idsOf(await collect(readExamples(source, { features, ...options })));
const sorted = (ids) => ids.toSorted((a, b) => a - b);
const streamOf = (bytes) => new Blob([bytes]).stream();

// Five shards of 3,000 records in all, with every kind of compression, and what lies beside them.
const folder = join(scratchFolder(), "set");
mkdirSync(folder);
const plain = (bytes) => bytes;
[plain, gzipSync, deflateSync, plain, plain].forEach((compress, shard) => {
  writeFileSync(join(folder, `part-${8 + shard}`), compress(fileOf(numbered(600, shard * 600))));
});
writeFileSync(join(folder, "dataset_info.json"), "{}");
writeFileSync(join(folder, "_SUCCESS"), "");

// Several chunks of records of very different sizes.
const random = new Random(5);
const noise = random.bytes(200_000);
const mixed = numbered(3000, 0, (id) => ({
  blob: strings(noise.subarray(0, id % 300 === 7 ? 200_000 - id : random.below(1500))),
}));
const large = fileOf(mixed);

test("folders, globs, lists, URLs and streams", async (t) => {
  assert.deepEqual(await read(folder), range(3000));
  assert.deepEqual(await read(join(folder, "part-1*")), range(1800, 1200));
  const paths = [join(folder, "part-9"), join(folder, "part-8")];
  assert.deepEqual(await read(paths), [...range(600, 600), ...range(600)]);
  assert.deepEqual(await read(createReadStream(paths[0])), range(600, 600));
  const { server, url } = await serveFolder(folder);
  t.after(() => server.close());
  assert.deepEqual(await read(new URL(`${url}/part-9`)), range(600, 600));
  assert.deepEqual(await read(await fetch(`${url}/part-8`)), range(600));
  assert.deepEqual(await read(new Uint8Array(0)), []);
  await assert.rejects(read(join(folder, "other-*")), failsWith("NOT_FOUND"));
  await assert.rejects(read(utf8("label,text\n1,hello\n")), failsWith("WRONG_FORMAT", /TFRecord/));
});

test("batches are full across files and chunks, and each loop reads anew", async () => {
  const batches = readExamples(folder, { features });
  for (let epoch = 0; epoch < 2; epoch++) {
    assert.deepEqual(
      (await collect(batches)).map(({ size }) => size),
      [1024, 1024, 952],
    );
  }
  for (const batchSize of [1, 700, 5000])
    assert.deepEqual(await read(large, { batchSize }), range(3000));
  assert.deepEqual(await collect(readRecords(large)), mixed);
});

test("a batch of large records is the same, though it is parsed in parts", async () => {
  const records = numbered(150, 0, (id) => ({
    image: strings(noise.subarray(id, 150_000 + 2 * id)),
    boxes: floats(...range(id % 4)),
    words: strings(...range(id % 3).map(String)),
  }));
  const all = {
    ...features,
    image: { dtype: "string" },
    boxes: { dtype: "float32", ragged: true },
    words: { dtype: "string", ragged: true, packed: true },
  };
  const file = fileOf(records);
  for (const each of [all, { ...all, boxes: { dtype: "float32", shape: [null] } }]) {
    assert.deepEqual(await collect(readExamples(file, { features: each, batchSize: 100 })), [
      parseExamples(records.slice(0, 100), each),
      parseExamples(records.slice(100), each),
    ]);
  }
});

test("shards are disjoint, complete and even", async () => {
  for (const [source, count] of [
    [folder, 2],
    [folder, 5],
    [folder, 7],
    [large, 3],
  ]) {
    const shards = await Promise.all(
      range(count).map((index) => read(source, { shard: { index, count } })),
    );
    assert.deepEqual(sorted(shards.flat()), range(3000));
    for (const { length } of shards) assert.ok(Math.abs(length - 3000 / count) < 3, `${length}`);
  }
  assert.deepEqual((await read(large, { shard: { index: 1, count: 4 } })).slice(0, 3), [1, 5, 9]);
  assert.throws(
    () => readRecords(large, { shard: { index: 2, count: 2 } }),
    failsWith("INVALID_ARGUMENT"),
  );
});

test("a seed fixes the shuffle, whatever the batch size or the reader", async () => {
  const shuffle = { buffer: 500, seed: 1 };
  const ids = await read(large, { shuffle });
  assert.deepEqual(sorted(ids), range(3000));
  assert.ok(ids.filter((id, place) => id === place).length < 30);
  assert.ok(ids.every((id, place) => id < place + shuffle.buffer));
  assert.deepEqual(await read(gzipSync(large), { shuffle, batchSize: 7 }), ids);
  assert.deepEqual(
    await collect(readRecords(large, { shuffle })),
    ids.map((id) => mixed[id]),
  );
  assert.notDeepEqual(await read(large, { shuffle: { ...shuffle, seed: 2 } }), ids);
  const firsts = range(12).map(
    async (seed) => (await read(folder, { shuffle: { buffer: 1, seed } }))[0],
  );
  assert.ok(new Set(await Promise.all(firsts)).size > 2);
});

test("damage throws after the sound records, or is reported and skipped", async () => {
  const startOf = (id) => fileOf(mixed.slice(0, id)).length;
  const [header, payload, big] = [startOf(40) + 2, startOf(1500) + 20, startOf(2107) + 99_000];
  const file = large.slice(0, -5);
  for (const at of [header, payload, big]) file[at] ^= 1;

  const { items, fault } = await collectUntilFault(
    readExamples(new File([file], "a.tfrecord"), { features }),
  );
  assert.deepEqual(idsOf(items), range(40));
  failsWith("CHECKSUM_MISMATCH", /^"a.tfrecord": record 40: /, header - 2)(fault);

  const sound = range(3000).filter((id) => ![40, 1500, 2107, 2999].includes(id));
  for (const source of [file, gzipSync(file), streamOf(file)]) {
    const errors = [];
    assert.deepEqual(await read(source, { onDamage: (error) => errors.push(error) }), sound);
    assert.deepEqual(
      errors.map(({ code, message }) => `${code} ${/record \d+/.exec(message)}`),
      [...[40, 1500, 2107].map((id) => `CHECKSUM_MISMATCH record ${id}`), "TRUNCATED record 2999"],
    );
  }
});

test("any one changed byte is noticed, and costs one record", async () => {
  const file = fileOf([...numbered(400), new Uint8Array(0), utf8("ab")]);
  for (const at of [...range(80), ...range(40, 5000), ...range(40, file.length - 40)]) {
    const errors = [];
    const changed = file.with(at, file[at] ^ (1 << (at % 8)));
    const records = await collect(
      readRecords(changed, { onDamage: (error) => errors.push(error) }),
    );
    assert.deepEqual([records.length, errors.length], [401, 1], `byte ${at}`);
  }
});

test("compressed files: members, padding, small windows, and the bytes before a fault", async () => {
  const [front, back] = [large.subarray(0, 1_500_001), large.subarray(1_500_001)];
  const whole = gzipSync(large, { level: 1 });
  const forms = [
    concat(gzipSync(front), gzipSync(back)),
    concat(gzipSync(front), new Uint8Array(100), gzipSync(back), new Uint8Array(9)),
    concat(deflateSync(front), deflateSync(back)),
    deflateSync(large, { windowBits: 9 }),
  ];
  for (const bytes of forms) assert.deepEqual(await read(bytes), range(3000));
  for (const wrap of [plain, streamOf]) {
    const faultOf = (bytes) => collectUntilFault(readRecords(wrap(bytes)));
    const flipped = await faultOf(Uint8Array.from(whole).with(-6, whole.at(-6) ^ 1));
    assert.equal(flipped.items.length, 3000);
    failsWith("CHECKSUM_MISMATCH", /compressed/)(flipped.fault);
    const cut = await faultOf(whole.subarray(0, -30));
    assert.ok(cut.items.length > 2990);
    failsWith("TRUNCATED")(cut.fault);
  }
});

test("features are inferred", async () => {
  const file = fileOf([
    example({ id: ints(0), pair: floats(1, 2), tags: strings("a"), rare: ints(1), none: NO_LIST }),
    example({ id: ints(1), pair: floats(3, 4), tags: strings() }),
  ]);
  const inferred = await inferFeatures(file);
  assert.deepEqual(inferred, {
    id: { dtype: "int64", shape: [] },
    pair: { dtype: "float32", shape: [2] },
    rare: { dtype: "int64", ragged: true },
    tags: { dtype: "string", ragged: true },
  });
  const stated = await collect(readExamples(file, { features: inferred }));
  assert.deepEqual(await collect(readExamples(file)), stated);
  assert.deepEqual(idsOf(await collect(readExamples(streamOf(gzipSync(large))))), range(3000));
  const [shard] = await collect(readExamples(file, { shard: { index: 1, count: 2 } }));
  assert.deepEqual(Object.keys(shard.columns), Object.keys(inferred));
  await assert.rejects(
    inferFeatures(fileOf([example({ x: ints(1) }), example({ x: floats(1) })])),
    failsWith("DTYPE_MISMATCH", /record 1: feature "x"/),
  );
  await assert.rejects(
    inferFeatures(sample("tfrecord/sequence_examples.tfrecord")),
    failsWith("WRONG_FORMAT", /SequenceExample/),
  );
});

test("a later record that does not fit the inferred features is an error", async () => {
  const first = fileOf(numbered(10_000));
  const misfits = [
    [{ id: ints(1), extra: floats(1) }, "DATA_LOSS"],
    [{ id: ints(1, 2) }, "SIZE_MISMATCH"],
    [{ id: floats(1) }, "DTYPE_MISMATCH"],
    [{}, "NOT_FOUND"],
  ];
  for (const [last, code] of misfits) {
    const file = new File([first, fileOf([example(last)])], "late");
    await assert.rejects(
      collect(readExamples(file)),
      failsWith(code, /^"late": record 10000: .*inferred/),
    );
  }
  const all = await inferFeatures(concat(first, fileOf([example({})])), { sample: Infinity });
  assert.deepEqual(all, { id: { dtype: "int64", ragged: true } });
});

test("leaving a loop, or aborting, releases the source", async () => {
  const endless = (onCancel) =>
    new ReadableStream({ pull: (queue) => queue.enqueue(large), cancel: onCancel });
  for (const start of [readRecords, readExamples, (source) => readExamples(source, { features })]) {
    let isCancelled = false;
    for await (const item of start(endless(() => (isCancelled = true)))) if (item) break;
    assert.ok(isCancelled);
  }
  const controller = new AbortController();
  const seen = [];
  await assert.rejects(async () => {
    for await (const bytes of readRecords(large, { signal: controller.signal })) {
      seen.push(decodeExample(bytes));
      controller.abort(new Error("enough"));
    }
  }, /enough/);
  assert.equal(seen.length, 1);
});

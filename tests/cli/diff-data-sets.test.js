// `diff` makes no entries for equal records, and must still find every difference.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { fileOf, floats, ints, range, strings } from "../examples/support.js";
import { example } from "../files/formats.js";
import { run, save, scratch } from "./support.js";

// The records fill several of the pieces in which a file is read, and one is too large for the heap.
const textOf = (i) => strings(`${i}`.padEnd(i === 7 ? 100_000 : 5000));
const rows = range(600).map((i) => ({
  id: ints(i),
  text: textOf(i),
  x: floats(i === 3 ? NaN : i),
}));
const reversed = (row) => Object.fromEntries(Object.entries(row).reverse());
const saveRows = (name, list) => save(name, fileOf(list.map((row) => example(row))));
const original = saveRows("original.tfrecord", rows);

/** A limit makes the command compare entry by entry, which is the reference. */
function diff(a, b) {
  const result = run(["diff", a, b]);
  const reference = run(["diff", a, b, "--max-bytes", "1000000"]);
  assert.deepEqual([result.status, result.out], [reference.status, reference.out]);
  return result;
}

test("equal records are the same in any order of their features, compressed or not", () => {
  const other = save(
    "other.tfrecord.gz",
    gzipSync(fileOf(rows.map((row) => example(reversed(row))))),
  );
  assert.equal(diff(original, other).out, "same: 1,800 tensors compared\n");
});

test("a changed value, a changed name and a missing record are found", () => {
  const changed = rows
    .slice(0, -1)
    .with(7, { ...rows[7], text: strings("7".padEnd(99_999) + "!") })
    .with(300, reversed({ ...rows[300], id: ints(301) }))
    .with(500, { ie: rows[500].id, text: rows[500].text, x: rows[500].x });
  const { status, out } = diff(original, saveRows("changed.tfrecord", changed));
  assert.equal(status, 1);
  for (const record of [7, 300, 500, 599]) assert.match(out, RegExp(`record ${record}\\b`));
});

test("damage is reported, though both files have it", () => {
  const bytes = fileOf(rows.map((row) => example(row)));
  bytes[2_000_000] ^= 1;
  assert.equal(diff(save("a.tfrecord", bytes), save("b.tfrecord", bytes)).status, 2);
});

test("the shards of two folders meet by name", () => {
  const [first, second] = [rows.slice(0, 2), rows.slice(2, 4)];
  for (const [folder, shards] of Object.entries({
    left: [first, second],
    right: [first, second],
    swapped: [second, first],
  })) {
    mkdirSync(join(scratch, folder));
    shards.forEach((shard, i) => saveRows(`${folder}/part-${i}.tfrecord`, shard));
  }
  assert.equal(diff("left", "right").out, "same: 12 tensors compared\n");
  assert.equal(diff("left", "swapped").status, 1);
});

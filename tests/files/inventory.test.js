// Every file of a source is read, a known companion, named as of another kind, or an error.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { tensor } from "tensorproto";
import { readExamples } from "tensorproto/examples";
import { groupFiles, open, readRecords, toNpy, writeRecords } from "tensorproto/files";
import { run } from "../cli/support.js";
import { logFolder as folderOf } from "../events/support.js";
import { collect, fileOf, numbered, range, texts } from "../examples/support.js";
import { failsWith } from "../support/errors.js";
import { aCase, LFS_POINTER, list, listUntilFault } from "./support.js";

const posix = { skip: process.platform === "win32" };
const PAGE = "<!doctype html><title>403</title>";
const shardsOf = (...names) =>
  Object.fromEntries(names.map((name) => [name, writeRecords([name])]));

/** What each reader makes of a source: the texts of its records, and its warnings. */
const READERS = {
  async readRecords(source, options) {
    const warnings = [];
    const onWarning = (warning) => warnings.push(warning);
    return { read: texts(await collect(readRecords(source, { ...options, onWarning }))), warnings };
  },
  async open(source, options) {
    const warnings = [];
    const entries = await list(source, { ...options, onWarning: (text) => warnings.push(text) });
    const tensors = await Promise.all(entries.map((entry) => entry.read()));
    return { read: texts(tensors.map(({ data }) => data[0])), warnings };
  },
};

for (const [reader, read] of Object.entries(READERS)) {
  describe(reader, () => {
    test("reads a valid shard whatever its name", async () => {
      const names = ["LICENSE/a", "README_corpus", "_SUCCESS", "b.json", "c.index", "part-1.pb"];
      const folder = folderOf({ ...shardsOf(...names), "z.txt": gzipSync(writeRecords(["z"])) });
      assert.deepEqual(await read(folder), { read: [...names, "z"], warnings: [] });
    });

    test("names the files of other kinds, but not the known companions", async () => {
      const others = {
        "README.md": "# Data",
        _SUCCESS: "",
        ".a.rec.crc": "crc",
        "a.rec.md5": "0f",
      };
      const { read: found, warnings } = await read(
        folderOf({ ...shardsOf("a.rec", "b.rec", ".c.rec"), ...others }),
      );
      assert.deepEqual(found, ["a.rec", "b.rec"]);
      assert.deepEqual(warnings, [
        'not read: ".c.rec" (it is hidden)',
        'not read: "README.md", "a.rec.md5"',
      ]);
    });

    test("fails for a file that is named like its neighbours, or as a shard", async () => {
      for (const [good, bad] of [
        ["part-1", "part-2"],
        ["a.rec", "b.rec"],
        ["shard-a.gz", "shard-b.gz"],
        ["x", "train.tfrecord"],
      ]) {
        const folder = folderOf({ ...shardsOf(good), [bad]: PAGE });
        await assert.rejects(read(folder), failsWith("WRONG_FORMAT", RegExp(`${bad}": .*HTML`)));
      }
    });

    test("fails for a file that the user has named", async () => {
      const folder = folderOf({ ...shardsOf("a"), notes: PAGE, _SUCCESS: "" });
      await assert.rejects(read(join(folder, "*")), failsWith("WRONG_FORMAT", /notes/));
      assert.deepEqual((await read(join(folder, "[_a]*"))).read, ["a"]);
    });

    test("fails for a dangling link, and a name that is not UTF-8", posix, async () => {
      const linked = folderOf(shardsOf("a", "b"));
      symlinkSync("gone", join(linked, "c"));
      await assert.rejects(read(linked), failsWith("NOT_FOUND", /c": .*link/));
      const odd = folderOf(shardsOf("a", "b"));
      writeFileSync(Buffer.from(`${odd}/caf\xe9`, "latin1"), writeRecords(["c"]));
      await assert.rejects(read(odd), failsWith("NOT_FOUND", /not UTF-8/));
    });

    test("reads a linked folder once, under its own name", posix, async () => {
      const folder = folderOf(shardsOf("m/a", "run2/b"));
      symlinkSync("run2", join(folder, "latest"));
      assert.deepEqual(await read(folder), { read: ["m/a", "run2/b"], warnings: [] });
    });

    test("warns of a gap among the shards, unless the user has left it", async () => {
      const names = [0, 2].map((shard) => `t-0000${shard}-of-00003`);
      const folder = folderOf(shardsOf(...names));
      const gap = ['1 of 3 shards is missing: "t-00001-of-00003"'];
      assert.deepEqual((await read(folder)).warnings, gap);
      assert.deepEqual((await read(join(folder, "t-*"))).warnings, gap);
      assert.deepEqual((await read(join(folder, names[0]))).warnings, []);
      writeFileSync(join(folder, "t-00001-of-00003"), "");
      assert.deepEqual((await read(names.map((name) => join(folder, name)))).warnings, []);
      writeFileSync(join(folder, "t-00000-of-00001"), "");
      assert.match((await read(folder)).warnings[0], /set of 1 shards and one of 3/);
    });

    test("refuses what Dataset.save wrote, and names Snappy and ArrayRecord", async () => {
      for (const name of ["ds_plain", "ds_snappy"]) {
        const refusal = failsWith("UNSUPPORTED", /Dataset\.save/);
        await assert.rejects(read(aCase(`data-sets/${name}`)), refusal);
      }
      const snappy = aCase("data-sets/snappy.tfrecord");
      await assert.rejects(read(snappy), failsWith("WRONG_FORMAT", /Snappy/));
      const riegeli = Buffer.from("83af70d10d884a3f".padEnd(128, "0"), "hex");
      const folder = folderOf({
        "x-train.array_record-00000-of-00001": riegeli,
        "features.json": "{}",
      });
      await assert.rejects(read(folder), failsWith("WRONG_FORMAT", /ArrayRecord/));
    });
  });
}

test("both readers go on after a length that fails its checksum", async () => {
  const bytes = fileOf(numbered(6));
  bytes[(2 * bytes.length) / 6] ^= 1;
  const { entries, fault } = await listUntilFault(bytes);
  const errors = [];
  const records = await collect(readRecords(bytes, { onDamage: (error) => errors.push(error) }));
  const sound = entries.map(({ record }) => record);
  assert.deepEqual([sound, records.length], [[0, 1, 3, 4, 5], 5]);
  assert.deepEqual(errors.map(String), [String(fault)]);
});

test("a split is read alone, and splits that are read as one are a warning", async () => {
  const folder = aCase("data-sets/tfds");
  const { readRecords: read } = READERS;
  for (const [split, count] of Object.entries({ train: 12, test: 5 })) {
    const { read: found, warnings } = await read(join(folder, "shapes"), { split });
    assert.deepEqual([found.length, warnings], [count, []]);
  }
  const { warnings } = await read(join(folder, "shapes/1.0.0"));
  assert.match(warnings.join(), /^the splits "shapes-test", "shapes-train" .* read as one[^,]*$/);
  await assert.rejects(read(folder, { split: "val" }), failsWith("NOT_FOUND", /"train", "test"/));
});

test("interleave takes turns as tf.data does, for any shard and batch size", async () => {
  const lengths = [3, 70_000, 0, 2, 40_000];
  const idsOf = (file) => range(lengths[file], file * 1e6);
  const folder = folderOf(
    Object.fromEntries(
      lengths.map((count, file) => [`p${file}`, fileOf(numbered(count, file * 1e6))]),
    ),
  );
  // A lane whose file has ended gives nothing in that round.
  const expected = [];
  const files = range(lengths.length).map((file) => idsOf(file).values());
  for (const lanes = [null, null, null]; files.length > 0 || lanes.some(Boolean);) {
    lanes.forEach((lane, i) => {
      const next = (lanes[i] ??= files.shift())?.next();
      if (next?.done) lanes[i] = null;
      else if (next) expected.push(next.value);
    });
  }
  const read = async (options) => {
    const features = { id: { dtype: "int32" } };
    const batches = await collect(readExamples(folder, { features, interleave: 3, ...options }));
    return batches.flatMap(({ columns }) => Array.from(columns.id.data));
  };
  assert.deepEqual(await read({ batchSize: 999 }), expected);
  const halves = await Promise.all([0, 1].map((index) => read({ shard: { index, count: 2 } })));
  assert.deepEqual(halves.flat().sort(), expected.toSorted());
});

test("a model's folder says what else it holds, and a pointer in place of a shard fails", async () => {
  const warnings = [];
  const file = await open(aCase("left-out/run_a"), { onWarning: (text) => warnings.push(text) });
  assert.deepEqual(
    (await file.summary()).skipped.map((each) => each.file.replace(/\..*/, "")),
    ["ckpt-1", "train/events"],
  );
  assert.match(warnings.join(), /not read: "ckpt-1"/);
  const pointer = folderOf({ "a.npy": toNpy(tensor(1)), "model.safetensors": LFS_POINTER });
  await assert.rejects(list(pointer), failsWith("WRONG_FORMAT", /Git LFS/));
});

test("check reads every checkpoint, log and shard of a folder", () => {
  const { status, out } = run(["check", aCase("left-out/run_b")]);
  assert.deepEqual([status, /ckpt-1/.test(out), /train\//.test(out)], [1, true, true]);
  const shards = run(["check", aCase("left-out/shards/*")]);
  assert.equal(shards.status, 1);
  assert.match(shards.err, /train-00003-of-00004": .*found [^]*train-00002-of-00004.*checksum/);
});

test("globs mean what they mean in bash", posix, async () => {
  const names = [...range(12).map((i) => `s-${i}.rec`), "a (1).rec", "a 1.rec", "a+b|c", ".h.rec"];
  const folder = folderOf(shardsOf(...names, "d/e/s-1.rec", "d/x!^$@.rec", 'q"r', "[x]"));
  mkdirSync(join(folder, "empty"));
  const patterns = [
    ...["s-[!0].rec", "s-[^0-8].rec", "s-{1..10}.rec", "s-{3,1}*", "s-[[:digit:]]?.rec", "a (1)*"],
    ...[
      "a+b|?",
      "?+*",
      ".h*",
      "**/s-1.rec",
      "*/**/*.rec",
      "d/x!^$@*",
      'q"*',
      "[[]x]",
      "{d/e,.}/s-1.*",
    ],
  ];
  for (const pattern of patterns) {
    const word = pattern.replace(/[ ()|"$]/g, "\\$&");
    const options = { cwd: folder, encoding: "utf8" };
    const { stdout } = spawnSync(
      "bash",
      ["-c", `shopt -s globstar; printf '%s\\n' ${word}`],
      options,
    );
    const expected = stdout.trimEnd().split("\n");
    const found = (await groupFiles(`${folder}/${pattern}`)).map(({ files }) => join(files[0]));
    assert.deepEqual(found.sort(), expected.map((path) => join(folder, path)).sort(), pattern);
  }
  await assert.rejects(list(join(folder, "s-{11..12}.rec")), failsWith("NOT_FOUND", /s-12/));
});

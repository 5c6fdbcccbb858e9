// Real names, the note of the latest checkpoint, and finding entries without listing again.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, renameSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { tensor, toArray } from "tensorproto";
import { open, weightsOf, writeRecords } from "tensorproto/files";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { aCase, list, readSample, sample, scratchFolder, watched } from "./support.js";

const KERAS = aCase("diff/export_a");
const valueOf = async (source, name) =>
  toArray(await (await (await open(source)).get(name)).read());

describe("a variable's real name", () => {
  test("is its alias, and get takes it, or the key without its ending", async () => {
    const model = await open(KERAS);
    const entry = await model.get("bn1/moving_mean");
    assert.deepEqual(
      [entry.name, entry.aliases],
      ["variables/4/.ATTRIBUTES/VARIABLE_VALUE", ["bn1/moving_mean"]],
    );
    assert.equal(await model.get("variables/4"), entry);
    await assert.rejects(
      model.get("hidden/kernal"),
      failsWith("NOT_FOUND", /nearest: "hidden\/kernel"/),
    );
  });

  test("names its optimizer's slots", async () => {
    const entries = await list(sample("checkpoint_v2/object"));
    const slots = entries.filter(({ name }) => name.includes(".OPTIMIZER_SLOT"));
    assert.ok(slots.length > 0);
    for (const { name, aliases } of slots) {
      const [, key, slot] = /^(.*)\/\.OPTIMIZER_SLOT\/.*\/(.*)\/\.ATTRIBUTES/.exec(name);
      const variable = entries.find((entry) => entry.name === `${key}/.ATTRIBUTES/VARIABLE_VALUE`);
      assert.equal(aliases[0], `${variable.aliases[0]}/${slot}`);
    }
  });

  test("that fits different tensors is refused, with their keys", async () => {
    const file = await open(sample("checkpoint_v2/object"));
    await assert.rejects(
      file.get("kernel"),
      failsWith("INVALID_ARGUMENT", /different tensors.*ATTRIBUTES/),
    );
  });
});

test("weightsOf gives each weight once, under a name of its own", async () => {
  const names = async (source) => weightsOf(await list(source)).map(({ name }) => name);
  assert.deepEqual(await names(KERAS), [
    ...[
      "conv1/kernel",
      "conv1/bias",
      "bn1/gamma",
      "bn1/beta",
      "bn1/moving_mean",
      "bn1/moving_variance",
    ],
    ...["hidden/kernel", "hidden/bias", "logits/kernel", "logits/bias"],
  ]);
  for (const path of ["checkpoint_v2/object", "graph/frozen.pb", "npy"]) {
    const all = await names(sample(path));
    assert.ok(all.length > 0 && new Set(all).size === all.length, path);
  }
  assert.deepEqual(await names(sample("events/tf1")), []);
});

test("a SavedModel without its variables says so", async () => {
  const { warnings } = await open(readSample("saved_model/tf2/saved_model.pb"));
  assert.match(warnings.join(), /weights are missing/);
  assert.deepEqual((await open(sample("saved_model/tf2"))).warnings, []);
});

test("a checkpoint says when a shard of slices is cut short", async () => {
  const folder = join(scratchFolder(), "cut");
  cpSync(sample("checkpoint_v2/partitioned"), folder, { recursive: true });
  truncateSync(join(folder, "model.ckpt.data-00001-of-00002"), 4);
  const file = await open(folder);
  await file.summary();
  assert.match(file.warnings.join(), /00001-of-00002" is missing or cut short/);
});

describe("the file named checkpoint", () => {
  const scratch = scratchFolder();
  function copyNaming(name, named) {
    const folder = join(scratch, name);
    cpSync(aCase("misread/ck_sub"), folder, { recursive: true });
    writeFileSync(join(folder, "checkpoint"), `model_checkpoint_path: ${JSON.stringify(named)}\n`);
    return folder;
  }

  test("is text format, whose escapes are read", async () => {
    for (const folder of ["ck_quote", "ck_utf8_old"]) {
      assert.equal(await valueOf(aCase(`misread/${folder}`), "save_counter"), 2n);
    }
  });

  test("is followed into a subfolder", async () => {
    assert.equal(await valueOf(aCase("misread/ck_sub"), "v"), 2);
    const absolute = copyNaming("absolute", join(scratch, "absolute/best/model"));
    const codes = [];
    await open(absolute, { onWarning: (_, code) => codes.push(code) });
    assert.deepEqual([await valueOf(absolute, "v"), codes], [2, ["SKIPPED_FILE"]]);
  });

  test("of a folder that was moved or copied still leads to its own checkpoint", async () => {
    const before = copyNaming("before", join(scratch, "before/best/model"));
    cpSync(before, join(scratch, "copy"), { recursive: true });
    assert.equal(await valueOf(join(scratch, "copy"), "v"), 2);
    renameSync(before, join(scratch, "after"));
    assert.equal(await valueOf(join(scratch, "after"), "v"), 2);
    assert.match((await open(join(scratch, "after"))).warnings.join(), /may have been moved/);
  });

  test("that names another checkpoint never gives this one without a word", async () => {
    mkdirSync(join(scratch, "other"));
    cpSync(aCase("misread/ck_sub/best"), join(scratch, "other"), { recursive: true });
    for (const [i, named] of ["../other/model", join(scratch, "other/model")].entries()) {
      await assert.rejects(
        open(copyNaming(`pointing${i}`, named)),
        failsWith("INVALID_ARGUMENT", /differs/),
      );
    }
    assert.match((await open(copyNaming("gone", "deleted-9"))).warnings.join(), /"deleted-9"/);
  });
});

describe("finding and reading records in any order takes few passes", () => {
  const random = new Random(5);
  const tensors = Array.from({ length: 600 }, () => random.tensor("float32", [2000]));
  const plain = writeRecords(tensors);

  for (const [kind, bytes] of Object.entries({ plain, gzip: gzipSync(plain, { level: 1 }) })) {
    test(kind, async () => {
      const source = watched("records", bytes);
      const file = await open(source);
      for (let record = tensors.length; record-- > 0;) {
        assert.deepEqual(await (await file.get("", { record })).read(), tensors[record]);
      }
      assert.ok(source.total < 5 * bytes.length, `${source.total / bytes.length} passes`);
    });
  }

  test("past the entries that are kept", async () => {
    const file = await open(writeRecords(Array.from({ length: 270_000 }, (_, i) => tensor([i]))));
    await assert.rejects(file.get("absent"), failsWith("NOT_FOUND"));
    assert.deepEqual(toArray(await (await file.get("", { record: 269_999 })).read()), [269_999]);
  });
});

// Questions about a whole model, data set or folder.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { encode, tensor } from "tensorproto";
import { writeRecords } from "tensorproto/files";
import { encodePredictRequest } from "tensorproto/serving";
import { aCase } from "../files/support.js";
import { assertFails, run, sample, save, scratch, succeed } from "./support.js";

const KERAS = aCase("diff/export_a");
const json = (...args) => JSON.parse(run([...args, "--json"]).out);

describe("ls", () => {
  test("shows real names, and takes a pattern", () => {
    assert.match(succeed("ls", KERAS, "moving"), /^bn1\/moving_mean .* variables\/4\/\.ATTR/m);
    const names = (...args) =>
      json("ls", KERAS, "--weights", ...args).tensors.map(({ aliases }) => aliases[0]);
    assert.deepEqual(names("*/kernel"), ["conv1/kernel", "hidden/kernel", "logits/kernel"]);
    assert.deepEqual(names("--name", "hidden"), ["hidden/kernel", "hidden/bias"]);
    assertFails(["ls", KERAS, "absent.pb"], 1, /no name fits "absent.pb", and it is no file/);
  });

  test("--stats adds figures", () => {
    const path = save("odd.pb", encode(tensor([0, 4, NaN, Infinity])));
    assert.match(
      succeed("ls", path, "--stats"),
      /MIN +MAX +MEAN +STD +ZEROS +NAN +INF.*\n.* 0 +4 +2 +2 +1 +1 +1 /,
    );
    assert.equal(json("ls", path, "--stats").tensors[0].stats.nans, 1);
  });

  test("takes a folder, a glob or several files, and counts records", () => {
    mkdirSync(join(scratch, "data"));
    const shards = ["a", "b"].map((name) => save(`data/${name}.rec`, writeRecords(["1", "2"])));
    for (const operands of [["data/"], ["data/*.rec"], shards]) {
      assert.match(
        succeed("ls", ...operands),
        /file b\.rec, record 1\n\nfolder: 4 records, 4 tensors/,
      );
    }
    assert.equal(json("ls", shards[0]).records, 2);
  });
});

test("show takes an alias, and says when a tensor was padded", () => {
  assert.match(
    succeed("show", KERAS, "logits/bias", "--slice", "[-1]"),
    /^logits\/bias \(.*\): float32 \[\]/,
  );
  const fill = save("fill.pb", encode(tensor([1, 7, 7, 7, 7, 7, 7, 7]), { storage: "compact" }));
  assert.match(succeed("show", fill), /^padded to 8 from 2 stored values: the last is repeated$/m);
  assert.equal(json("show", fill).tensors[0].paddedFrom, 2);
});

describe("check", () => {
  test("passes a sound model", () => {
    assert.match(succeed("check", KERAS), /^ok: .* 36 tensors\n$/);
  });

  test("fails on NaN and infinity", () => {
    const { status, out } = run(["check", sample("tensor/matrix_nan_inf.pb")]);
    assert.deepEqual([status, out], [1, "3 NaN, 3 infinite\nbad: 1 of 1 tensor\n"]);
  });

  test("fails on damage to a variable or a record", () => {
    cpSync(KERAS, join(scratch, "damaged"), { recursive: true });
    const shard = join(scratch, "damaged/variables/variables.data-00000-of-00001");
    writeFileSync(shard, readFileSync(shard).fill(1, 0, 4));
    assertFails(["check", "damaged"], 1, /fail their checksum/);
    assert.equal(json("check", "damaged").bad, 1);
    assertFails(["check", aCase("misread/bad.tfrecord")], 1, /record 2/);
  });
});

test("convert saves a logged image as its file", () => {
  const { name } = json("ls", sample("events/tf1"), "--source", "image").tensors[0];
  const args = ["convert", sample("events/tf1"), name, "--step", "0"];
  succeed(...args, "picture.png");
  assert.equal(readFileSync(join(scratch, "picture.png"), "latin1").slice(0, 4), "\x89PNG");
  assertFails([...args, "picture.jpg"], 1, /found a png file/);
});

test("convert writes a logged scalar as a table of its steps", () => {
  const rows = succeed("convert", aCase("../logs/resumed"), "loss", "--to", "csv")
    .trim()
    .split("\n");
  assert.deepEqual(
    rows.map((row) => row.split(",")).map(([, , step, , value]) => `${step}:${value}`),
    ["step:value", "0:1", "1:0.5", "2:0.25", "3:0.125"],
  );
});

describe("convert of a whole model", () => {
  for (const [output, ...more] of [
    ["all.safetensors"],
    ["all.npz"],
    ["all.ckpt"],
    ["model.json", "--to", "tfjs"],
  ]) {
    test(`to ${output} has each weight under its real name, as diff confirms`, () => {
      succeed("convert", KERAS, output, ...more);
      assert.ok(json("ls", output).tensors.some(({ name }) => name === "bn1/moving_mean"));
      assert.match(
        succeed("diff", KERAS, output),
        /^not compared: 26 tensors besides the weights, the operations of .*\nsame: 10 tensors/,
      );
    });
  }

  test("casts only its floats", () => {
    succeed(
      "convert",
      sample("serving/predict_response.pb"),
      "half.safetensors",
      "--dtype",
      "float16",
    );
    const dtypes = json("ls", "half.safetensors").tensors.map(({ name, dtype }) => [name, dtype]);
    assert.deepEqual(Object.fromEntries(dtypes), { classes: "int64", scores: "float16" });
    const check = [
      "diff",
      sample("serving/predict_response.pb"),
      "half.safetensors",
      "--rtol",
      "1e-3",
    ];
    assert.equal(run(check).status, 1);
    succeed(...check, "--any-dtype");
  });

  test("leaves what was there if a dtype is lacking, and never writes over its input", () => {
    save("kept.safetensors", "old");
    assertFails(
      ["convert", sample("checkpoint_v2/object"), "kept.safetensors"],
      1,
      /"vocabulary".*string/,
    );
    assert.equal(readFileSync(join(scratch, "kept.safetensors"), "utf8"), "old");
    cpSync(join(KERAS, "variables"), join(scratch, "own"), { recursive: true });
    assertFails(["convert", "own", "own/variables", "--to", "checkpoint-v2"], 2, /is the input/);
  });
});

describe("diff", () => {
  const differences = (a, b) => {
    const { equal, otherDifferences, tensors } = json("diff", a, b);
    assert.equal(equal, false);
    return [...tensors.map(({ name }) => name), ...otherDifferences];
  };

  test("finds two exports of one model the same", () => {
    assert.match(succeed("diff", KERAS, aCase("diff/export_b")), /^same: /m);
    assert.match(succeed("diff", aCase("reordered/a"), aCase("reordered/b")), /^same: /m);
  });

  test("sees records, hyperparameters and model specs", () => {
    const [one, three] = ["one", "empty"].map((name) => aCase(`diff/${name}_example.tfrecord`));
    assert.ok(differences(one, three).includes("records"));
    assert.deepEqual(differences(aCase("diff/hparams_a"), aCase("diff/hparams_b")), ["lr", "opt"]);
    const request = (name, more) =>
      save(name, encodePredictRequest({ model: "m", inputs: { x: tensor(1) }, ...more }));
    assert.deepEqual(differences(request("a.pb"), request("b.pb", { model: "n" })), ["model spec"]);
    assert.deepEqual(differences("a.pb", request("c.pb", { outputFilter: ["y"] })), [
      "request settings",
    ]);
  });

  test("sees a graph's operations, inputs and attributes", () => {
    const graph = (name, node) => save(name, `node { name: "n" ${node} }`);
    const base = graph("base.pbtxt", 'op: "Add" input: "x" attr { key: "k" value { i: 1 } }');
    for (const other of [
      'op: "Mul" input: "x" attr { key: "k" value { i: 1 } }',
      'op: "Add" input: "y" attr { key: "k" value { i: 1 } }',
      'op: "Add" input: "x" attr { key: "k" value { i: 2 } }',
    ]) {
      assert.deepEqual(differences(base, graph("other.pbtxt", other)), ["operations"]);
    }
  });

  test("sees a SavedModel's assets", () => {
    for (const word of ["cat", "dog"]) {
      cpSync(KERAS, join(scratch, word), { recursive: true });
      mkdirSync(join(scratch, word, "assets"), { recursive: true });
      save(`${word}/assets/vocabulary.txt`, word);
    }
    assert.deepEqual(differences("cat", "dog"), ["assets"]);
  });

  test("--weights sets a model against its checkpoint", () => {
    assert.match(
      succeed("diff", KERAS, join(KERAS, "variables"), "--weights"),
      /^same: 10 tensors/,
    );
  });
});

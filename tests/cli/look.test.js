import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { encode, encodeTensorInfo, tensor } from "tensorproto";
import { encodePredictResponse } from "tensorproto/serving";
import { concat, field, packed, tensorProto, utf8 } from "../support/bytes.js";
import { assertFails, run, sample, save, succeed } from "./support.js";

const { files } = JSON.parse(readFileSync(sample("manifest.json"), "utf8"));
const matrix = save(
  "matrix.pb",
  encode(tensor(Float32Array.of(1, 2, NaN, -0, 5, -Infinity), { shape: [2, 3] })),
);

test("FILE alone shows a lone tensor, with statistics", () => {
  assert.equal(
    succeed(matrix),
    "float32 [2, 3]\n[[   1,    2,  nan],\n [  -0,    5, -inf]]\n" +
      "min 0  max 5  mean 2  std 1.87083\ncount 6  zeros 1  nans 1  infinities 1\n",
  );
});

test("ls lists several tensors", () => {
  assert.equal(
    succeed("ls", sample("serving/predict_response.pb")),
    [
      "NAME     DTYPE    SHAPE   SIZE  WHERE",
      "classes  int64    [3]     24 B  output",
      "scores   float32  [3, 3]  36 B  output",
      "",
      "model sample, version 724, signature serving_default",
      "",
      "predict-response: 2 tensors, 12 values\n",
    ].join("\n"),
  );
});

test("ls prints signatures of every encoding", () => {
  const out = succeed("ls", sample("saved_model/tf1"));
  assert.match(out, /^meta-graph 0: tags \[serve\], TensorFlow 2\.19\.1$/m);
  assert.match(out, /^ {4}input {2}features: float32 \[\?, 5\] \(features:0\)$/m);
  assert.match(out, /anything: string unknown rank/);
  assert.match(out, /: sparse \w+ \[/);
  assert.match(out, /tokens: composite RaggedTensorSpec of int64 \[\?\]/);
});

test("a bare TensorInfo is described", () => {
  const info = { dtype: "int32", shape: [null], encoding: { kind: "dense", name: "ids:0" } };
  const path = save("info.pb", encodeTensorInfo(info));
  for (const command of ["ls", "show"])
    assert.match(succeed(command, path), /TensorInfo: int32 \[\?\] \(ids:0\)/);
});

for (const path of [
  "checkpoint_v2/dtypes/ckpt",
  "graph/frozen.pbtxt",
  "tfrecord/tensors.tfrecord.gz",
]) {
  test(`ls and show --json cover all of ${path}`, () => {
    const summary = (tensors) => tensors.map(({ name = "", shape }) => `${name} ${shape}`).sort();
    const expected = summary(files.find((file) => file.path === path).tensors);
    for (const command of ["ls", "show"]) {
      assert.deepEqual(
        summary(JSON.parse(succeed(command, sample(path), "--json")).tensors),
        expected,
      );
    }
  });
}

test("show --json loses nothing", () => {
  const outputs = {
    floats: tensor(Float64Array.of(NaN, -0, Infinity, 0.1)),
    large: tensor([2n ** 63n - 1n]),
    strings: tensor(["é", Uint8Array.of(255)]),
  };
  const { tensors } = JSON.parse(
    succeed("show", save("odd.pb", encodePredictResponse({ model: "m", outputs })), "--json"),
  );
  assert.deepEqual(
    tensors.map(({ values }) => values),
    [["NaN", "-0", "Infinity", 0.1], ["9223372036854775807"], ["é", { base64: "/w==" }]],
  );
});

test("--slice takes a spec that starts with a dash", () => {
  assert.match(
    succeed("show", matrix, "--slice", "-:1,1"),
    /^float32 \[2, 1\]\n\[\[2\],\n \[5\]\]/,
  );
  assertFails(["show", matrix, "--slice", "0,9:-"], 1, /matrix\.pb: /);
});

test("--full prints what is otherwise left out", () => {
  const path = save("long.pb", encode(tensor(Int32Array.from({ length: 2000 }, (_, i) => i))));
  assert.doesNotMatch(succeed("show", path), /1234/);
  assert.match(succeed("show", path, "--full"), /1234/);
});

test("a name and a place choose tensors", () => {
  const path = "events/tf2/events.out.tfevents.0.sample.v2";
  const { tensors } = files.find((file) => file.path === path);
  const { name, step } = tensors.find((one) => one.plugin === "scalars");
  const shown = (...args) => JSON.parse(succeed(sample(path), name, "--json", ...args)).tensors;
  assert.equal(shown().length, tensors.filter((one) => one.name === name).length);
  assert.deepEqual(
    shown("--step", `${step}`).map((one) => one.step),
    [step],
  );
});

test("- is standard input", () => {
  const path = sample("tfrecord/tensors.tfrecord.gz");
  assert.equal(run(["ls", "-"], { input: readFileSync(path) }).out, succeed("ls", path));
  const pasted = "tensor {\r\n  dtype: DT_INT32 # one\r\n  int_val: 7\r\n}\r\n";
  assert.equal(run(["-"], { input: pasted }).out, "int32 []\n7\n");
});

test("a cut-off file gives its whole records first, and valid JSON", () => {
  const path = save(
    "cut.tfrecord",
    readFileSync(sample("tfrecord/tensors.tfrecord")).subarray(0, -3),
  );
  const text = run([path]);
  assert.equal(text.out.match(/record \d+/g).length, 18);
  assert.match(text.err, /^tensorproto: cut\.tfrecord: .*cut/);
  assert.equal(text.status, 1);
  const json = JSON.parse(run(["ls", path, "--json"]).out);
  assert.equal(json.tensors.length, 18);
  assert.match(json.error, /cut/);
  assert.equal(run(["convert", path, "--record", "17", "last.pb"]).status, 0);
});

test("one bad tensor does not hide the others, and a loss is a warning", () => {
  const output = (name, proto) => field(1, field(1, utf8(name)), field(2, proto));
  const bytes = concat(
    output("bad", tensorProto(1, [2], field(4, utf8("abc")))),
    output("good", tensorProto(6, [], packed(7, [300]))),
  );
  const { status, out, err } = run([
    "show",
    save("mixed.pb", bytes),
    "--format",
    "predict-response",
  ]);
  assert.equal(out, "good: int8 []\n44\n");
  assert.match(
    err,
    /^tensorproto: mixed\.pb: bad: .*\ntensorproto: mixed\.pb: good: warning: .*\n$/,
  );
  assert.equal(status, 1);
});

test("no control character of a file reaches the output", () => {
  const nasty = "a\x1b[2J\x07\x9b\u202e\r\nforged";
  const response = {
    model: nasty,
    signature: nasty,
    outputs: { [nasty]: tensor([nasty]), b: tensor(1) },
  };
  const path = save("nasty.pb", encodePredictResponse(response));
  const format = ["--format", "predict-response"];
  for (const args of [
    ["ls", path],
    ["show", path],
    ["show", path, "--json"],
    ["show", path, "a\x1b"],
    ["diff", path, sample("serving/predict_response.pb")],
  ]) {
    const { out, err } = run([...args, ...format]);
    assert.match(out + err, /a\\(u001b|x1b)/);
    assert.doesNotMatch(out + err, /[^\P{Cc}\n]|\u202e|^forged/mu);
  }
  assert.equal(JSON.parse(succeed("ls", path, "--json", ...format)).tensors[0].name, nasty);
});

test("--help and --version", () => {
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
  assert.equal(succeed("--version"), `${version}\n`);
  for (const args of [[], ["convert", "-h"]]) assert.match(succeed(...args), /^Usage:$/m);
});

const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 9\n`;

for (const [args, status, pattern] of [
  [["absent.pb"], 1, /absent\.pb/],
  [[save("pointer.pb", pointer)], 1, /git lfs pull/i],
  [["show", sample("serving/predict_response.pb"), "score"], 1, /scores/],
  [["ls", matrix, "--record", "4"], 1, /no tensor has record 4/],
  [["ls"], 2, /too few/],
  [["show", matrix, "a", "b"], 2, /too many/],
  [["ls", matrix, "--jsn"], 2, /unknown option --jsn/],
  [["ls", matrix, "--rtol", "1"], 2, /--rtol does not go/],
  [["ls", matrix, "--format", "pickle"], 2, /one of tensor, /],
  [["show", matrix, "--slice", "--json"], 2, /--slice needs a value/],
  [["show", matrix, "--slice", "0:2"], 2, /0,10:-/],
  [["show", matrix, "--step", "1.5"], 2, /whole number/],
  [["view", "--port", "70000"], 2, /--port/],
  [["view", "absent.pb", "--no-open"], 1, /absent\.pb/],
]) {
  test(`${args.map((arg) => arg.split("/").at(-1)).join(" ")} fails in one line`, () =>
    assertFails(args, status, pattern));
}

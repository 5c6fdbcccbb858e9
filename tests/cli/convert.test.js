import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decode, encode, tensor } from "tensorproto";
import { assertFails, MAIN, run, sample, save, scratch, succeed } from "./support.js";

const read = (name, encoding) => readFileSync(join(scratch, name), encoding);
const weights = sample("tensor/matrix_nan_inf.pb");
const response = sample("serving/predict_response.pb");
const small = save("small.pb", encode(tensor([1, -2, 3, 4], { dtype: "bfloat16", shape: [2, 2] })));
const posix = { skip: process.platform === "win32" };

for (const extension of ["npy", "json", "pbtxt"]) {
  test(`to .${extension} and back, bit for bit`, () => {
    succeed("convert", weights, `out.${extension}`);
    succeed("convert", `out.${extension}`, "-o", "back.pb");
    assert.deepEqual(new Uint8Array(read("back.pb")), encode(decode(readFileSync(weights))));
  });
}

test("to standard output, sliced, cast or as typed fields", () => {
  assert.equal(succeed("convert", small, "--to", "csv"), "1,-2\n3,4\n");
  assert.equal(succeed("convert", small, "-", "--to", "csv", "--slice", "-:1,1"), "-2\n4\n");
  assert.match(
    succeed("convert", small, "--to=text", "--dtype=int8", "--storage=fields"),
    /int_val: -2\n/,
  );
  assert.deepEqual(decode(run(["convert", response, "scores", "--to", "pb"]).bytes).shape, [3, 3]);
});

test("a named tensor to a file", () => {
  succeed("convert", response, "classes", "classes.CSV");
  assert.match(read("classes.CSV", "utf8"), /^(\d\n){3}$/);
});

test("with --to, a word after a nameless tensor is the output", () => {
  succeed("convert", small, "out.bin", "--to", "csv");
  assert.equal(read("out.bin", "utf8"), "1,-2\n3,4\n");
});

test("a constant of the main graph is told from its namesakes in functions", () => {
  const args = [sample("saved_model/tf2"), "Const", "--to", "json"];
  assertFails(["convert", ...args], 1, /--function/);
  assert.equal(JSON.parse(succeed("convert", ...args, "--function", "")).dtype, "DT_STRING");
});

test("replacing a file keeps its mode and its links", posix, () => {
  chmodSync(join(scratch, save("private.csv", "old")), 0o600);
  symlinkSync("private.csv", join(scratch, "link.csv"));
  succeed("convert", small, "link.csv");
  assert.equal(read("private.csv", "utf8"), "1,-2\n3,4\n");
  assert.ok(lstatSync(join(scratch, "link.csv")).isSymbolicLink());
  assert.equal(statSync(join(scratch, "private.csv")).mode & 0o777, 0o600);
});

test("a write that fails half-way leaves the old file and nothing else", posix, () => {
  save("kept.npy", "old");
  const before = readdirSync(scratch);
  const limited = ["-c", 'ulimit -f 1 && exec "$@"', "sh", process.execPath, MAIN];
  const { status, stderr } = spawnSync("sh", [...limited, "convert", weights, "kept.npy"], {
    cwd: scratch,
  });
  assert.match(String(stderr), /^tensorproto: cannot write kept\.npy: file too large\n$/);
  assert.equal(status, 1);
  assert.equal(read("kept.npy", "utf8"), "old");
  assert.deepEqual(readdirSync(scratch), before);
});

for (const [what, args, status, pattern] of [
  ["several tensors", [response, "none.npy"], 1, /choose one by its NAME/],
  ["several records", [sample("tfrecord/tensors.tfrecord"), "none.npy"], 1, /--record/],
  ["an unknown extension", [small, "none.xyz"], 2, /--to/],
  ["an unknown dtype", [small, "none.pb", "--dtype", "float"], 1, /dtype/],
  ["a file as the folder", [small, `${small}/out.csv`], 1, /cannot write .*out\.csv: not a dir/],
  ["the input as output", [small, `./${small}`], 2, /is the input/],
]) {
  test(`refuses ${what}`, () => {
    assertFails(["convert", ...args], status, pattern);
    assert.deepEqual(
      readdirSync(scratch).filter((name) => name.startsWith("none")),
      [],
    );
  });
}

// The command loses no data, and small inputs do not end the process.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { encode, tensor } from "tensorproto";
import { aCase } from "../files/support.js";
import { Random } from "../support/random.js";
import { assertFails, MAIN, run, sample, save, scratch, succeed } from "./support.js";

const posix = { skip: process.platform === "win32" };
const shell = (line) =>
  spawnSync("sh", ["-c", `tp() { "${process.execPath}" "${MAIN}" "$@"; }; ${line}`], {
    cwd: scratch,
    encoding: "utf8",
  });

describe("convert refuses to write over", posix, () => {
  cpSync(sample("saved_model/tf2"), join(scratch, "model"), { recursive: true });
  cpSync(sample("checkpoint_v2/partitioned"), join(scratch, "ckpt"), { recursive: true });
  symlinkSync("model/variables/variables.index", join(scratch, "soft.pb"));
  linkSync(join(scratch, "ckpt/model.ckpt.data-00001-of-00002"), join(scratch, "hard.pb"));

  for (const [input, name, output] of [
    ["model", "sub/y", "model/saved_model.pb"],
    ["model/saved_model.pb", "sub/y", "soft.pb"],
    ["ckpt/model.ckpt", "dense/kernel", "ckpt/model.ckpt.index"],
    ["ckpt/model.ckpt.index", "dense/kernel", "hard.pb"],
    ["ckpt", "dense/kernel", "ckpt/checkpoint"],
  ]) {
    test(`${output} of ${input}`, () => {
      const before = readFileSync(join(scratch, output));
      assertFails(["convert", input, name, output, "--to", "pb"], 2, /is the input/);
      assert.deepEqual(readFileSync(join(scratch, output)), before);
    });
  }

  test("a file behind standard input or output", () => {
    save("own.pb", encode(tensor([1])));
    assert.equal(shell("tp convert - own.pb < own.pb").status, 2);
    assert.equal(shell("tp convert own.pb --to pb >> own.pb").status, 2);
  });

  test("but not an earlier output beside a model", () => {
    for (let i = 0; i < 2; i++) succeed("convert", "ckpt", "dense/kernel", "ckpt/kernel.npy");
  });
});

test("output that is cut short is an error", posix, () => {
  save("long.pb", encode(tensor(new Float32Array(100_000))));
  for (const command of ["convert long.pb --to npy", "show long.pb --full"]) {
    const { status, stderr } = shell(`ulimit -f 10; tp ${command} > cut.out`);
    assert.match(stderr, /cannot write to standard output/);
    assert.notEqual(status, 0);
  }
});

test("text with a long tensor_content reads back bit for bit", () => {
  const bytes = encode(new Random(1).tensor("uint8", [200_000]));
  succeed("convert", save("bytes.pb", bytes), "bytes.pbtxt");
  assert.deepEqual(new Uint8Array(run(["convert", "bytes.pbtxt", "--to", "pb"]).bytes), bytes);
});

describe("a small input", () => {
  for (const name of readdirSync(aCase("oversized"))) {
    test(`${name} is shown in little memory, or refused`, () => {
      const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=700" };
      const { status, out, err } = run(["show", aCase(`oversized/${name}`), "--json"], { env });
      assert.match(
        status === 0 ? out : err,
        status === 0 ? /"valuesOmitted":true/ : /max-bytes|limit/,
      );
    });
  }

  test("of text is refused before it is parsed", () => {
    const dims = `dtype: DT_FLOAT tensor_shape {${"dim{}".repeat(5_000_000)}}`;
    assertFails(["show", save("dims.pbtxt.gz", gzipSync(dims))], 1, /inflates past the limit/);
    assertFails(["show", save("dims.pbtxt", dims)], 1, /limit of \d+ messages/);
    const json = `{"dtype":"DT_FLOAT","floatVal":[${"1,".repeat(2 ** 25)}1]}`;
    assertFails(["ls", save("ones.json", json)], 1, /limit of \d+ values/);
  });

  test("is held to --max-bytes", () => {
    const path = save("kilo.pb", encode(tensor(new Uint8Array(1001))));
    assertFails(["show", path, "--max-bytes", "1kB"], 1, /--max-bytes/);
    succeed("show", path, "--max-bytes", "1KiB");
    assertFails(["show", path, "--max-bytes", "much"], 2, /a size/);
  });
});

test("a fault is told once, and its place once", () => {
  const once = (path) => run(["ls", aCase(`misread/${path}`)]).err;
  assert.match(once("bad.tfrecord"), /^tensorproto: \S+ record 2: its data fails[^\n]*\n$/);
  assert.match(once("noshard"), /^tensorproto: \S+ the data shard[^\n]*\n$/);
  assert.equal(once("absent.pb").split("absent.pb").length, 2);
});

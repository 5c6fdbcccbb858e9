import assert from "node:assert/strict";
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { slice, tensor } from "tensorproto";
import { open } from "tensorproto/files";
import { bytesOf, concat, fromHex, utf8, varint, varintField } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { block, bundleBlock, checksum, table } from "./formats.js";
import {
  filesOf,
  LFS_POINTER,
  list,
  listUntilFault,
  readAll,
  readSample,
  sample,
  scratchFolder,
  watched,
} from "./support.js";

const scratch = scratchFolder();
let copies = 0;

function copyOf(path) {
  const folder = join(scratch, String(copies++));
  cpSync(sample(path), folder, { recursive: true });
  return folder;
}

function flip(path, at) {
  const bytes = readFileSync(path);
  bytes[at] ^= 1;
  writeFileSync(path, bytes);
}

/** The code that each entry fails with, or "ok". */
async function outcomes(entries) {
  const results = await Promise.allSettled(entries.map((entry) => entry.read()));
  return Object.fromEntries(
    results.map(({ reason }, i) => [entries[i].name, reason?.code ?? "ok"]),
  );
}

describe("any part opens the whole", () => {
  const ways = {
    "checkpoint_v2/partitioned": [
      "model.ckpt",
      "model.ckpt.index",
      "model.ckpt.data-00001-of-00002",
      "checkpoint",
    ],
    "checkpoint_v2/sharded": ["ckpt", "ckpt.data-00002-of-00003"],
    "checkpoint_v1/sharded": ["model.ckpt", "model.ckpt-00001-of-00002", "checkpoint"],
    "checkpoint_v1/partitioned": ["model.ckpt", "checkpoint"],
    "saved_model/tf2": ["saved_model.pb"],
  };
  for (const [folder, names] of Object.entries(ways)) {
    test(folder, async () => {
      const path = sample(folder);
      const expected = await readAll(path);
      const dropped = filesOf(path);
      const picked = dropped.map((file) => new File([file], file.name));
      const paths = names.map((name) => join(path, name));
      for (const source of [...paths, `${path}/`, pathToFileURL(path), dropped, picked]) {
        assert.deepEqual(await readAll(source), expected, String(source));
      }
    });
  }
});

describe("a folder of several checkpoints", () => {
  const folder = copyOf("checkpoint_v2/grid");
  cpSync(sample("checkpoint_v2/object"), folder, { recursive: true });
  const state = join(folder, "checkpoint");

  test("opens the latest, wherever it was written", async () => {
    for (const path of ["/elsewhere/ckpt-1", "C:\\\\runs\\\\ckpt-1"]) {
      writeFileSync(state, `model_checkpoint_path: "${path}"\r\n`);
      assert.equal((await list(folder)).length, 9);
    }
  });

  test("never follows a path in the state file", async () => {
    const outside = sample("checkpoint_v2/partitioned/model.ckpt").replaceAll("\\", "/");
    writeFileSync(state, `model_checkpoint_path: "${outside}"\n`);
    await assert.rejects(open(state), failsWith("NOT_FOUND", /not beside it/));
    const files = new Set((await list(folder)).map(({ file }) => file));
    assert.deepEqual([...files], ["ckpt-1", "ckpt"]);
  });

  test("warns when the one that the state file names is gone", async () => {
    const nested = copyOf("checkpoint_v2/object");
    const inner = join(nested, "best");
    mkdirSync(inner);
    for (const name of readdirSync(nested).filter((each) => each.startsWith("ckpt"))) {
      renameSync(join(nested, name), join(inner, name));
    }
    for (const home of [folder, nested]) {
      writeFileSync(join(home, "checkpoint"), 'model_checkpoint_path: "ckpt-9"\n');
      const file = await open(home);
      assert.deepEqual(file.warnings, [
        'the file "checkpoint" names "ckpt-9", which is not here; all that the folder holds is opened',
      ]);
      await file.close();
    }
  });
});

describe("a V2 checkpoint", () => {
  const random = new Random(3);
  const big = random.tensor("float32", [40, 30, 600]);
  const content = bytesOf(big.data);
  const variable = { name: "big", dtype: 1, shape: big.shape, size: content.length };
  const index = table(bundleBlock([{ ...variable, offset: 3, crc: checksum(content) }]));
  const parts = (indexBytes = index) => [
    watched("c.index", indexBytes),
    watched("c.data-00000-of-00001", concat(new Uint8Array(3), content)),
  ];

  test("is listed from its index, and a slice is read from its own ranges", async () => {
    const sources = parts();
    const [, shard] = sources;
    const [entry] = await list(sources);
    assert.deepEqual(shard.reads, []);
    assert.deepEqual(await entry.read({ slice: "7,2:-:-" }), slice(big, "7,2:-:-"));
    assert.deepEqual(shard.reads.splice(0), [[3 + 7 * 72_000, 2 * 72_000]]);
    assert.deepEqual(await entry.read({ slice: "-:-:5,2" }), slice(big, "-:-:5,2"));
    assert.equal(shard.total, 40 * 30 * 8);
  });

  test("gives any slice", async () => {
    const [entry] = await list(parts());
    for (let i = 0; i < 40; i++) {
      const part = random.slice(big.shape);
      assert.deepEqual(await entry.read({ slice: part }), slice(big, part));
    }
    await assert.rejects(entry.read({ slice: "40,1:-:-" }), failsWith("INVALID_SLICE", /"big"/));
    await assert.rejects(entry.read({ maxBytes: 99 }), failsWith("LIMIT_EXCEEDED", /maxBytes/));
  });

  test("gives any slice of a partitioned variable", async () => {
    for (const path of ["checkpoint_v2/grid", "checkpoint_v1/dtypes.ckpt"]) {
      for (const entry of (await list(sample(path))).filter(({ slices }) => slices)) {
        const whole = await entry.read();
        for (let i = 0; i < 15; i++) {
          const part = random.slice(entry.shape);
          assert.deepEqual(await entry.read({ slice: part }), slice(whole, part));
        }
      }
    }
  });

  test("may have a Snappy block", async () => {
    const ones = new Uint8Array(40).fill(1);
    const name = "n".repeat(33);
    const plain = bundleBlock([{ name, dtype: 4, shape: [40], size: 40, crc: checksum(ones) }]);
    const at = plain.indexOf(utf8(name)[0]) + 1;
    const literal = (bytes) => concat(Uint8Array.of(60 << 2, bytes.length - 1), bytes);
    const repeat = Uint8Array.of((31 << 2) | 2, 1, 0);
    const elements = concat(
      literal(plain.subarray(0, at)),
      repeat,
      literal(plain.subarray(at + 32)),
    );
    const files = (length, rest = elements) => [
      new File([table(concat(varint(length), rest), 1)], "c.index"),
      new File([ones], "c.data-00000-of-00001"),
    ];
    assert.deepEqual(
      await (await (await open(files(plain.length))).get(name)).read(),
      tensor(ones),
    );
    const bad = [
      files(2 ** 31),
      files(plain.length + 1),
      files(plain.length - 1),
      files(32, repeat),
    ];
    for (const source of bad) await assert.rejects(open(source), failsWith("MALFORMED", /Snappy/));
  });

  test("lists its other variables beside broken ones", async () => {
    const variables = [
      { ...variable, name: "a", size: 5 },
      { ...variable, name: "b", dtype: 77 },
      { ...variable, name: "c", shape: [-1] },
      { ...variable, name: "d", offset: -4 },
      { ...variable, name: "e", offset: 2 ** 40 },
      { name: "f", dtype: 7, shape: [2 ** 40], size: 9 },
      { name: "g", dtype: 1, shape: [2 ** 40], size: 2 ** 42 },
      { ...variable, name: "h", offset: 3, crc: checksum(content) },
    ];
    assert.deepEqual(await outcomes(await list(parts(table(bundleBlock(variables))))), {
      a: "SIZE_MISMATCH",
      b: "INVALID_DTYPE",
      c: "INVALID_SHAPE",
      d: "MALFORMED",
      e: "TRUNCATED",
      f: "CHECKSUM_MISMATCH",
      g: "TRUNCATED",
      h: "ok",
    });
  });

  test("is refused if it is big-endian, or some other table", async () => {
    const bigEndian = bundleBlock([], concat(varintField(1, 1), varintField(2, 1)));
    await assert.rejects(open(table(bigEndian)), failsWith("UNSUPPORTED", /big-endian/));
    await assert.rejects(open(table(block([[utf8("k"), fromHex("00")]]))), failsWith("MALFORMED"));
  });
});

describe("a damaged checkpoint", () => {
  test("has a wrong byte in a shard found in its own tensor alone", async () => {
    const folder = copyOf("checkpoint_v2/object");
    const path = join(folder, "ckpt-1.data-00000-of-00001");
    const { length } = readFileSync(path);
    for (let at = 0; at < length; at += 41) {
      flip(path, at);
      const codes = Object.values(await outcomes(await list(folder)));
      assert.deepEqual(
        codes.filter((code) => code !== "ok"),
        ["CHECKSUM_MISMATCH"],
        `at ${at}`,
      );
      flip(path, at);
    }
  });

  test("has a wrong byte in its index, or a cut, named", async () => {
    const path = join(copyOf("checkpoint_v2/grid"), "ckpt.index");
    flip(path, 30);
    await assert.rejects(open(path), failsWith("CHECKSUM_MISMATCH", /copy it again/));
    truncateSync(path, 500);
    await assert.rejects(open(path), failsWith("TRUNCATED", /cut short/));
  });

  test("names a missing V2 shard, and reads what the others hold", async () => {
    const folder = copyOf("checkpoint_v2/sharded");
    rmSync(join(folder, "ckpt.data-00001-of-00003"));
    const big = await (await open(folder)).get("big/.ATTRIBUTES/VARIABLE_VALUE");
    await assert.rejects(
      big.read(),
      failsWith("NOT_FOUND", /"ckpt.data-00001-of-00003" is missing/),
    );
    const results = await Promise.allSettled(big.slices.map((part) => big.read({ slice: part })));
    assert.ok(results.some(({ status }) => status === "fulfilled"));
  });

  test("lists an index that is alone", async () => {
    const entries = await list(readSample("checkpoint_v2/object/ckpt-1.index"));
    assert.equal(entries.length, 9);
    for (const { error } of entries) failsWith("NOT_FOUND", /pass the files together/)(error);
  });

  test("names a missing V1 shard after listing the others", async () => {
    const folder = copyOf("checkpoint_v1/sharded");
    rmSync(join(folder, "model.ckpt-00000-of-00002"));
    const { entries, fault } = await listUntilFault(folder);
    failsWith("NOT_FOUND", /"model.ckpt-00000-of-00002" is missing/)(fault);
    const codes = new Set(Object.values(await outcomes(entries)));
    assert.ok(entries.length > 0 && [...codes].every((code) => /^(ok|NOT_FOUND)$/.test(code)));
  });

  test("says what a lone data shard needs", async () => {
    const folder = copyOf("checkpoint_v2/grid");
    rmSync(join(folder, "ckpt.index"));
    const shard = join(folder, "ckpt.data-00000-of-00001");
    for (const source of [shard, folder, join(folder, "ckpt"), filesOf(folder)]) {
      await assert.rejects(open(source), failsWith("NOT_FOUND", /data shard.*"ckpt.index"/));
    }
    await assert.rejects(open(readFileSync(shard)), failsWith("WRONG_FORMAT", /\.index/));
  });

  test("names a Git LFS pointer in place of any file of a model", async () => {
    const names = ["variables/variables.data-00000-of-00001", "variables/variables.index"];
    for (const name of [...names, "saved_model.pb"]) {
      const folder = copyOf("saved_model/tf1");
      writeFileSync(join(folder, name), LFS_POINTER);
      await assert.rejects(readAll(folder), failsWith("WRONG_FORMAT", /git lfs pull/));
    }
  });

  test("does not hide a model's constants and signatures", async () => {
    const folder = copyOf("saved_model/tf1");
    rmSync(join(folder, "variables/variables.index"));
    const { entries, fault } = await listUntilFault(folder);
    assert.ok(entries.length > 40);
    failsWith("NOT_FOUND", /"variables.index"/)(fault);
    assert.equal((await (await open(folder)).get(entries[0].name)).source, "const");
  });
});

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { encode, encodeDelimited, tensor } from "tensorproto";
import { MAIN, sample, save, scratch } from "./support.js";

const hasScript = /util-linux/.test(
  spawnSync("script", ["--version"], { encoding: "utf8" }).stdout ?? "",
);
const needsTerminal = { skip: !hasScript && "needs util-linux's script for a pseudo-terminal" };
const many = save(
  "many.bin",
  encodeDelimited(Array.from({ length: 20_000 }, (_, i) => tensor([i]))),
);

/** What a terminal receives from a shell line, in which `tensorproto` is the command. */
function inTerminal(line) {
  const env = { ...process.env, SHELL: "/bin/sh", TERM: "xterm", NODE: process.execPath, MAIN };
  const script = `tensorproto() { "$NODE" "$MAIN" "$@"; }; ${line}`;
  return spawnSync("script", ["-qec", script, "/dev/null"], { cwd: scratch, env, encoding: "utf8" })
    .stdout;
}

test("a closed pipe ends the command quietly", async () => {
  const child = spawn(process.execPath, [MAIN, "ls", many], { cwd: scratch });
  let err = "";
  child.stderr.on("data", (text) => (err += text));
  child.stdout.once("data", () => child.stdout.destroy());
  const [status] = await once(child, "close");
  assert.deepEqual({ status, err }, { status: 0, err: "" });
});

test("long work draws a progress bar and erases it", needsTerminal, () => {
  // The reader holds the command up once it has begun to print.
  const seen = inTerminal(`tensorproto ls ${many} | { head -c 1; sleep 1; cat; } >/dev/null`);
  assert.match(seen, /\r\[[#-]{24}\] \d+% of [\d.]+ kB/);
  assert.ok(seen.endsWith("\r\x1b[K"));
});

test("a terminal gets neither binary nor a file's control characters", needsTerminal, () => {
  assert.match(
    inTerminal(`tensorproto convert "${sample("npy/bool.npy")}" --to pb`),
    /pb is binary/,
  );
  const path = save("bell.pb", encode(tensor("\x07")));
  assert.match(inTerminal(`tensorproto convert ${path} --to csv`), /"\\u0007"/);
});

test("view serves the inspector", { timeout: 60_000 }, async (context) => {
  const child = spawn(process.execPath, [MAIN, "view", many, "--no-open", "--port", "0"], {
    cwd: scratch,
  });
  context.after(() => child.kill());
  const [printed] = await once(child.stdout, "data");
  const [address] = /http:\/\/127\.0\.0\.1:\S+/.exec(String(printed));
  assert.match(await (await fetch(address)).text(), /<html/i);
});

test(
  "records shortens long bytes on a terminal, but not in a pipe or with --full",
  needsTerminal,
  () => {
    const path = sample("tfrecord/examples.tfrecord");
    assert.match(inTerminal(`tensorproto records ${path}`), /"iVBOR\w+… \(a PNG image, 274 B\)"/);
    for (const ending of ["--full", "| cat"])
      assert.doesNotMatch(inTerminal(`tensorproto records ${path} ${ending}`), /…/);
  },
);

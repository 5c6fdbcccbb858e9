import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { logFolder, pointsOf } from "../events/support.js";
import { concat } from "../support/bytes.js";
import { assertFails, MAIN, succeed } from "./support.js";

const HEADER = "run,tag,step,wall_time,value";
const folder = logFolder({
  "train/events.out.tfevents.1": concat(
    pointsOf("loss", [0, 2], [4, NaN]),
    pointsOf("lr", [0, 0.5]),
  ),
  "a, b/events.out.tfevents.1": pointsOf('=1+"1"', [1, 1]),
});

test("scalars prints CSV, in which names stay text", () => {
  assert.deepEqual(succeed("scalars", folder).split("\n"), [
    HEADER,
    `"a, b","'=1+""1""",1,1000.25,1`,
    "train,loss,0,1000,2",
    "train,loss,4,1001,NaN",
    "train,lr,0,1000,0.5",
    "",
  ]);
});

test("--tag and --json", () => {
  assert.deepEqual(
    JSON.parse(succeed("scalars", folder, "--json", "--tag", "loss", "--tag", "lr")),
    [
      { run: "train", tag: "loss", steps: [0, 4], wallTimes: [1000, 1001], values: [2, "NaN"] },
      { run: "train", tag: "lr", steps: [0], wallTimes: [1000], values: [0.5] },
    ],
  );
  assertFails(
    ["scalars", folder, "--tag", "los"],
    1,
    /no scalar has the tag "los"; the tags are .*"loss"/,
  );
  assertFails(["scalars", logFolder()], 1, /tfevents/);
});

test("--follow prints points as they are logged", async (t) => {
  const live = logFolder({ "events.out.tfevents.1": pointsOf("x", [1, 1]) });
  const child = spawn(process.execPath, [MAIN, "scalars", live, "--follow"]);
  t.after(() => child.kill());
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => (await lines.next()).value;
  assert.deepEqual([await next(), await next()], [HEADER, ".,x,1,1000.25,1"]);
  appendFileSync(join(live, "events.out.tfevents.1"), pointsOf("x", [2, 3]));
  assert.equal(await next(), ".,x,2,1000.5,3");
});

// Log folders as people have them: with links, strays, copies in progress and runs that start over.
import assert from "node:assert/strict";
import { renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { followScalars, readScalars } from "tensorproto/events";
import { run } from "../cli/support.js";
import { aCase } from "../files/support.js";
import { concat } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";
import { brief, logFolder, pointsOf } from "./support.js";

const LOG = "events.out.tfevents.1.host";

async function read(source, options) {
  const warnings = [];
  const all = await readScalars(source, { ...options, onWarning: (text) => warnings.push(text) });
  return { series: brief(all), warnings };
}

test(
  "runs are found as TensorBoard finds them",
  { skip: process.platform === "win32" },
  async () => {
    const folder = logFolder({
      [`run2/${LOG}`]: pointsOf("x", [1, 2]),
      [`run2/${LOG}:Zone.Identifier`]: "[ZoneTransfer]\r\nZoneId=3\r\n",
      [`run2/${LOG}.md5`]: "0123456789abcdef0123456789abcdef\n",
      [`run2/.${LOG}.Ab12Cd`]: pointsOf("x", [1, 9]),
      [`.old/${LOG}`]: pointsOf("x", [1, 1]),
    });
    symlinkSync("run2", join(folder, "latest"));
    symlinkSync("..", join(folder, "run2/up"));
    symlinkSync("deleted", join(folder, "best"));
    const { series, warnings } = await read(folder);
    assert.deepEqual(series, [".old x 1=1", "latest x 1=2", "run2 x 1=2"]);
    assert.match(warnings.join("\n"), /"best".*\n.*md5/);
    writeFileSync(join(folder, "run2/events.out.tfevents.2.host"), "<html>403 Forbidden</html>");
    await assert.rejects(read(folder), failsWith("WRONG_FORMAT", /HTML/));
  },
);

test("replaced points are told of, and can be kept", async () => {
  const folder = aCase("left-out/nostep");
  assert.match((await read(folder)).warnings.join(), /^4 of 5 points/);
  assert.equal((await readScalars(folder, { repeats: "replace" }))[0].replaced, 4);
  assert.match(run(["scalars", folder]).err, /4 of 5 points.*--keep-repeats/);
  const { out, err } = run(["scalars", folder, "--keep-repeats"]);
  assert.deepEqual([out.trim().split("\n").length, err], [6, ""]);
});

test("a follower goes on after a rename, and starts over after a replacement", async () => {
  const bytes = pointsOf("x", [1, 1]);
  const folder = logFolder({ [LOG]: bytes });
  const warnings = [];
  const following = followScalars(folder, {
    interval: 1,
    onWarning: (text) => warnings.push(text),
  });
  const series = following[Symbol.asyncIterator]();
  const next = async () => {
    const { value } = await series.next();
    return brief([value])[0] + (value.restartsRun ? " anew" : "");
  };
  const put = (content) => {
    writeFileSync(join(folder, ".copy"), content);
    renameSync(join(folder, ".copy"), join(folder, LOG));
  };
  assert.equal(await next(), ". x 1=1");
  put(concat(bytes, pointsOf("x", [2, 2])));
  assert.deepEqual([await next(), warnings], [". x 2=2", []]);
  put(pointsOf("x", [1, 5], [2, 6]));
  assert.equal(await next(), ". x 1=5 2=6 anew");
  put(pointsOf("x", [1, 7], [2, 8], [3, 9]));
  assert.equal(await next(), ". x 1=7 2=8 3=9 anew");
  rmSync(join(folder, LOG));
  writeFileSync(join(folder, "events.out.tfevents.2.host"), pointsOf("x", [1, 3]));
  assert.equal(await next(), ". x 1=3 anew");
  assert.match(warnings.join(), /has been replaced/);
  await series.return();
});

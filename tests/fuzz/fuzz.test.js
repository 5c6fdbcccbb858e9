// Each fuzzer replays its seeds and the inputs that once broke it, then mutates them: a fixed number
// of times from a fixed seed or, with FUZZ_SECONDS, for that long.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";

const { FUZZ_BUILD, FUZZ_SECONDS, FUZZ_TARGETS } = process.env;
const here = import.meta.dirname;
const all = readdirSync(here).flatMap((file) => file.match(/^(.+)_fuzzer\.cc$/)?.[1] ?? []);

const isChosen = (name) => !FUZZ_TARGETS || FUZZ_TARGETS.split(" ").includes(name);

async function fuzz(name, t) {
  const seeds = mkdtempSync(join(tmpdir(), "seeds-"));
  t.after(() => rmSync(seeds, { recursive: true }));
  const { default: inputs } = await import(`./seeds/${name}.js`);
  inputs.forEach((bytes, i) => writeFileSync(join(seeds, String(i)), bytes));
  // The first folder collects new inputs. A long run keeps them for the next one.
  const found = FUZZ_SECONDS ? [join(FUZZ_BUILD, "corpus", name)] : [];
  for (const folder of found) mkdirSync(folder, { recursive: true });
  const regressions = [join(here, "regressions", name)].filter(existsSync);
  const { code = 0, stderr } = await promisify(execFile)(
    join(FUZZ_BUILD, "fuzzers", name),
    [
      ...(FUZZ_SECONDS ? [`-max_total_time=${FUZZ_SECONDS}`] : ["-seed=1", "-runs=10000"]),
      ...["-max_len=100000", "-timeout=60", "-verbosity=0", "-print_final_stats=1"],
      `-artifact_prefix=${join(FUZZ_BUILD, `${name}-`)}`,
      ...[...found, seeds, ...regressions],
    ],
    { encoding: "utf8", maxBuffer: 1 << 28 },
  ).catch((failure) => failure);
  assert.equal(code, 0, stderr?.slice(-6000));
  const runs = Number(stderr.match(/number_of_executed_units: (\d+)/)[1]);
  assert.ok(runs > inputs.length);
  t.diagnostic(`${name}: ${runs} inputs`);
}

describe("fuzz", { concurrency: availableParallelism() }, () => {
  for (const name of all.filter(isChosen)) test(name, (t) => fuzz(name, t));
});

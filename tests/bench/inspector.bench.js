// How soon the inspector shows a large file, and whether its page stays responsive meanwhile.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encode, tensor } from "tensorproto";
import { createSummaryWriter } from "tensorproto/events";
import { encodeExample } from "tensorproto/examples";
import { toNpy, writeRecords } from "tensorproto/files";
import { launchChromium } from "../support/browser.js";
import { concat, field, utf8 } from "../support/bytes.js";
import { pick, startView } from "../support/inspector.js";
import { Random } from "../support/random.js";
import { duration, median, table } from "./measure.js";

const ROUNDS = 3;
const ELEMENTS = 25_000_000;
const RECORDS = 1_000_000;
const WEIGHTS = 10_000;
const STEPS = 20_000;
/** The browser reports no task that is shorter. */
const LONG_TASK_MS = 50;

/** Runs in the page. It times from the choice of a file until each sign has been painted. */
function watch(signs) {
  const tasks = [0];
  new PerformanceObserver((list) =>
    tasks.push(...list.getEntries().map((task) => task.duration)),
  ).observe({ type: "longtask" });
  const chosen = new Promise((resolve) =>
    addEventListener("change", ({ target }) => resolve([performance.now(), target.files[0]]), {
      capture: true,
    }),
  );
  const painted = async ([selector, text = ""]) => {
    const [start] = await chosen;
    while (!document.querySelector(selector)?.textContent.includes(text))
      await new Promise(requestAnimationFrame);
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  };
  globalThis.measured = Promise.all(signs.map(painted)).then(async (times) => {
    // A long task is reported some time after it ends.
    await new Promise((resolve) => setTimeout(resolve, 200));
    const longest = Math.max(...tasks);
    const [, file] = await chosen;
    const start = performance.now();
    await file.arrayBuffer();
    return { times, longest, reading: performance.now() - start };
  });
}

async function measure(path, ...signs) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(server.url);
    // The worker starts while a user looks for the file.
    await page.waitForTimeout(1000);
    await page.evaluate(watch, signs);
    await pick(page, path);
    rounds.push(await page.evaluate(() => globalThis.measured));
    await page.close();
  }
  const longest = Math.max(...rounds.map((round) => round.longest));
  return {
    reading: median(rounds.map((round) => round.reading)),
    times: signs.map((_, i) => median(rounds.map((round) => round.times[i]))),
    longest: longest > 0 ? duration(longest) : `under ${LONG_TASK_MS} ms`,
  };
}

function save(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

async function largeTensors() {
  const random = new Random(1);
  const data = new Float32Array(ELEMENTS).map(() => random.float() - random.float());
  const rows = [];
  for (const [name, shape, write, picture] of [
    ["matrix.pb", [5000, 5000], encode, ".heatmap canvas"],
    ["matrix.npy", [5000, 5000], toNpy, ".heatmap canvas"],
    ["vector.pb", [ELEMENTS], encode, ".line-plot canvas"],
    ["images.pb", [166, 224, 224, 3], encode, ".tile canvas"],
  ]) {
    const count = shape.reduce((a, b) => a * b);
    const path = save(name, write(tensor(data.subarray(0, count), { shape })));
    const { reading, times, longest } = await measure(path, [picture]);
    rmSync(path);
    const ratio = `${(times[0] / reading).toFixed(1)}×`;
    rows.push([
      `${name} [${shape.join(", ")}]`,
      duration(reading),
      duration(times[0]),
      ratio,
      longest,
    ]);
  }
  const header = [
    "File",
    "Reading it",
    "First picture",
    "Ratio (goal: 10×)",
    "Longest task (goal: 100 ms)",
  ];
  return table("A 100 MB float32 tensor in the inspector", header, rows);
}

async function manyRecords() {
  const thousand = writeRecords(Array.from({ length: 1000 }, (_, i) => tensor([i, i + 1])));
  const path = save("many.tfrecord", Buffer.concat(Array(RECORDS / 1000).fill(thousand)));
  const all = [".entry-count", `${RECORDS.toLocaleString("en")} tensors`];
  const { times, longest } = await measure(path, [".summary"], all);
  const header = ["First tensor shown", "All listed", "Longest task (goal: 100 ms)"];
  return table("A million records in the inspector", header, [[...times.map(duration), longest]]);
}

function manyWeights() {
  const random = new Random(1);
  const values = encode(
    tensor(
      new Float32Array(1024).map(() => random.float()),
      { shape: [32, 32] },
    ),
  );
  const value = field(5, field(1, utf8("value")), field(2, field(8, values)));
  const nodes = Array.from({ length: WEIGHTS }, (_, i) => {
    const name = `block_${Math.floor(i / 10)}/dense_${i % 10}/kernel`;
    return field(1, field(1, utf8(name)), field(2, utf8("Const")), value);
  });
  return save("frozen.pb", concat(nodes));
}

function manyExamples() {
  const examples = Array.from({ length: 1000 }, (_, i) =>
    encodeExample({ id: BigInt(i), text: `text ${i}`, x: Float32Array.of(i, 1) }),
  );
  return save(
    "examples.tfrecord",
    Buffer.concat(Array(RECORDS / 1000).fill(writeRecords(examples))),
  );
}

async function manyPoints() {
  const [run, random] = [join(folder, "run"), new Random(1)];
  const writer = createSummaryWriter(run);
  for (let step = 0; step < STEPS; step++) {
    for (let tag = 0; tag < 12; tag++) writer.scalar(`metric ${tag}`, random.float(), step);
  }
  await writer.close();
  return join(run, readdirSync(run)[0]);
}

async function overviews() {
  const rows = [];
  for (const [name, path, ...signs] of [
    [
      "10,000 weights, each read",
      manyWeights(),
      [".weight-bars svg"],
      [".summary:not(:has(progress))", "10,000 weights"],
    ],
    [
      "1,000,000 Examples, counted",
      manyExamples(),
      [".records .cell"],
      [".summary", "1,000,000 records"],
    ],
    [
      "12 scalars of 20,000 steps, listed",
      await manyPoints(),
      [".curves canvas"],
      [".entry-count", "240,000 tensors"],
    ],
  ]) {
    const { times, longest } = await measure(path, ...signs);
    rows.push([name, ...times.map(duration), longest]);
  }
  const header = ["Input", "First shown", "All done", "Longest task (goal: 100 ms)"];
  return table("The inspector's overviews", header, rows);
}

const folder = mkdtempSync(join(tmpdir(), "tensorproto-bench-"));
const [browser, server] = await Promise.all([launchChromium(), startView(["--no-open"])]);
try {
  console.log(
    `Chromium ${browser.version()}. Medians of ${ROUNDS}; the longest task is the worst of them.`,
  );
  console.log("Reading is `File.arrayBuffer()` in the same page.\n");
  console.log(await largeTensors());
  console.log(await manyRecords());
  console.log(await overviews());
} finally {
  await Promise.all([browser.close(), server.stop()]);
  rmSync(folder, { recursive: true });
}

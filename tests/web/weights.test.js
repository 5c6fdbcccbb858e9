import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { encode, tensor } from "tensorproto";
import { open, weightsOf } from "tensorproto/files";
import { concat, field, utf8 } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import {
  eventually,
  folderOf,
  heading,
  modelFile,
  openTab,
  pageTests,
  pick,
  pickFolder,
  press,
} from "../support/inspector.js";

const test = pageTests();

/** A frozen graph with these constants. */
function graph(name, weights) {
  const nodes = Object.entries(weights).map(([key, values]) => {
    const value = field(
      5,
      field(1, utf8("value")),
      field(2, field(8, encode(tensor(values, { dtype: "float32" })))),
    );
    return field(1, field(1, utf8(key)), field(2, utf8("Const")), value);
  });
  return { name, bytes: concat(nodes) };
}

const WEIGHTS = {
  "net/hidden/kernel": [
    [1, -2, 3],
    [0, 0, 4],
  ],
  "net/hidden/bias": [0.5, NaN, NaN],
  "net/out/kernel": [100, 7],
  scale: [2],
};

const names = (page) => page.getByRole("rowheader");
const row = (page, name) =>
  page.getByRole("row").filter({ has: page.getByTitle(name, { exact: true }) });

test(
  "a model opens as a tree of its weights, filled in as they are read",
  async (page) => {
    await pick(page, graph("frozen.pb", WEIGHTS));
    await eventually(page.locator(".summary"), /^12 parameters in 4 weights \(48 B\) 2 NaN/);
    await eventually(names(page), ["net", "hidden", "kernel", "bias", "out/kernel", "scale"]);
    await eventually(row(page, "net/hidden/kernel").getByRole("gridcell"), [
      "float32 [2, 3]",
      "6",
      "24 B",
      "-2 to 4",
      "",
      "",
    ]);
    assert.equal(await row(page, "net/hidden/kernel").getByRole("img").count(), 1);
    await row(page, "net/hidden/").click();
    await eventually(names(page), ["net", "hidden", "out/kernel", "scale"]);
    await eventually(row(page, "net/hidden/"), /9.*36 B.*2 NaN/);

    for (const key of ["End", "ArrowUp", "Enter"]) await page.getByRole("treegrid").press(key);
    await eventually(heading(page), "net/out/kernel");
    await page.goBack();
    await eventually(page.getByRole("row", { selected: true }), /^out\/kernel/);
  },
  { viewport: { width: 1400, height: 800 } },
);

test("the table sorts by any measure, and follows the search", async (page) => {
  await pick(page, graph("frozen.pb", WEIGHTS));
  await openTab(page, "Table");
  await eventually(names(page), [
    "net/hidden/kernel",
    "net/hidden/bias",
    "net/out/kernel",
    "scale",
  ]);
  await press(page, "Range");
  await eventually(names(page), [
    "net/out/kernel",
    "net/hidden/kernel",
    "scale",
    "net/hidden/bias",
  ]);
  await page.getByRole("button", { name: "Range" }).click();
  await page.getByRole("searchbox").fill("kernel");
  await eventually(names(page), ["net/hidden/kernel", "net/out/kernel"]);
});

test("a second model gives every weight's difference, largest first", async (page) => {
  await pick(page, graph("frozen.pb", WEIGHTS));
  const { scale, ...others } = WEIGHTS;
  const trained = graph("frozen.pb", {
    ...others,
    "net/hidden/kernel": [
      [1, -2, 3.25],
      [0, 0, 4.5],
    ],
    "net/out/kernel": [97, 7],
    shift: scale,
  });
  await page.getByRole("treegrid").waitFor();
  await page
    .locator("main input[type=file]")
    .first()
    .setInputFiles({
      name: trained.name,
      mimeType: "application/octet-stream",
      buffer: Buffer.from(trained.bytes),
    });
  await eventually(
    page.locator(".summary"),
    "2 of 5 weights differ, 2 cannot be compared (1 weight holds NaN or infinities in both models)",
  );
  await eventually(
    () =>
      names(page)
        .allTextContents()
        .then((all) => all.slice(0, 3)),
    ["net/out/kernel", "net/hidden/kernel", "net/hidden/bias"],
  );
  await eventually(row(page, "net/hidden/kernel"), /2 of 60\.5$/);
  await eventually(row(page, "shift"), /Only in/);
  await row(page, "net/out/kernel").click();
  await eventually(page.locator(".verdict > p"), "1 mismatch in 2 values");
});

test("a folder of checkpoints opens at the one that it names, with real names", async (page) => {
  const files = { checkpoint: 'model_checkpoint_path: "ckpt-2"\n' };
  for (const number of [1, 2, 10]) {
    for (const part of ["index", "data-00000-of-00001"]) {
      files[`ckpt-${number}.${part}`] = readFileSync(
        fixture(`files/checkpoint_v2/object/ckpt-1.${part}`),
      );
    }
  }
  await pickFolder(page, folderOf("training", files));
  await eventually(heading(page), /ckpt-2$/);
  await eventually(names(page), /kernel/);
  assert.doesNotMatch(await page.getByRole("treegrid").textContent(), /ATTRIBUTES|OBJECT_GRAPH/);
  await openTab(page, "Differences");
  await eventually(page.locator(".summary"), /^All \d+ weights match$/);
  assert.match(await page.getByLabel("Against").inputValue(), /ckpt-1$/);
});

test("each format of model opens at its weights", async (page) => {
  for (const name of [
    "sequential.keras",
    "functional.weights.h5",
    "all.safetensors",
    "stored.npz",
    "external",
    "sharded",
  ]) {
    const path = fixture(`models/${name}`);
    const entries = [];
    for await (const entry of await open(path)) entries.push(entry);
    await (name.includes(".") ? pick : pickFolder)(page, path);
    await eventually(heading(page), new RegExp(`^${name}`));
    await eventually(
      page.locator(".summary:not(:has(progress))"),
      new RegExp(
        `^[\\d,]+ parameters in ${weightsOf(entries, { optimizer: false }).length} weights`,
      ),
    );
    const faulty = entries.filter(({ error }) => error).length;
    await eventually(page.locator(".summary .bad"), faulty > 0 ? `${faulty} unreadable` : "");
  }
});

test("a variable of strings is a weight with no range", async (page) => {
  await pickFolder(page, fixture("files/checkpoint_v2/dtypes"));
  await page.getByRole("searchbox").fill("string");
  await page.locator(".summary:not(:has(progress))").waitFor();
  await eventually(page.locator(".weight-type code"), /string \[/);
  await eventually(page.locator("main .bad"), []);
});

test("an optimizer's state comes after the model's own weights", async (page) => {
  const state = { "adam/iteration": 9, "adam/momentum": [1, 2], "net/kernel": [3, 4] };
  await pick(page, await modelFile("state.npz", state));
  await eventually(names(page), ["net/kernel", "adam", "iteration", "momentum"]);
  await eventually(
    page.locator(".summary"),
    /^2 parameters in 1 weight .* and the optimizer's state adds 3 values/,
  );
});

test("numbered layers are in order, and names get the room of an empty column", async (page) => {
  const layers = Object.fromEntries([1, 10, 2].map((number) => [`layer_${number}`, [number]]));
  await pick(page, await modelFile("m.safetensors", layers));
  await eventually(names(page), ["layer_1", "layer_2", "layer_10"]);
  await eventually(page.getByRole("columnheader").last(), "Values");
});

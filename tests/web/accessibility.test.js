import assert from "node:assert/strict";
import axe from "axe-core";
import { encode, tensor } from "tensorproto";
import { writeRecords } from "tensorproto/files";
import { concat, field, packed, tensorProto, utf8 } from "../support/bytes.js";
import {
  assertSelected,
  chooseEntry,
  eventually,
  openSample,
  openTab,
  pageTests,
  paste,
  pick,
  showTensor,
} from "../support/inspector.js";

const test = pageTests();

test("the list names the chosen row only while that is drawn", async (page) => {
  await pick(page, { name: "many", bytes: writeRecords(Array(500).fill(tensor(1))) });
  const list = page.getByRole("listbox");
  const active = () => list.getAttribute("aria-activedescendant");
  const second = list.getByRole("option").nth(1);
  await second.click();
  await eventually(active, await second.getAttribute("id"));
  await list.evaluate((element) => element.scrollTo(0, 10_000));
  await eventually(active, null);
});

/** Each view, and something that is there once it is drawn. */
const TOUR = [
  [() => undefined, ".samples"],
  [(page) => paste(page, "dtype: 1 2"), "dialog .alert"],
  [(page) => page.keyboard.press("Escape").then(() => openSample(page, "Matrix")), ".heatmap"],
  [(page) => openTab(page, "Values"), "[role=gridcell]:not(:empty)"],
  [(page) => openTab(page, "Line"), ".line-plot canvas"],
  [(page) => page.getByRole("button", { name: "Export" }).click(), "dialog"],
  [
    (page) => page.keyboard.press("Escape").then(() => openSample(page, "Convolution filters")),
    ".tile",
  ],
  [(page) => openSample(page, "Repeated value"), ".byte.picked"],
  [(page) => openSample(page, "Broken bytes"), ".byte.failing"],
  [(page) => openSample(page, "TensorList"), ".tree pre"],
  [(page) => openSample(page, "Checkpoint"), ".weight-bars svg"],
  [(page) => chooseEntry(page, "grid"), ".partition"],
  [(page) => openSample(page, "Examples"), ".records .cell"],
  [(page) => openTab(page, "Schema"), "tbody td"],
  [(page) => openSample(page, "Event log"), ".curve-values li"],
  [(page) => openTab(page, "Images"), ".card-images img"],
  [(page) => openTab(page, "Histograms"), ".ridges canvas"],
  [(page) => page.locator(".ridges").first().click(), ".buckets-plot canvas"],
  [
    (page) =>
      openSample(page, "SavedModel").then(() =>
        page.getByRole("button", { name: "Signatures", exact: true }).click(),
      ),
    "table",
  ],
  [(page) => openSample(page, "Event log").then(() => chooseEntry(page, "inputs")), ".preview img"],
  [
    (page) =>
      chooseEntry(page, "confusion")
        .then(() => page.getByRole("grid").waitFor())
        .then(() => openTab(page, "Compare")),
    ".chooser select",
  ],
  [(page) => page.getByLabel("Compare with").selectOption({ index: 1 }), ".heatmap"],
];

for (const [name, settings] of [
  ["light, at desktop width", { colorScheme: "light", viewport: { width: 1200, height: 600 } }],
  ["dark, at phone width", { colorScheme: "dark", viewport: { width: 360, height: 700 } }],
]) {
  test(
    `no view has a serious axe-core finding or runs off the page: ${name}`,
    async (page) => {
      await page.evaluate(axe.source);
      for (const [go, sign] of TOUR) {
        await go(page);
        await page.locator(sign).first().waitFor();
        const { violations } = await page.evaluate(() =>
          globalThis.axe.run({ resultTypes: ["violations"] }),
        );
        const serious = violations.filter(
          ({ impact }) => impact === "serious" || impact === "critical",
        );
        assert.deepEqual(
          serious.map(
            ({ id, nodes: [node] }) => `${sign}: ${id} ${node.html} ${node.failureSummary}`,
          ),
          [],
        );
        assert.equal(
          await page.evaluate(() => document.documentElement.scrollWidth),
          settings.viewport.width,
          sign,
        );
      }
    },
    settings,
  );
}

test("follows the system's theme until it is switched", async (page) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await eventually(background, "rgb(245, 246, 248)");
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(background, "rgb(16, 19, 24)");
  await page.getByRole("button", { name: "Dark theme" }).click();
  await eventually(background, "rgb(245, 246, 248)");
});

test("works by keyboard alone", async (page) => {
  const tabTo = async (locator) => {
    await locator.waitFor();
    for (
      let presses = 0;
      !(await locator.evaluate((element) => element === document.activeElement));
      presses++
    ) {
      assert.ok(presses < 40, `Tab never reaches ${locator}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(page.getByRole("button", { name: /^Matrix/ }));
  await page.keyboard.press("Enter");
  await tabTo(page.locator(".heatmap"));
  for (const key of ["ArrowDown", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await assertSelected(page, "[1, 2]");
  await tabTo(page.getByRole("tab", { selected: true }));
  await page.keyboard.press("End");
  await eventually(page.getByRole("tab", { selected: true }), "Compare");
});

test("a file's text is only ever text", async (page) => {
  const markup = '<img src="x" onerror="document.title=1"><b id="made">\u202e';
  const feature = field(1, field(1, utf8(markup)), field(2, field(1, field(1, utf8(markup)))));
  const bytes = writeRecords([field(1, feature), field(1, feature)]);
  await pick(page, { name: '<b id="made">.tfrecord', bytes });
  const shown = markup.replace("\u202e", "\\u202e");
  await eventually(page.locator(".entry-name"), [shown, shown]);
  await eventually(page.locator("th[scope=col]").last(), `${shown} string []`);
  await eventually(page.locator(".cell"), [`${shown} `, `${shown} `]);
  assert.equal(await page.locator("#made, img[onerror]").count(), 0);
  await page.getByRole("option").first().click();
  await eventually(page.getByRole("heading", { level: 1 }), shown);
  await assertSelected(page, "[0]", shown);
  assert.equal(await page.locator("#made, img[onerror]").count(), 0);
});

test("shows progress while it lists, and keeps what it has when cancelled", async (page) => {
  const thousand = writeRecords(Array(1000).fill(encode(tensor([7]))));
  await pick(page, { name: "many.tfrecord", bytes: concat(Array(1400).fill(thousand)) });
  // Done in the page, so that the listing cannot finish between the look and the click.
  await page.waitForFunction(() => {
    const isUnderWay =
      document.querySelector(".task progress")?.value > 0 && document.querySelector(".summary");
    if (isUnderWay) document.querySelector(".task button").click();
    return isUnderWay;
  });
  await eventually(page.locator(".entry-count"), /before the listing was cancelled/);
  await page.getByRole("listbox").press("End");
  await eventually(page.getByRole("heading", { level: 1 }), /^record \d{2,}/);
  await assertSelected(page, "[0]", "7");
});

test("cancels work that cannot be interrupted, and goes on", async (page) => {
  const slow = tensorProto(
    1,
    [8000, 2000],
    field(5, new Uint8Array(Float32Array.of(0.1234567).buffer)),
  );
  await pick(
    page,
    { name: "slow.pb", bytes: slow },
    { name: "small.pb", bytes: tensorProto(3, [1], packed(7, [4])) },
  );
  await chooseEntry(page, "slow");
  await eventually(page.getByRole("heading", { level: 1 }), "slow.pb");
  await page.getByRole("button", { name: "Export" }).click();
  await page.getByRole("button", { name: "CSV" }).click();
  await Promise.all([
    page.waitForEvent("worker"),
    page.getByRole("button", { name: "Cancel" }).click(),
  ]);
  await chooseEntry(page, "small");
  await assertSelected(page, "[0]", "4");
  await showTensor(page, tensor([5]));
  await assertSelected(page, "[0]", "5");
});

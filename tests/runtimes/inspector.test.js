// A short pass through the inspector in Firefox. tests/web has the long one, in Chromium.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { aCase } from "../files/support.js";
import { folderOf } from "../support/inspector.js";
import { reportFromFirefox } from "./firefox.js";

test("the inspector in firefox", { timeout: 180_000 }, async (t) => {
  const folder = folderOf("site", {
    "tour.js": readFileSync(new URL("inspector-tour.js", import.meta.url)),
    "model.keras": readFileSync(aCase("names/reloaded/model.keras")),
    "rebuilt.keras": readFileSync(aCase("names/reloaded/rebuilt.keras")),
    "tour.html":
      '<iframe src="web/index.html" width="1200" height="700"></iframe><script type="module" src="tour.js"></script>',
  });
  cpSync(new URL("../../dist/web", import.meta.url), join(folder, "web"), { recursive: true });
  const { firefox } = JSON.parse(process.env.RUNTIMES);
  assert.deepEqual(JSON.parse(await reportFromFirefox(t, firefox, folder, "tour.html")), {
    picked: "7",
    heatmapWidth: 63,
    afterReload: ["nan", "Values"],
    afterBack: "Heatmap",
    weightBars: true,
    firstRecord: "0",
    hasImage: true,
    verdict: "All 8 weights match",
    comparison: true,
  });
});

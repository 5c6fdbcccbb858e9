// Runs in a page. It works the inspector in a frame, and posts what it saw there.
const PATIENCE_MS = 20_000;

const frame = document.querySelector("iframe");
const seen = {};

/** The first element of a selector whose text matches, once there is one. */
async function find(selector, text = /^/) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline;) {
    const all = [...(frame.contentDocument?.querySelectorAll(selector) ?? [])];
    const found = all.find(({ textContent }) => text.test(textContent));
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  throw new Error(`No ${selector} matches ${text} in: ${frame.contentDocument.body.textContent}`);
}

const click = async (selector, text) => (await find(selector, text)).click();
const textOf = async (selector, text) => (await find(selector, text)).textContent;

async function openSample(title) {
  await click(".brand");
  await click(".samples b", title);
}

async function transferOf(...names) {
  const { DataTransfer, File } = frame.contentWindow;
  const transfer = new DataTransfer();
  for (const name of names) transfer.items.add(new File([await (await fetch(name)).blob()], name));
  return transfer;
}

/** Drops two models, and goes from their differences to those of one weight. */
async function compareModels() {
  const { DragEvent, document: inner } = frame.contentWindow;
  const dataTransfer = await transferOf("model.keras", "rebuilt.keras");
  inner.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  seen.verdict = await textOf(".summary b", /match/);
  await click("[role=rowheader]", /kernel/);
  seen.comparison = await textOf(".verdict .good", /^All \d+ match/).then(Boolean);
}

async function tour() {
  await find(".samples");
  const transfer = new frame.contentWindow.DataTransfer();
  transfer.items.add(new frame.contentWindow.File([Uint8Array.of(8, 3, 58, 1, 7)], "seven.pb"));
  const picker = await find("input[type=file]");
  picker.files = transfer.files;
  picker.dispatchEvent(new Event("change"));
  seen.picked = await textOf("[role=gridcell]", /\d/);

  await openSample(/^Matrix/);
  seen.heatmapWidth = (await find(".heatmap canvas")).width;
  await click("[role=tab]", /Values/);
  await click(".chip", /NaN/);
  await find(".selected output", /nan/);
  const loaded = new Promise((resolve) => frame.addEventListener("load", resolve));
  frame.contentWindow.location.reload();
  await loaded;
  seen.afterReload = [
    await textOf(".selected output", /nan/),
    await textOf("[role=tab][aria-selected=true]"),
  ];
  frame.contentWindow.history.back();
  seen.afterBack = await textOf("[role=tab][aria-selected=true]", /Heatmap/);

  await openSample(/^SavedModel/);
  seen.weightBars = (await find(".weight-bars svg")).getBoundingClientRect().height > 0;
  await openSample(/^Examples/);
  seen.firstRecord = await textOf(".records tbody th");
  await openSample(/^Event log/);
  await find(".curve-values li");
  await click("[role=tab]", /Images/);
  const image = await find(".card-images img");
  await image.decode();
  seen.hasImage = image.naturalWidth > 0;
  await compareModels();
}

await tour().catch((error) => (seen.failure = String(error)));
await fetch("report", { method: "POST", body: JSON.stringify(seen) });

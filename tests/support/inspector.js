// Starts `tensorproto view` and drives its page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { encode, tensor } from "tensorproto";
import { writeTensors } from "tensorproto/files";
import { launchChromium } from "./browser.js";

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);

const COMMAND = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** Runs the command until `stop` is called, and gives the address that it prints. */
export async function startView(args = [], options = {}) {
  const child = spawn(process.execPath, [COMMAND, "view", ...args], options);
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const [url] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    once(child, "close").then(() => Promise.reject(new Error(`view ended: ${errors}`))),
  ]);
  const stop = async () => void (child.kill() && (await once(child, "exit")));
  return { url, stop };
}

/** Opens the page of a server for this path, which ends with the test. */
export async function view(page, context, path) {
  const { url, stop } = await startView([path, "--no-open"]);
  context.after(stop);
  await page.goto(url);
}

let scratch;

/** The browser reads a file from disk far faster than it takes one over its debugging protocol. */
export function toDisk({ name, bytes }) {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "tensorproto-web-"));
    process.on("exit", () => rmSync(scratch, { recursive: true }));
  }
  const path = join(mkdtempSync(join(scratch, "file-")), name);
  writeFileSync(path, bytes);
  return path;
}

/** The path of a new file of float32 weights, in the format that its name says. */
export async function modelFile(name, weights, options) {
  const path = toDisk({ name, bytes: "" });
  const tensors = Object.entries(weights).map(([key, values]) => [
    key,
    tensor(values, { dtype: "float32" }),
  ]);
  await writeTensors(path, new Map(tensors), options);
  return path;
}

/** Opens files, given as paths or as `{ name, bytes }`, with the page's file picker. */
export function pick(page, ...files) {
  const paths = files.map((file) => (typeof file === "string" ? file : toDisk(file)));
  return page.locator("input[type=file]").first().setInputFiles(paths);
}

export const pickFolder = (page, path) =>
  page.locator("[webkitdirectory]").first().setInputFiles(path);

export async function paste(page, text) {
  if (!(await page.getByRole("dialog").isVisible())) {
    await page.getByRole("button", { name: "Paste", exact: true }).click();
  }
  await page.getByRole("textbox", { name: /Hex, base64/ }).fill(text);
  await page.getByRole("button", { name: "Inspect", exact: true }).click();
}

export const openTab = (page, name) => page.getByRole("tab", { name, exact: true }).click();

export async function enter(page, label, text) {
  const field = page.getByRole("textbox", { name: label });
  await field.fill(text);
  await field.press("Enter");
}

/** Searches the list and opens the first match. */
export async function chooseEntry(page, query) {
  await page.getByRole("searchbox").fill(query);
  await page.getByRole("searchbox").press("Enter");
}

/** Asserts that what `read` gives becomes `expected`, or comes to match it. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await setTimeout(20)) {
    try {
      const actual = await (typeof read === "function" ? read() : textsOf(read, expected));
      return expected instanceof RegExp
        ? assert.match(actual, expected)
        : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function textsOf(locator, expected) {
  const texts = await locator.allTextContents();
  return Array.isArray(expected) ? texts : texts.join("\n");
}

/** The size and RGBA bytes of a canvas. */
export const pixelsOf = (canvas) =>
  canvas.evaluate((element) => {
    const { width, height, data } = element
      .getContext("2d")
      .getImageData(0, 0, element.width, element.height);
    return { width, height, data: [...data] };
  });

export const colourAt = ({ width, data }, row, column) =>
  data.slice(4 * (row * width + column), 4 * (row * width + column) + 3);

export const showTensor = (page, shown, name = "tensor.pb") =>
  pick(page, { name, bytes: encode(shown) });

export const heading = (page) => page.getByRole("heading", { level: 1 });

export const notices = (page) => page.getByRole("region", { name: "Notices" });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function openSample(page, name) {
  await page.getByRole("button", { name: /back to the start/ }).click();
  await page.locator(".samples").getByText(name, { exact: true }).click();
}

/** Clicks a button, and gives the file that the page then saves. */
export async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return {
    name: download.suggestedFilename(),
    bytes: await buffer(await download.createReadStream()),
  };
}

/** A new folder of files, given by their paths in it. */
export function folderOf(name, files) {
  const folder = join(dirname(toDisk({ name: "unused", bytes: "" })), name);
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

/** Makes reads of large ranges of a file wait until the function that it gives is called. */
export async function holdLargeReads(page) {
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { promise, resolve } = Promise.withResolvers();
    const { arrayBuffer } = Blob.prototype;
    globalThis.releaseReads = resolve;
    Blob.prototype.arrayBuffer = async function () {
      if (this.size > 500_000) await promise;
      return arrayBuffer.call(this);
    };
  });
  return () => worker.evaluate(() => globalThis.releaseReads());
}

/** Waits for the selected element to be this one. */
export async function assertSelected(page, index, text) {
  await eventually(page.locator(".selected h2 code"), index);
  if (text !== undefined) await eventually(page.locator(".selected output"), text);
}

/**
 * Starts a browser and a server for a test file, and gives a `test` whose body gets the page, newly
 * loaded. It also fails on an uncaught error, a breach of the policy or a request to another origin.
 * `allowed` matches the errors in the console that the tests cause on purpose.
 */
export function pageTests({ allowed } = {}) {
  let browser, server, page, faults;
  before(async () => {
    [browser, server] = await Promise.all([launchChromium(), startView(["--no-open"])]);
    page = await (await browser.newContext()).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      const isOwn =
        request.isNavigationRequest() ||
        new URL(request.url()).origin === new URL(page.url()).origin;
      if (!isOwn || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
    });
  });
  after(() => Promise.all([browser.close(), server.stop()]));
  return (name, body, { viewport = { width: 1280, height: 800 }, colorScheme = "light" } = {}) =>
    test(name, async (t) => {
      faults = [];
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      await page.goto(server.url);
      try {
        await body(page, t);
      } finally {
        await page.evaluate(() => localStorage.clear());
        // The page must not outlive a server that the test has started.
        await page.goto("about:blank");
      }
      assert.deepEqual(
        faults.filter((fault) => !allowed?.test(fault)),
        [],
      );
    });
}

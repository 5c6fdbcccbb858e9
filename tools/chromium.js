// Finds the browser for the tests and the benchmark, and installs it where that is possible.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { withImports } from "./imports.js";
import { fail, setUp, which } from "./run.js";

const ON_PATH = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Where macOS and Windows keep it. */
function usualPlaces() {
  const { PROGRAMFILES, "PROGRAMFILES(X86)": programFilesX86, LOCALAPPDATA } = process.env;
  const macOs = ["/Applications", join(homedir(), "Applications")].flatMap((folder) =>
    ["Google Chrome", "Chromium"].map((name) => join(folder, `${name}.app/Contents/MacOS`, name)),
  );
  const windows = [PROGRAMFILES, programFilesX86, LOCALAPPDATA].flatMap((folder) =>
    folder ? join(folder, "Google/Chrome/Application/chrome.exe") : [],
  );
  return [...macOs, ...windows];
}

export function findChromium() {
  const onPath = ON_PATH.map((name) => which(name)).find(Boolean);
  return process.env.CHROMIUM_PATH ?? onPath ?? usualPlaces().find((path) => existsSync(path));
}

/** @param {string} path Of a suite or a benchmark. */
export function needsBrowser(path) {
  return withImports(path).includes("tests/support/browser.js");
}

/** Whether it is here or can be installed. */
export function canHaveChromium() {
  return Boolean(findChromium() ?? (process.getuid?.() === 0 && which("apt-get")));
}

export function installChromium() {
  if (findChromium()) return;
  if (!canHaveChromium()) fail("This needs Chrome or Chromium. Install one, or set CHROMIUM_PATH.");
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  setUp("apt-get", ["update", "-qq"]);
  setUp(
    "apt-get",
    ["install", "-qq", "-y", "--no-install-recommends", "chromium", "fonts-liberation"],
    { env },
  );
}

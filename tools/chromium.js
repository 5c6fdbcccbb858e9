// Finds the browser for the tests and the benchmark, and installs it where that is possible.
import { fail, setUp, which } from "./run.js";

export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  return process.env.CHROMIUM_PATH ?? names.map((name) => which(name)).find(Boolean);
}

export function installChromium() {
  if (findChromium()) return;
  if (process.getuid?.() !== 0 || !which("apt-get")) {
    fail("This needs Chromium. Install it (`sudo apt-get install chromium`) or set CHROMIUM_PATH.");
  }
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  setUp("apt-get", ["update", "-qq"]);
  setUp(
    "apt-get",
    ["install", "-qq", "-y", "--no-install-recommends", "chromium", "fonts-liberation"],
    { env },
  );
}

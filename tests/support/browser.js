import { chromium } from "playwright-core";
import { findChromium } from "../../tools/chromium.js";

/** Headless Chromium, kept from calling home. */
export function launchChromium(args = []) {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      ...args,
    ],
  });
}

// `tensorproto view`: serves the inspector and opens it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { basename, resolve } from "node:path";
import { TensorProtoError } from "../entry/index.js";
import { filesToServe } from "./view-files.js";
import { createInspectorServer } from "./view-server.js";

const LOOPBACK = "127.0.0.1";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

function openBrowser(url: string): void {
  spawn(OPENERS[process.platform] ?? "xdg-open", [url], { stdio: "ignore", detached: true })
    .on("error", () => console.error("Could not start a browser: open the address yourself."))
    .unref();
}

/** Resolves once the server listens. It then runs until the process ends. */
export async function view(
  path: string | undefined,
  options: { port?: number; open: boolean },
): Promise<void> {
  const server = await createInspectorServer(async () =>
    path === undefined ? [] : filesToServe(path),
  );
  try {
    await once(server.listen(options.port ?? 0, LOOPBACK), "listening");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === "EADDRINUSE" ? "it is in use" : message;
    throw new TensorProtoError(
      "IO_ERROR",
      `could not listen on port ${options.port}: ${reason}; choose another with --port`,
      { cause },
    );
  }
  const url = new URL(`http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`);
  if (path !== undefined) url.searchParams.set("file", basename(resolve(path)));
  console.log(url.href);
  console.error("The inspector is running. Press Ctrl+C to stop it.");
  if (options.open) openBrowser(url.href);
}

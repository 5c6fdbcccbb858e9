// Does what is still to do when the process ends, by itself or by a signal, while output is open.
import { findNode } from "./node.js";

const ignore = (): void => undefined;

/**
 * Has `task` run at the end, unless the function that this gives is called first. signal-exit lets
 * a signal end the process just when it would have without us, whichever libraries listen too.
 */
export async function atExit(task: (signal: string | null) => void): Promise<() => void> {
  const node = findNode();
  if (!node) return ignore;
  // Node lets a write past the limit on a file's size fail, where signal-exit would end the process.
  if (!node.listeners("SIGXFSZ").includes(ignore)) node.on("SIGXFSZ", ignore);
  const { onExit } = await import("signal-exit");
  return onExit((_, signal) => task(signal));
}

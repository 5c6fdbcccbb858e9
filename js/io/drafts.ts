// Removes the files that are still being written when the process ends.
import { requireNode } from "./node.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const drafts = new Set<string>();

function discardAll(): void {
  for (const path of drafts) discardDraft(path);
}

function interrupt(signal: NodeJS.Signals): void {
  const node = requireNode();
  // A program that listens too decides for itself whether to end.
  if (node.listenerCount(signal) > 1) return;
  discardAll();
  node.kill(node.pid, signal);
}

function listen(method: "prependListener" | "off"): void {
  const node: NodeJS.EventEmitter = requireNode();
  node[method]("exit", discardAll);
  for (const signal of SIGNALS) node[method](signal, interrupt);
}

export function watchDraft(path: string): void {
  if (drafts.size === 0) listen("prependListener");
  drafts.add(path);
}

/** Removes the file, unless it has been renamed. */
export function discardDraft(path: string): void {
  requireNode().getBuiltinModule("node:fs").rmSync(path, { force: true });
  if (drafts.delete(path) && drafts.size === 0) listen("off");
}

// The connection to the worker, and the long tasks that run in it.
import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { Engine } from "../worker/index.js";

export interface Task {
  label: string;
  /** From 0 to 1, if it is known. */
  fraction?: number;
  abandon: () => void;
}

export type Progress = (label: string, fraction?: number) => void;

/** How long the worker gets to answer a cancel before it is replaced. */
const PATIENCE_MS = 1000;

const start = (): Worker =>
  new Worker(new URL("../worker/index.ts", import.meta.url), { type: "module" });

let worker = start();
export let engine: Remote<Engine> = wrap(worker);

export const tasks = signal<Task[]>([]);

/** Shows progress while `work` runs. It gives `undefined` if the user cancels. */
export function runTask<T>(
  label: string,
  work: (progress: Progress) => Promise<T>,
): Promise<T | undefined> {
  const { promise: abandoned, resolve } = Promise.withResolvers<undefined>();
  const task: Task = { label, abandon: () => resolve(undefined) };
  tasks.value = [...tasks.peek(), task];
  const progress: Progress = (label, fraction) => {
    Object.assign(task, { label, fraction });
    tasks.value = [...tasks.peek()];
  };
  return Promise.race([abandoned, work(progress)]).finally(() => {
    tasks.value = tasks.peek().filter((other) => other !== task);
  });
}

/** A call into WebAssembly cannot be interrupted, so a worker that is stuck in one is replaced. */
export async function cancelTasks(): Promise<"cancelled" | "replaced"> {
  for (const task of tasks.peek()) task.abandon();
  const asked = worker;
  const isStuck = await Promise.race([
    engine.cancel().then(() => false),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, true)),
  ]);
  if (!isStuck || asked !== worker) return "cancelled";
  worker.terminate();
  for (const task of tasks.peek()) task.abandon();
  engine = wrap((worker = start()));
  return "replaced";
}

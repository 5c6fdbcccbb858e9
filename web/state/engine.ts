// The connection to the worker, and the long tasks that run in it.
import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { Engine } from "../worker/index.js";

export interface Task {
  label: string;
  /** From 0 to 1, if it is known. */
  fraction?: number;
  abandon: () => void;
  /** Asks the worker to end it. */
  stop: () => Promise<void>;
}

export type Progress = (label: string, fraction?: number) => void;

/** How long the worker gets to answer a cancel before it is replaced. */
const PATIENCE_MS = 1000;

const start = (): Worker =>
  new Worker(new URL("../worker/index.ts", import.meta.url), { type: "module" });

let worker = start();
export let engine: Remote<Engine> = wrap(worker);

/** Goes up when the worker is replaced. What was asked of the old one is never answered. */
export const generation = signal(0);

export const tasks = signal<Task[]>([]);

/** Shows progress while `work` runs. It gives `undefined` if the user cancels. */
export function runTask<T>(
  label: string,
  work: (progress: Progress) => Promise<T>,
  stop = () => engine.cancel(),
): Promise<T | undefined> {
  const { promise: abandoned, resolve } = Promise.withResolvers<undefined>();
  const task: Task = { label, abandon: () => resolve(undefined), stop };
  tasks.value = [...tasks.peek(), task];
  const progress: Progress = (label, fraction) => {
    Object.assign(task, { label, fraction });
    tasks.value = [...tasks.peek()];
  };
  return Promise.race([abandoned, work(progress)]).finally(() => {
    tasks.value = tasks.peek().filter((other) => other !== task);
  });
}

/**
 * A call into WebAssembly cannot be interrupted, so a worker that is stuck in one is replaced.
 * `prepare` then tells the new one what is open, before anything else is asked of it. While other
 * work is under way, that may be what the worker is busy with, so it is left to finish.
 */
export async function cancelTask(task: Task, prepare: () => void): Promise<void> {
  task.abandon();
  const asked = worker;
  const isStuck = await Promise.race([
    task.stop().then(() => false),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, true)),
  ]);
  if (!isStuck || asked !== worker || tasks.peek().length > 0) return;
  worker.terminate();
  worker = start();
  engine = wrap(worker);
  prepare();
  generation.value++;
}

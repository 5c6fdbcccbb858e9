// The connection to the worker, and the long tasks that run in it.
import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { Engine } from "../worker/index.js";

export interface Task {
  label: string;
  /** From 0 to 1, if it is known. */
  fraction?: number;
  abandon: () => void;
  /** Asks the worker to end the task. */
  stop: () => Promise<void>;
  isCancelled?: boolean;
}

export type Progress = (label: string, fraction?: number) => void;

/** A call that the worker has not answered yet. */
interface Call {
  send: () => void;
  task: Task | undefined;
}

/** How long the worker gets to answer a cancel before it is replaced. */
const PATIENCE_MS = 1000;

function start() {
  const worker = new Worker(new URL("../worker/index.ts", import.meta.url), { type: "module" });
  return { worker, remote: wrap<Record<string, (...args: unknown[]) => unknown>>(worker) };
}

let connection = start();
const unanswered = new Set<Call>();
let callingTask: Task | undefined;

/** The calls that `work` makes before it first waits belong to `task`. */
function onBehalfOf<T>(task: Task, work: () => T): T {
  callingTask = task;
  try {
    return work();
  } finally {
    callingTask = undefined;
  }
}

function callWorker(name: string, args: unknown[]): Promise<unknown> {
  const { promise, resolve, reject } = Promise.withResolvers();
  const send = (): void => void connection.remote[name]!(...args).then(resolve, reject);
  const call = { send, task: callingTask };
  unanswered.add(call);
  send();
  return promise.finally(() => unanswered.delete(call));
}

/** The worker's functions. A call is answered even if the worker is replaced meanwhile. */
export const engine = new Proxy({} as Remote<Engine>, {
  get:
    (_, name: string) =>
    (...args: unknown[]) =>
      callWorker(name, args),
});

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
  return Promise.race([abandoned, onBehalfOf(task, () => work(progress))]).finally(() => {
    tasks.value = tasks.peek().filter((other) => other !== task);
  });
}

function replaceWorker(prepare: () => void): void {
  connection.worker.terminate();
  connection = start();
  for (const call of unanswered) if (call.task?.isCancelled) unanswered.delete(call);
  const waiting = [...unanswered];
  prepare();
  for (const call of waiting) call.send();
}

/**
 * A call into WebAssembly cannot be interrupted, so a worker that is stuck in one is replaced.
 * `prepare` tells the new worker what is open, and every call but the cancelled ones is then sent again.
 */
export async function cancelTask(task: Task, prepare: () => void): Promise<void> {
  const earlier = tasks.peek();
  task.isCancelled = true;
  task.abandon();
  void onBehalfOf(task, task.stop);
  // The work may get stuck after the worker has heard of the cancel, so it is watched until it ends.
  while ([...unanswered].some((call) => call.task === task)) {
    let hasAnswered = false;
    void onBehalfOf(task, engine.ping).then(() => (hasAnswered = true));
    const asked = connection;
    await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
    // The worker may be busy with a task that was already running, which is left to finish.
    const hasOtherWork = tasks.peek().some((other) => earlier.includes(other));
    if (!hasAnswered && asked === connection && !hasOtherWork) replaceWorker(prepare);
  }
}

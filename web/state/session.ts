// What is open, and the actions that change it.
import { batch, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { Input, Listing, Subject, Target } from "../shared/types.js";
import { faultOf } from "../shared/words.js";
import { cancelTasks, engine, runTask } from "./engine.js";
import { resetSelection } from "./selection.js";

export const listing = signal<Listing | null>(null);
/** Counts the inputs opened. Components that hold state about one are keyed by it. */
export const opened = signal(0);
/** The entry that was last asked for, which may still be loading. */
export const chosen = signal<number | null>(null);
export const subject = signal<(Subject & { key: number }) | null>(null);
/** The tensor that others are compared with. It outlives its file. */
export const reference = signal<{ title: string; type: string; subjectKey?: number } | null>(null);
/** A failure that belongs to no tensor. */
export const problem = signal<string | null>(null);

let input: Input | null = null;
/** Each call takes a turn, so that late answers to earlier ones can be told and dropped. */
let [turns, openTurn, shows] = [0, 0, 0];

export const report = (error: unknown): void => void (problem.value = faultOf(error).message);

export async function show(target: Target): Promise<void> {
  const key = ++shows;
  chosen.value = target.id;
  const loaded = await runTask("Reading", (progress) => engine.load(target, proxy(progress))).catch(
    report,
  );
  if (key !== shows) return;
  batch(() => {
    if (loaded?.contents) resetSelection(loaded.contents, subject.peek()?.contents ?? null);
    subject.value = loaded ? { ...loaded, key } : null;
    if (!loaded) chosen.value = null;
  });
}

/** Leaves the entries, for the table of signatures. */
export function showNothing(): void {
  shows++;
  batch(() => (subject.value = chosen.value = null));
}

export function close(): void {
  openTurn = ++turns;
  void engine.close();
  input = null;
  showNothing();
  batch(() => (listing.value = problem.value = null));
}

/** It rejects, and leaves what was open, if the input cannot even be fetched or parsed. */
export async function open(next: Input, { showFirst = true } = {}): Promise<void> {
  const turn = ++turns;
  let wantsFirst = showFirst;
  problem.value = null;
  await runTask("Opening", (progress) => {
    const update = (latest: Listing): void => {
      if (turn < openTurn) return;
      progress("Listing", latest.progress);
      batch(() => {
        if (turn > openTurn) {
          openTurn = turn;
          input = next;
          opened.value++;
          showNothing();
        }

        listing.value = latest;
        if (wantsFirst && latest.first !== null) {
          wantsFirst = false;
          void show({ id: latest.first });
        }
      });
    };
    return engine.open(next, proxy(update)).catch((error: unknown) => {
      if (turn === turns) throw error;
    });
  });
}

export const openServed = (): Promise<void> =>
  open({ kind: "served", url: new URL("files.json", location.href).href }).catch(report);

export async function cancel(): Promise<void> {
  if ((await cancelTasks()) === "cancelled") return;
  // The new worker knows nothing, so what was listed is listed again.
  const previous = listing.peek()?.count ? input : null;
  reference.value = null;
  close();
  if (previous) await open(previous, { showFirst: false }).catch(report);
}

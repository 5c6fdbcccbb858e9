// Follows the files that `tensorproto view` serves, while they are being written.
import { computed, signal } from "@preact/signals";
import { isLogFile } from "../display/library.js";
import { reopen } from "./address.js";
import { engine, generation } from "./engine.js";
import { input, listing, opened, servedInput } from "./session.js";

const PERIOD_MS = 2000;
/** A large log is read again less often, so that reading takes at most this share of the time. */
const BUSY_SHARE = 0.2;

const isServerUp = signal(true);

const isWatching = computed(
  () => input.value?.kind === "served" && listing.value?.state === "complete",
);

/** Whether new events will be shown. That ends when a log is deleted or replaced. */
export const isFollowing = computed(
  () => isWatching.value && isServerUp.value && ![...listing.value!.changes.keys()].some(isLogFile),
);

async function poll(): Promise<void> {
  if (!isWatching.peek() || document.hidden) return;
  const opening = opened.peek();
  const latest = await servedInput().catch(() => null);
  isServerUp.value = latest !== null;
  if (!latest || opening !== opened.peek()) return;
  if (listing.peek()!.files.length > 0) await engine.follow(opening, latest.files);
  else if (latest.files.length > 0) await reopen(latest);
}

export function followFiles(): void {
  // A replaced worker never answers, so each has a loop of its own.
  generation.subscribe((own) => {
    const again = async (): Promise<void> => {
      const start = performance.now();
      // What fails now, such as a file that has just been removed, is tried at the next turn.
      await poll().catch(() => undefined);
      const pause = Math.max(PERIOD_MS, (performance.now() - start) / BUSY_SHARE);
      if (own === generation.peek()) setTimeout(() => void again(), pause);
    };
    setTimeout(() => void again(), PERIOD_MS);
  });
}

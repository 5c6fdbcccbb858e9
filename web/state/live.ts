// Follows a log folder that `tensorproto view` serves, while it is being written.
import { computed, signal } from "@preact/signals";
import { engine, generation } from "./engine.js";
import { input, listing, opened, servedInput } from "./session.js";

const PERIOD_MS = 2000;
/** A large log is read again less often, so that reading takes at most this share of the time. */
const BUSY_SHARE = 0.2;

const isServerUp = signal(true);

const isLiveLog = computed(
  () =>
    input.value?.kind === "served" &&
    listing.value?.state !== "stopped" &&
    !!listing.value?.files.some(
      ({ overview, name }) => overview === "Runs" || name.includes("tfevents"),
    ),
);

export const isFollowing = computed(() => isLiveLog.value && isServerUp.value);

async function poll(): Promise<void> {
  if (!isLiveLog.peek() || listing.peek()!.state !== "complete" || document.hidden) return;
  const opening = opened.peek();
  const latest = await servedInput().catch(() => null);
  isServerUp.value = latest !== null;
  if (latest) await engine.grow(opening, latest);
}

export function followLogs(): void {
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

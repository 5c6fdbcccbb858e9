// Follows the files that `tensorproto view` serves, while they are being written.
import { computed, signal } from "@preact/signals";
import { catchUp, reopen } from "./address.js";
import { engine } from "./engine.js";
import { input, listing, opened, servedInput } from "./session.js";

const PERIOD_MS = 2000;
/** A large log is read again less often, so that reading takes at most this share of the time. */
const BUSY_SHARE = 0.2;

const isServerUp = signal(true);

const isWatching = computed(
  () => input.value?.kind === "served" && listing.value?.state === "complete",
);

/** Whether new events and runs will be shown. */
export const isFollowing = computed(() => isWatching.value && isServerUp.value);

async function poll(): Promise<void> {
  if (!isWatching.peek() || document.hidden) return;
  const opening = opened.peek();
  const latest = await servedInput().catch(() => null);
  isServerUp.value = latest !== null;
  if (!latest || opening !== opened.peek()) return;
  const isStale =
    listing.peek()!.files.length > 0
      ? (await engine.follow(opening, latest.files)) === "stale"
      : latest.files.length > 0;
  if (opening === opened.peek()) await (isStale ? reopen(latest) : catchUp());
}

export function followFiles(): void {
  const again = async (): Promise<void> => {
    const start = performance.now();
    // What fails now, such as a file that has just been removed, is tried at the next turn.
    await poll().catch(() => undefined);
    setTimeout(() => void again(), Math.max(PERIOD_MS, (performance.now() - start) / BUSY_SHARE));
  };
  setTimeout(() => void again(), PERIOD_MS);
}

// One line of progress on standard error, when that is a terminal and the work is long.
import { byteSize } from "../present/words.js";

const DELAY = 500;
const INTERVAL = 100;
const BAR = 24;

const isWanted = process.stderr.isTTY && process.env.TERM !== "dumb";

let latest: { done: number; total: number | null } | undefined;
let nextDraw = 0;
let timer: NodeJS.Timeout | undefined;
let isShown = false;

function draw(): void {
  if (!latest || performance.now() < nextDraw) return;
  nextDraw = performance.now() + INTERVAL;
  const { done, total } = latest;
  const part = total ? Math.min(done / total, 1) : 0;
  const bar = "#".repeat(Math.round(part * BAR)).padEnd(BAR, "-");
  const line = total
    ? `[${bar}] ${Math.floor(part * 100)}% of ${byteSize(total)}`
    : `${byteSize(done)} read`;
  // A line that wraps could not be erased.
  const width = (process.stderr.columns || 80) - 1;
  process.stderr.write(`\r${line.slice(0, width).padEnd(Math.min(width, BAR + 24))}\r`);
  isShown = true;
}

/** `total` is `null` for a stream of unknown length. */
export function showProgress(done: number, total: number | null): void {
  if (!isWanted) return;
  if (!timer) nextDraw = performance.now() + DELAY;
  // The timer draws while a read waits, and this call while work keeps timers from running.
  timer ??= setInterval(draw, INTERVAL).unref();
  latest = { done, total };
  draw();
}

/** Erases the line, which returns if the work goes on without other output. */
export function clearProgress(): void {
  if (isShown) process.stderr.write("\r\x1b[K");
  isShown = false;
  nextDraw = performance.now() + DELAY;
}

export function endProgress(): void {
  clearProgress();
  latest = undefined;
}

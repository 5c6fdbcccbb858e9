// Timing and tables. It runs in Node and in a browser.
import { Random } from "../support/random.js";

const ROUNDS = 13;
const SAMPLE_MS = 40;
const DUEL_MS = 1000;
/** A browser's clock ticks only every 0.1 ms. */
const TURN_MS = globalThis.document ? 2 : 0.1;

// A fixed order falls into step with the collector, so that one task always pays for it.
const random = new Random(1);

/** Holds the last result, so that no engine can skip the work. */
export let sink;

function sample(task, calls) {
  const start = performance.now();
  for (let i = 0; i < calls; i++) sink = task();
  return (performance.now() - start) / calls;
}

/** Warms a task up, and finds how many calls fill a sample. */
function calibrate(task, sampleMs) {
  for (let calls = 1; ; calls *= 4) {
    if (sample(task, calls) * calls < sampleMs / 2) continue;
    // One pause of the collector must not pass for the task's own time.
    const each = Math.min(sample(task, calls), sample(task, calls));
    if (each * calls >= sampleMs / 4) return Math.ceil(sampleMs / each);
  }
}

/** The milliseconds that all of Node's threads have worked. A second core does not shorten them. */
export function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const quantile = (numbers, share) =>
  numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length * share)];
export const median = (numbers) => quantile(numbers, 0.5);

/**
 * Milliseconds a call for each task: its best of several rounds in which all take turns. Noise only
 * adds time, and page faults alone can triple that of a copy from one round to the next.
 */
export function race(tasks, { rounds = ROUNDS, sampleMs = SAMPLE_MS } = {}) {
  const runners = Object.entries(tasks).map(([name, task]) => ({
    name,
    task,
    calls: calibrate(task, sampleMs),
    times: [],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const waiting = [...runners]; waiting.length > 0;) {
      const [{ task, calls, times }] = waiting.splice(random.below(waiting.length), 1);
      // The untimed calls pay for the garbage and the freed pages that the task before left behind.
      if (calls > 1) sample(task, calls);
      times.push(sample(task, calls));
    }
  }
  return Object.fromEntries(runners.map(({ name, times }) => [name, Math.min(...times)]));
}

/**
 * How many times faster `ours` is than `other`, in very short turns. Page faults would swamp a
 * comparison of two copies, and can hit most turns, so it compares the first deciles.
 */
export function duel(ours, other) {
  const runners = [ours, other].map((task) => ({
    task,
    calls: calibrate(task, TURN_MS),
    times: [],
  }));
  for (const end = performance.now() + DUEL_MS; performance.now() < end;) {
    const { task, calls, times } = random.pick(runners);
    times.push(sample(task, calls));
  }
  const [ourTime, otherTime] = runners.map(({ times }) => quantile(times, 0.1));
  return otherTime / ourTime;
}

const digits = (number) => String(Number(number.toPrecision(number < 10 ? 2 : 3)));

export function duration(ms) {
  if (ms === undefined) return "";
  if (ms < 1e-3) return `${digits(ms * 1e6)} ns`;
  return ms < 0.1 ? `${digits(ms * 1e3)} µs` : `${digits(ms)} ms`;
}

/** How many times faster `ours` is than `theirs`. */
export const speedup = (theirs, ours) => (theirs === undefined ? "" : `${digits(theirs / ours)}×`);

export function table(title, header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map(
    (cells) => `| ${cells.join(" | ")} |`,
  );
  return `### ${title}\n\n${lines.join("\n")}\n`;
}

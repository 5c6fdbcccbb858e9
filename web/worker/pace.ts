const TURN_MS = 30;

/** Lets a long loop make way for the page's requests, and for a cancel. */
export class Pace {
  #turnEnds = performance.now() + TURN_MS;

  get isDue(): boolean {
    return performance.now() > this.#turnEnds;
  }

  async pause(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.#turnEnds = performance.now() + TURN_MS;
  }
}

let cancelling = new AbortController();

/** Aborts when the user next cancels a task. */
export const cancellation = (): AbortSignal => cancelling.signal;

export function cancel(): void {
  cancelling.abort();
  cancelling = new AbortController();
}

const urgent = new Set<Promise<unknown>>();

/** Marks work that the user is waiting for. Each of its reads would otherwise wait for a listing's turn. */
export function urgently<T>(work: Promise<T>): Promise<T> {
  urgent.add(work);
  return work.finally(() => urgent.delete(work));
}

export const urgentWork = (): Promise<unknown> => Promise.allSettled(urgent);

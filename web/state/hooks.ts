import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { clamp } from "../display/geometry.js";
import { faultOf } from "../display/words.js";
import { type Progress, runTask } from "./engine.js";
import { option, type OptionName, type Options, setOptions } from "./session.js";

export interface Answer<T> {
  /** The latest answer, which lags while a newer one is on its way. */
  value?: T;
  error?: string;
}

/**
 * Asks the worker whenever `inputs` change. One question is out at a time and only the newest
 * waits, so dragging a slider never builds a queue.
 */
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: unknown[]): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T>>({});
  const queue = useMemo(() => ({ isBusy: false, next: null as typeof ask | null }), []);
  const drain = async (): Promise<void> => {
    queue.isBusy = true;
    while (queue.next) {
      const question = queue.next;
      queue.next = null;
      try {
        setAnswer({ value: await question() });
      } catch (error) {
        setAnswer({ error: faultOf(error).message });
      }
    }
    queue.isBusy = false;
  };
  useLayoutEffect(() => {
    queue.next = ask;
    if (!queue.isBusy) void drain();
    return () => void (queue.next = null);
  }, [JSON.stringify(inputs)]);
  return answer;
}

export interface Outcome<T> extends Answer<T> {
  /** It is there after the user has cancelled, and starts the work again. */
  retry?: () => void;
}

/** As `useAnswer`, for long work that shows its progress and stays cancelled until it is retried. */
export function useTask<T>(
  label: string,
  work: (progress: Progress) => Promise<T>,
  inputs: unknown[],
): Outcome<T> {
  const [attempt, setAttempt] = useState(0);
  const [cancelled, setCancelled] = useState<string | null>(null);
  const key = JSON.stringify([attempt, inputs]);
  const answer = useAnswer(async () => {
    if (cancelled === key) return undefined;
    const value = await runTask(label, work);
    if (value === undefined) setCancelled(key);
    return value;
  }, [key]);
  return cancelled === key ? { retry: () => setAttempt(attempt + 1) } : answer;
}

export interface Size {
  width: number;
  height: number;
}

/** The room inside an element, without its scroll bars. */
export function useSize(ref: RefObject<HTMLElement | null>): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const measure = (): void =>
      setSize((known) =>
        known.width === element.clientWidth && known.height === element.clientHeight
          ? known
          : { width: element.clientWidth, height: element.clientHeight },
      );
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Asks again and again for work that the worker does a little at a time, until it is done. */
export function useSurvey<T>(
  ask: () => Promise<T>,
  isDone: (answer: T) => boolean,
  inputs: unknown[],
): Answer<T> {
  const [round, setRound] = useState(0);
  const answer = useAnswer(ask, [round, inputs]);
  useLayoutEffect(() => {
    if (answer.value !== undefined && !isDone(answer.value)) setRound(round + 1);
  }, [answer]);
  return answer;
}

/** Puts what a page has chosen by default into the address, so that a reload shows the same. */
export function usePinned(options: Options): void {
  const pinned = Object.entries(options).filter(
    ([name, value]) => value && !option(name as OptionName),
  );
  useLayoutEffect(() => {
    if (pinned.length > 0) setOptions(Object.fromEntries(pinned));
  });
}

/** The page of `total` items that an option of the address names, from 0, and the way to turn it. */
export function pageOption(name: OptionName, size: number, total: number) {
  const wanted = Math.floor(Number(option(name)) || 1) - 1;
  return {
    page: clamp(wanted, 0, Math.ceil(total / size) - 1),
    size,
    total,
    onTurn: (page: number): void => setOptions({ [name]: page > 0 ? String(page + 1) : "" }),
  };
}

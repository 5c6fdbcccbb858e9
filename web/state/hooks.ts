import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { faultOf } from "../shared/words.js";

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
  const queue = useRef({ isBusy: false, next: null as typeof ask | null }).current;
  const drain = async (): Promise<void> => {
    queue.isBusy = true;
    for (let question; (question = queue.next);) {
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

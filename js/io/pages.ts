// Loads only the pages of a file that a parser asks for, so that listing a model skips its weights.
import { TensorProtoError } from "../base/errors.js";
import { allocate, type Data } from "./data.js";

const MIN_PAGE_BYTES = 4 << 10;
const MAX_PAGE_BYTES = 256 << 10;
/** A file of up to this size is one page. */
const SMALL_FILE_BYTES = 64 << 10;
const MAX_REQUEST_BYTES = 8 << 20;
const READS_AT_ONCE = 8;

export interface LoadedPages {
  fileSize: number;
  pageSize: number;
  /** The list has holes for the pages that are not loaded. */
  pages: Uint8Array[];
}

/** A parser either gets to its end, or names the pages that it needs in order to go on. */
export type Attempt<Result> = { result: Result } | { missed: number[] };

/** Consecutive pages, which one request loads. */
interface Stretch {
  first: number;
  count: number;
}

/** Room for the first `size` bytes of a file. What is never filled in takes no real memory. */
export function emptyImage(size: number): Uint8Array {
  try {
    return new Uint8Array(size);
  } catch (cause) {
    const message = `there is not enough memory to list a file of ${size} bytes`;
    throw new TensorProtoError("OUT_OF_MEMORY", message, { cause });
  }
}

function stretchesOf(missed: number[], { fileSize, pageSize, pages }: LoadedPages): Stretch[] {
  const stretches: Stretch[] = [];
  for (const page of [...new Set(missed)].sort((a, b) => a - b)) {
    if (pages[page] || page * pageSize >= fileSize) continue;
    const last = stretches.at(-1);
    const follows = last && last.first + last.count === page;
    if (follows && last.count * pageSize < MAX_REQUEST_BYTES) last.count++;
    else stretches.push({ first: page, count: 1 });
  }
  return stretches;
}

/**
 * Runs `attempt` again and again, each time with the pages that it missed. A parser that needs the
 * file in one piece gives an `emptyImage`, in which each page is put at its own offset.
 */
export async function parseByPages<Result>(
  data: Data,
  attempt: (loaded: LoadedPages) => Attempt<Result>,
  image?: Uint8Array,
): Promise<Result> {
  // Where a request is dear, as to a server, short stretches of values are read through.
  const usual = Math.max(MIN_PAGE_BYTES, Math.min(data.maxGap, MAX_PAGE_BYTES));
  const pageSize = data.size <= SMALL_FILE_BYTES ? SMALL_FILE_BYTES : usual;
  const loaded: LoadedPages = { fileSize: image?.length ?? data.size, pageSize, pages: [] };
  const load = async ({ first, count }: Stretch): Promise<void> => {
    const start = first * pageSize;
    const end = Math.min(start + count * pageSize, loaded.fileSize);
    const bytes = image?.subarray(start, end) ?? allocate(end - start);
    await data.fill(bytes, start);
    for (let i = 0; i < count; i++)
      loaded.pages[first + i] = bytes.subarray(i * pageSize, (i + 1) * pageSize);
  };
  for (;;) {
    const outcome = attempt(loaded);
    if ("result" in outcome) return outcome.result;
    const stretches = stretchesOf(outcome.missed, loaded);
    for (let at = 0; at < stretches.length; at += READS_AT_ONCE)
      await Promise.all(stretches.slice(at, at + READS_AT_ONCE).map(load));
  }
}

/** The numbers of `count` pages, from `first` on. */
export const pagesFrom = (first: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => first + i);

// One file, model or checkpoint of an input.
import {
  type ByteSource,
  type Entry,
  type FileFormat,
  type FileGroup,
  open,
  type TensorFile,
  weightsOf,
} from "tensorproto/files";
import type { Fault, FileSummary, Notice, OverviewName } from "../shared/types.js";
import { plural, visible } from "../shared/words.js";
import { fileFacts, isLoggedHistogram, isLoggedImage } from "./entries.js";
import type { Source } from "./sources.js";

const OVERVIEWS: Partial<Record<FileFormat, OverviewName>> = {
  events: "Runs",
  "tfrecord-example": "Records",
  "tfrecord-sequence-example": "Records",
};

const UNFINISHED: Notice = {
  message: "It ends within a record. If it is still being written, the rest will follow.",
};

/** A SavedModel's weights matter more than the constants of its saving code. */
async function* variablesFirst(file: TensorFile): AsyncGenerator<Entry> {
  const others = [];
  try {
    for await (const entry of file) {
      if (entry.source === "variable") yield entry;
      else others.push(entry);
    }
  } finally {
    yield* others;
  }
}

/** It is TensorBoard's rule, and holds while the file is still too short to be recognised. */
export const isLogName = (name: string): boolean => name.includes("tfevents");

/** The first entry settles it for nearly every file. */
async function hasWeights(file: TensorFile): Promise<boolean> {
  for await (const entry of file) {
    if (entry.record !== undefined || entry.name === "") return false;
    if (weightsOf([entry]).length > 0) return true;
  }
  return false;
}

/** A group's name leaves out the folder that all the files share, which may be all that tells two runs apart. */
function folderBefore(name: string, path: string): string {
  let start = 0;
  for (const part of path.split("/")) {
    const isWholeName =
      path.startsWith(name, start) && !/\w/.test(path.charAt(start + name.length));
    if (isWholeName) return path.slice(0, start);
    start += part.length + 1;
  }
  return "";
}

function addTo(tracks: Map<string, number[]>, tag: string, id: number): void {
  if (!tracks.has(tag)) tracks.set(tag, []);
  tracks.get(tag)!.push(id);
}

async function* skipping(count: number, entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  let skipped = 0;
  for await (const entry of entries) if (skipped++ >= count) yield entry;
}

export class Origin {
  sources: Source[];
  readonly summary: FileSummary;
  /** Its items in the catalog. */
  readonly ids: number[] = [];
  /** The ids of a log's histograms and images, by tag. */
  readonly tracks = {
    histograms: new Map<string, number[]>(),
    images: new Map<string, number[]>(),
  };
  /** `null` if it could not be opened. */
  file: TensorFile | null = null;
  bytesListed = 0;
  #entryCount = 0;
  #failure: unknown;
  #unreadable: { count: number; first: Fault; notice: Notice } | undefined;

  constructor({ name, files: sources, isDefault }: FileGroup<ByteSource>) {
    this.sources = sources;
    this.summary = {
      name: visible(folderBefore(name, sources[0]!.name) + name),
      size: sources.reduce((sum, { size }) => sum + size, 0),
      format: "unreadable",
      overview: null,
      isLatest: isDefault,
      isListed: false,
      metaGraphs: [],
      facts: [],
      notices: [],
    };
  }

  get isLog(): boolean {
    return this.file?.format === "events";
  }

  /** A failure is thrown later, by the listing. */
  async open(signal: AbortSignal): Promise<void> {
    const onProgress = (done: number, total: number): void => {
      this.bytesListed = (this.summary.size * done) / total;
    };
    try {
      this.file = await open(this.sources, { format: this.sources[0]!.format, signal, onProgress });
    } catch (error) {
      this.#failure = error;
      return;
    }
    const { format, metaGraphs, tensorInfo } = this.file;
    const overview =
      OVERVIEWS[format] ?? ((await hasWeights(this.file).catch(() => false)) ? "Weights" : null);
    this.#noteWarnings();
    Object.assign(this.summary, {
      format,
      overview,
      metaGraphs,
      tensorInfo,
      facts: fileFacts(this.file),
    });
  }

  /** Takes a longer version of its one file, which must then be opened. */
  lengthen(source: ByteSource): void {
    this.sources = [source];
    this.summary.size = source.size;
    this.summary.notices = this.summary.notices.filter((notice) => notice !== UNFINISHED);
  }

  /** Listing a file may add to those that it had on opening. */
  #noteWarnings(): void {
    const { notices } = this.summary;
    for (const message of this.file?.warnings ?? []) {
      if (!notices.some((notice) => notice.message === message)) notices.push({ message });
    }
  }

  noteUnfinished(): void {
    if (this.summary.size > 0) this.summary.notices.push(UNFINISHED);
  }

  /** Those that it has not yet noted. */
  newEntries(): AsyncIterable<Entry> {
    if (!this.file) throw this.#failure;
    if (this.#entryCount > 0) return skipping(this.#entryCount, this.file);
    return this.file.format === "saved-model" ? variablesFirst(this.file) : this.file;
  }

  /** Takes an item as its own, and gives notice of what is wrong with it. */
  note({ entry, fault }: { entry?: Entry; fault?: Fault }, id: number): void {
    this.ids.push(id);
    this.#noteWarnings();
    // A folder's notes and scripts are listed as unreadable, but nothing is wrong with them.
    const isForeign = fault?.code === "WRONG_FORMAT" && !this.file && this.sources.length === 1;
    // A damaged record is reported as an entry, and again after the last record.
    const first = this.#unreadable?.first;
    const isRepeat = first?.offset !== undefined && first.offset === fault?.offset;
    if (fault && !isForeign && !isRepeat) this.summary.notices.push({ message: fault.message, id });
    if (!entry) return;
    this.#entryCount++;
    if (entry.error) this.#noteUnreadable(entry.error, id);
    else if (isLoggedHistogram(entry)) addTo(this.tracks.histograms, entry.name, id);
    else if (isLoggedImage(entry)) addTo(this.tracks.images, entry.name, id);
  }

  #noteUnreadable(error: Fault, id: number): void {
    if (!this.#unreadable) {
      this.#unreadable = { count: 0, first: error, notice: { message: "", id } };
      this.summary.notices.push(this.#unreadable.notice);
    }
    const { first, notice } = this.#unreadable;
    notice.message = `${plural(++this.#unreadable.count, "tensor")} cannot be read: ${first.message}`;
  }
}

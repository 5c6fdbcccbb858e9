// One file, model or checkpoint of an input.
import {
  type Entry,
  type FileFormat,
  type FileGroup,
  open,
  type TensorFile,
  weightsOf,
} from "tensorproto/files";
import { isKerasModel } from "../display/library.js";
import type { Fault, FileSummary, Notice, OverviewName } from "../display/types.js";
import { plural, visible } from "../display/words.js";
import { fileFacts, isLoggedHistogram, isLoggedImage, metadataOf } from "./entries.js";
import { endsOf } from "./model-ends.js";
import type { Source } from "./sources.js";

const OVERVIEWS: Partial<Record<FileFormat, OverviewName>> = {
  events: "Runs",
  "tfrecord-example": "Records",
  "tfrecord-sequence-example": "Records",
};

const UNFINISHED: Notice = {
  message: "It ends within a record. If it is still being written, the rest will follow.",
};

/** A Keras export stores each variable twice. */
async function* withoutCopies(file: TensorFile): AsyncGenerator<Entry> {
  for await (const entry of file) if (entry.copyOf === undefined) yield entry;
}

/** A SavedModel's weights matter more than the constants of its saving code. */
async function* variablesFirst(entries: AsyncIterable<Entry>): AsyncGenerator<Entry> {
  const others = [];
  try {
    for await (const entry of entries) {
      if (entry.source === "variable") yield entry;
      else others.push(entry);
    }
  } finally {
    yield* others;
  }
}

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

/** Where an origin stands among the files of its input. */
export interface Setting {
  /** The folder that holds all the input's own files, with its slash; or "". */
  top: string;
  isAdded?: boolean;
}

export class Origin {
  sources: Source[];
  readonly summary: FileSummary;
  /** Its items in the catalog. */
  readonly ids: number[] = [];
  /** The ids of a log's histograms, images and texts, by tag. */
  readonly tracks = {
    histograms: new Map<string, number[]>(),
    images: new Map<string, number[]>(),
    texts: new Map<string, number[]>(),
  };
  /** `null` if it could not be opened. */
  file: TensorFile | null = null;
  bytesListed = 0;
  /** It is of some other kind, as a folder's notes and scripts are, and nothing is wrong with it. */
  isForeign = false;
  /** Why the file could not be opened. */
  failure: unknown;
  #entryCount = 0;
  #unreadable: { count: number; first: Fault; notice: Notice } | undefined;

  constructor(
    { name, files: sources, isDefault }: FileGroup<Source>,
    { top, isAdded = false }: Setting,
  ) {
    const path = folderBefore(name, sources[0]!.name) + name;
    this.sources = sources;
    this.summary = {
      name: visible(path),
      key: path.startsWith(top) ? path.slice(top.length) : path,
      isAdded,
      size: sources.reduce((sum, { size }) => sum + size, 0),
      format: "unreadable",
      overview: null,
      isLatest: isDefault,
      isKerasModel: false,
      isListed: false,
      metaGraphs: [],
      ends: null,
      facts: [],
      metadata: [],
      notices: [],
    };
  }

  get isLog(): boolean {
    return this.file?.format === "events";
  }

  /** The logs of one folder make up a run. */
  get folder(): string {
    return this.sources[0]!.name.replace(/\/?[^/]*$/, "");
  }

  /** A failure is thrown later, by the listing. */
  async open(signal: AbortSignal): Promise<void> {
    const onProgress = (done: number, total: number): void => {
      this.bytesListed = (this.summary.size * done) / total;
    };
    try {
      // A shard is read much later than its index, and must then still be the same one.
      await Promise.all(this.sources.slice(1).map(async ({ served }) => served?.verify()));
      const { format } = this.sources[0]!;
      this.file = await open(this.sources, { format, signal, onProgress, onWarning: this.warn });
    } catch (error) {
      this.failure = error;
      return;
    }
    const { format, metaGraphs, tensorInfo } = this.file;
    const overview =
      OVERVIEWS[format] ?? ((await hasWeights(this.file).catch(() => false)) ? "Weights" : null);
    Object.assign(this.summary, {
      format,
      overview,
      isKerasModel: isKerasModel(this.file),
      metaGraphs,
      ends: endsOf(this.file),
      tensorInfo,
      facts: fileFacts(this.file),
      metadata: metadataOf(this.file),
    });
  }

  /** Takes a longer version of its one file, which must then be opened. */
  lengthen(source: Source): void {
    this.sources = [source];
    this.summary.size = source.size;
    this.summary.notices = this.summary.notices.filter((notice) => notice !== UNFINISHED);
  }

  readonly warn = (message: string): void => {
    const { notices } = this.summary;
    if (!notices.some((notice) => notice.message === message)) notices.push({ message });
  };

  noteUnfinished(): void {
    if (this.summary.size > 0) this.summary.notices.push(UNFINISHED);
  }

  /** Those that it has not yet noted. */
  newEntries(): AsyncIterable<Entry> {
    if (!this.file) throw this.failure;
    if (this.#entryCount > 0) return skipping(this.#entryCount, this.file);
    if (this.file.format === "saved-model") return variablesFirst(withoutCopies(this.file));
    return this.summary.overview === "Weights" ? withoutCopies(this.file) : this.file;
  }

  /** Takes an item as its own, and gives notice of what is wrong with it. */
  note({ entry, fault }: { entry?: Entry; fault?: Fault }, id: number): void {
    this.ids.push(id);
    this.isForeign = fault?.code === "WRONG_FORMAT" && !this.file && this.sources.length === 1;
    // A damaged record is reported as an entry, and again after the last record.
    const first = this.#unreadable?.first;
    const isRepeat = first?.offset !== undefined && first.offset === fault?.offset;
    if (fault && !this.isForeign && !isRepeat)
      this.summary.notices.push({ message: fault.message, id });
    if (!entry) return;
    this.#entryCount++;
    if (entry.error) this.#noteUnreadable(entry.error, id);
    else if (isLoggedHistogram(entry)) addTo(this.tracks.histograms, entry.name, id);
    else if (isLoggedImage(entry)) addTo(this.tracks.images, entry.name, id);
    else if (entry.plugin === "text") addTo(this.tracks.texts, entry.name, id);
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

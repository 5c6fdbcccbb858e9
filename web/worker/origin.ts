// One file, model or checkpoint of an input.
import { type ByteSource, type Entry, open, type TensorFile } from "tensorproto/files";
import type { Fault, FileSummary, Notice } from "../shared/types.js";
import { plural, visible } from "../shared/words.js";
import { fileFacts } from "./entries.js";
import type { Group } from "./groups.js";

const NO_VARIABLES =
  "No variables/ folder came with this SavedModel. If it has weights, open the folder that holds both.";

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

export class Origin {
  readonly sources: ByteSource[];
  readonly summary: FileSummary;
  /** Its items in the catalog. */
  readonly ids: number[] = [];
  /** `null` if it could not be opened. */
  file: TensorFile | null = null;
  bytesListed = 0;
  #failure: unknown;
  #unreadable: { count: number; cause: string; notice: Notice } | undefined;

  constructor({ name, sources }: Group) {
    this.sources = sources;
    this.summary = {
      name: visible(name),
      size: sources.reduce((sum, { size }) => sum + size, 0),
      format: "unreadable",
      overview: null,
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
      this.file = await open(this.sources, { signal, onProgress });
    } catch (error) {
      this.#failure = error;
      return;
    }
    const { format, metaGraphs, tensorInfo } = this.file;
    Object.assign(this.summary, { format, metaGraphs, tensorInfo, facts: fileFacts(this.file) });
    if (format === "saved-model" && this.sources.length === 1) {
      this.summary.notices.push({ message: NO_VARIABLES });
    }
  }

  newEntries(): AsyncIterable<Entry> {
    if (!this.file) throw this.#failure;
    return this.file.format === "saved-model" ? variablesFirst(this.file) : this.file;
  }

  /** Takes an item as its own, and gives notice of what is wrong with it. */
  note({ entry, fault }: { entry?: Entry; fault?: Fault }, id: number): void {
    this.ids.push(id);
    const { notices } = this.summary;
    if (fault) notices.push({ message: fault.message, id });
    if (!entry?.error) return;
    if (!this.#unreadable) {
      this.#unreadable = { count: 0, cause: entry.error.message, notice: { message: "", id } };
      notices.push(this.#unreadable.notice);
    }
    const { cause, notice } = this.#unreadable;
    notice.message = `${plural(++this.#unreadable.count, "tensor")} cannot be read: ${cause}`;
  }
}

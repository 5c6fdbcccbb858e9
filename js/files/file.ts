import { checkObject, checkText } from "../base/check.js";
import type { Slice } from "../base/types.js";
import { type OptionNames, refuseUnknown } from "../base/options.js";
import type { TensorInfo } from "../core/tensor-info.js";
import { Findings, type Screen } from "./listing/findings.js";
import type { Contents } from "./listing/format.js";
import type { Entry, EntryFilter, FileSummary, MetaGraph, ModelSpec } from "./listing/types.js";
import type { FileFormat } from "./formats/index.js";
import type { Session } from "../io/session.js";
import { Lookup } from "./lookup.js";
import type { TensorFile } from "./types.js";

const FILTER_KEYS: OptionNames<EntryFilter> = {
  source: true,
  record: true,
  step: true,
  index: true,
  function: true,
  metaGraph: true,
  signature: true,
  file: true,
};

export class OpenFile implements TensorFile {
  readonly format: FileFormat;
  readonly syntax: TensorFile["syntax"];
  readonly compression: TensorFile["compression"];
  readonly metadata: Record<string, string>;
  declare readonly config?: unknown;
  readonly metaGraphs: MetaGraph[];
  readonly warnings: string[];
  declare readonly modelSpec?: ModelSpec;
  declare readonly tensorInfo?: TensorInfo;
  declare readonly tensorSlice?: Slice;
  readonly #session: Session;
  readonly #contents: Contents;
  readonly #screen: Screen | undefined;
  readonly #lookup: Lookup;
  #summary: FileSummary | undefined;

  constructor(session: Session, contents: Contents, screen?: Screen) {
    this.#screen = screen;
    this.#session = session;
    this.#contents = contents;
    this.#lookup = new Lookup(() => this.#batches(), contents.isStreamed ?? false);
    session.onClose(() => this.#lookup.reset());
    this.format = contents.format as FileFormat;
    this.syntax = contents.syntax ?? "binary";
    this.compression = contents.compression ?? null;
    this.metadata = contents.metadata ?? {};
    if (contents.config !== undefined) this.config = contents.config;
    this.metaGraphs = contents.metaGraphs ?? [];
    this.warnings = session.warnings;
    if (contents.modelSpec) this.modelSpec = contents.modelSpec;
    if (contents.tensorInfo) this.tensorInfo = contents.tensorInfo;
    if (contents.tensorSlice) this.tensorSlice = contents.tensorSlice;
  }

  async *#batches(): AsyncGenerator<Entry[]> {
    this.#session.check();
    const findings = new Findings();
    findings.screen = this.#screen && Object.assign(this.#screen, { cleared: 0 });
    yield* this.#contents.list(findings);
    this.#summary = findings.summary();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Entry> {
    for await (const batch of this.#batches()) {
      for (const entry of batch) {
        this.#session.check();
        yield entry;
      }
    }
  }

  async get(name: string, filter: EntryFilter = {}): Promise<Entry> {
    checkText(name, "a name");
    refuseUnknown(checkObject(filter, "a filter"), FILTER_KEYS, "filter");
    this.#session.check();
    return this.#lookup.get(name, filter);
  }

  async summary(): Promise<FileSummary> {
    this.#session.check();
    const batches = this.#batches();
    while (!this.#summary) await batches.next();
    return this.#summary;
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

// TFRecord files, event files and length-delimited streams.
import { TensorProtoError } from "../../errors.js";
import { cutShort, allocate, type Session } from "../io/data.js";
import { MessageEntry, type Store } from "../entry.js";
import { Feed, type RecordFile } from "../records/feed.js";
import type { Contents } from "../file.js";
import { type MessageKind, MESSAGES, parse, part, type Range } from "../module.js";
import { type Row, rowsOf } from "../rows.js";
import { openStream, type Stream } from "../io/stream.js";
import type { Entry, FileFormat } from "../types.js";

/** What the records of each format are. */
export const RECORD_KINDS: Partial<Record<FileFormat, MessageKind>> = {
  tfrecord: "unknown",
  "tfrecord-tensor": "tensor",
  "tfrecord-example": "example",
  "tfrecord-sequence-example": "sequence-example",
  "tfrecord-prediction-log": "prediction-log",
  events: "event",
  "tensor-stream": "tensor",
};

const SKIP_BYTES = 1 << 20;
const BATCHES_SAMPLED = 3;

/** Inflates a batch again, after the listing has moved on. In file order that takes linear time. */
class Rereader {
  #stream: Stream | undefined;
  #position = 0;
  #last: { batch: Range; bytes: Promise<Uint8Array> } | undefined;

  constructor(readonly file: RecordFile) {}

  read(batch: Range): Promise<Uint8Array> {
    if (this.#last?.batch !== batch) {
      const load = (): Promise<Uint8Array> => this.#load(batch);
      this.#last = { batch, bytes: this.#last?.bytes.then(load, load) ?? load() };
    }
    return this.#last.bytes;
  }

  async #load({ offset, size }: Range): Promise<Uint8Array> {
    const { data } = this.file;
    let [stream, position] = [this.#stream, this.#position];
    if (!stream || position > offset) [stream, position] = [await openStream(data, true), 0];
    this.#stream = undefined;
    const bytes = allocate(Math.max(size, Math.min(SKIP_BYTES, offset - position)));
    for (const end of [offset, offset + size]) {
      while (position < end) {
        const filled = await stream.fill(bytes.subarray(0, end - position));
        if (filled === 0) throw cutShort(data.name, stream.position);
        position += filled;
      }
    }
    [this.#stream, this.#position] = [stream, position];
    return bytes;
  }
}

/** Where the entries of one batch get their bytes. */
class BatchStore implements Store {
  readonly session: Session;

  constructor(
    readonly feed: Feed,
    readonly rereader: Rereader,
    readonly batch: Range,
  ) {
    this.session = rereader.file.data.session;
  }

  async lend<Result>(range: Range, use: (bytes: Uint8Array) => Result): Promise<Result> {
    const { data, isCompressed } = this.rereader.file;
    const offset = this.batch.offset + range.offset;
    return use(
      this.feed.peek({ offset, size: range.size }) ??
        (isCompressed
          ? part(await this.rereader.read(this.batch), range)
          : await data.read(offset, range.size)),
    );
  }
}

async function guessFormat(file: RecordFile): Promise<FileFormat> {
  let [kind, seen]: [MessageKind | undefined, number] = ["unknown", 0];
  try {
    for await (const { bytes } of new Feed(file).batches()) {
      kind = MESSAGES[parse(bytes, (wasm, input) => wasm.guessRecords(...input))];
      if (kind !== "unknown" || ++seen === BATCHES_SAMPLED) break;
    }
  } catch (error) {
    // The listing will come to the same fault, after the records that are whole.
    if (!(error instanceof TensorProtoError) || error.code === "IO_ERROR") throw error;
  }
  return Object.entries(RECORD_KINDS).find(([, other]) => other === kind)?.[0] as FileFormat;
}

/** Older writers state a tag's plugin only with its first value. */
function rememberPlugin(plugins: Map<string, string>, row: Row): void {
  if (row.wallTime === undefined) return;
  if (row.plugin === undefined) row.plugin = plugins.get(row.name);
  else plugins.set(row.name, row.plugin);
}

async function* list(
  file: RecordFile,
  kind: MessageKind,
  mayDiffer: boolean,
): AsyncGenerator<Entry[]> {
  const { data, isStream } = file;
  const feed = new Feed(file);
  const rereader = new Rereader(file);
  const plugins = new Map<string, string>();
  let damage: TensorProtoError | undefined;
  for await (const { bytes, offset, size, firstRecord } of feed.batches()) {
    const listing = parse(bytes, (wasm, input) =>
      wasm.listRecords(...input, isStream, MESSAGES.indexOf(kind), mayDiffer, firstRecord),
    );
    const store = new BatchStore(feed, rereader, { offset, size });
    data.session.progress(feed.position, data.size);
    yield rowsOf(listing, offset).map((row) => {
      rememberPlugin(plugins, row);
      if (row.error?.code === "CHECKSUM_MISMATCH") damage ??= row.error;
      return new MessageEntry(store, row);
    });
  }
  data.session.progress(data.size, data.size);
  // A damaged record's entry has no name, so a loop that picks entries by name would never see it.
  if (damage) throw damage;
}

export async function openRecords(file: RecordFile, given?: FileFormat): Promise<Contents> {
  const isStated = given !== undefined && given !== "tfrecord";
  const format = isStated ? given : file.isStream ? "tensor-stream" : await guessFormat(file);
  const mayDiffer = !isStated && !file.isStream;
  return {
    format,
    isStreamed: true,
    list: () => list(file, RECORD_KINDS[format] as MessageKind, mayDiffer),
  };
}

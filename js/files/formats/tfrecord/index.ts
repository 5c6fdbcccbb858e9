// TFRecord files, event files and length-delimited streams.
import { type MessageKind, MESSAGES } from "../../../generated/formats/protobuf/messages.js";
import { TensorProtoError } from "../../../runtime/errors.js";
import { MessageEntry } from "../../common/entry.js";
import type { Findings } from "../../common/findings.js";
import { type Contents, type Format, SURE } from "../../common/format.js";
import { parse } from "../../../runtime/files-module.js";
import type { Probe } from "../../common/probe.js";
import { type Row, rowsOf } from "../../common/rows.js";
import type { Entry } from "../../common/types.js";
import { split } from "../../../io/tree.js";
import { Feed, type RecordFile } from "../../../records/feed.js";
import { BatchStore, Rereader } from "./store.js";

/** What the records of each format are. */
const RECORD_KINDS = {
  tfrecord: "unknown",
  "tfrecord-tensor": "tensor",
  "tfrecord-example": "example",
  "tfrecord-sequence-example": "sequence-example",
  "tfrecord-example-list": "example-list",
  "tfrecord-prediction-log": "prediction-log",
  events: "event",
  "tensor-stream": "tensor",
} satisfies Record<string, MessageKind>;

type RecordFormat = keyof typeof RECORD_KINDS;

const BESIDES = [
  "records without a tensor",
  "features without a list",
  "empty examples",
  "request settings",
  "operations",
  "hyperparameters that are no scalars",
  "records of an experiment",
  "summaries without a value",
  "log messages",
];

const BATCHES_SAMPLED = 3;
const RECORD_NAME = /\.(tfrecords?|tfevents)\b/;
/** No bytes are a file of no records, if its name has no ending or one that such files have. */
const MAY_BE_EMPTY = /^[^.]*$|\.(tfr|rec)|record|tfevents|\d+-of-\d+$/i;

async function guessFormat(file: RecordFile): Promise<RecordFormat> {
  let kind: MessageKind | undefined = "unknown";
  let seen = 0;
  try {
    for await (const { bytes } of new Feed(file).batches()) {
      kind = MESSAGES[parse(bytes, (wasm, input) => wasm.guessRecords(...input))];
      if (kind !== "unknown" || ++seen === BATCHES_SAMPLED) break;
    }
  } catch (error) {
    // The listing will come to the same fault, after the records that are whole.
    if (!(error instanceof TensorProtoError) || error.code === "IO_ERROR") throw error;
  }
  return Object.entries(RECORD_KINDS).find(([, other]) => other === kind)?.[0] as RecordFormat;
}

/** Older writers state a tag's plugin only with its first value. */
export function rememberPlugin(plugins: Map<string, string>, row: Row): void {
  if (row.wallTime === undefined || row.source === "hparam") return;
  if (row.plugin === undefined) row.plugin = plugins.get(row.name);
  else plugins.set(row.name, row.plugin);
}

async function openRecords(file: RecordFile, stated?: string): Promise<Contents> {
  const { data, isStream } = file;
  const isGuessed = !isStream && (stated === undefined || stated === "tfrecord");
  const format = isGuessed
    ? await guessFormat(file)
    : ((stated ?? "tensor-stream") as RecordFormat);
  const kind = MESSAGES.indexOf(RECORD_KINDS[format]);
  const rereader = new Rereader(data);

  async function* list(findings: Findings): AsyncGenerator<Entry[]> {
    const feed = new Feed(file);
    const plugins = new Map<string, string>();
    let damage: TensorProtoError | undefined;
    findings.addRecords(0);
    for await (const { bytes, offset, firstRecord, count } of feed.batches()) {
      const listing = parse(bytes, (wasm, input) =>
        wasm.listRecords(...input, isStream, kind, isGuessed, firstRecord),
      );
      const store = new BatchStore(file, feed, rereader, offset);
      findings.addRecords(count);
      findings.addUnlisted(listing.unlisted);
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
  return { format, isStreamed: true, list };
}

function recordFormat<const Names extends readonly RecordFormat[]>(
  names: Names,
  sniff?: (probe: Probe) => number,
): Format<Names> {
  const isStream = names.includes("tensor-stream");
  return {
    names,
    besides: BESIDES,
    sniff,
    open: (data, { format }) => openRecords({ data, isCompressed: false, isStream }, format),
    openCompressed: (data, { format }) =>
      openRecords({ data, isCompressed: true, isStream }, format),
  };
}

function sniffRecords({ head, size, path }: Probe): number {
  const [, name] = split(path);
  if (size === 0) return MAY_BE_EMPTY.test(name) ? SURE.byName : SURE.not;
  if (parse(head, (wasm, input) => wasm.startsRecord(...input))) return SURE.byHead;
  return RECORD_NAME.test(name) ? SURE.byName : SURE.not;
}

export const tfrecord = recordFormat(
  [
    "tfrecord",
    "tfrecord-tensor",
    "tfrecord-example",
    "tfrecord-sequence-example",
    "tfrecord-prediction-log",
    "events",
  ],
  sniffRecords,
);

export const exampleLists = recordFormat(["tfrecord-example-list"]);

export const tensorStream = recordFormat(["tensor-stream"], ({ head }) =>
  parse(head, (wasm, input) => wasm.startsTensorStream(...input)) ? SURE.probably : SURE.not,
);

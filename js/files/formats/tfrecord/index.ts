// TFRecord files, event files and length-delimited streams.
import type { MessageKind } from "../../../generated/formats/protobuf/messages.js";
import { isLogFile, promisesRecords } from "../../../io/names.js";
import type { Session } from "../../../io/session.js";
import { split } from "../../../io/tree.js";
import { type Damage, hasRecords } from "../../../records/scanner.js";
import { TensorProtoError } from "../../../base/errors.js";
import { parse } from "../../../wasm/files-module.js";
import { LoadedEntry } from "../../listing/entry.js";
import type { Findings } from "../../listing/findings.js";
import { type Contents, type Format, SURE } from "../../listing/format.js";
import type { Probe } from "../../listing/probe.js";
import type { Entry } from "../../listing/types.js";
import { countCleared, guessKind, RecordLister } from "./lister.js";
import { Pass, RecordSource } from "./store.js";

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

const PIECES_SAMPLED = 3;
/** No bytes are a file of no records, if its name has no ending or one that such files have. */
const MAY_BE_EMPTY = /^[^.]*$|\.(tfr|rec)|record|\d+-of-\d+$/i;

async function guessFormat(file: RecordSource): Promise<RecordFormat> {
  let kind: MessageKind | undefined = "unknown";
  let seen = 0;
  try {
    for await (const found of await file.scan()) {
      if (!("error" in found)) kind = guessKind(found);
      else if (found.error.code === "WRONG_FORMAT") throw found.error;
      if (kind !== "unknown" || ++seen === PIECES_SAMPLED) break;
    }
  } catch (error) {
    // The listing will come to the same limit, after the records that are whole.
    if (!(error instanceof TensorProtoError) || error.code !== "LIMIT_EXCEEDED") throw error;
  }
  return Object.entries(RECORD_KINDS).find(([, other]) => other === kind)?.[0] as RecordFormat;
}

/** A record whose data fails its checksum keeps its number, as an entry that cannot be read. */
function entryOfDamage(session: Session, { error, record }: Damage): Entry {
  const description = { name: "", source: "record" as const, dtype: null, shape: [], record };
  return new LoadedEntry(session, { ...description, error }, () => Promise.reject(error));
}

async function openRecords(file: RecordSource, stated?: string): Promise<Contents> {
  const { data, isDelimited } = file;
  const { session } = data;
  const isGuessed = !isDelimited && (stated === undefined || stated === "tfrecord");
  const format = isGuessed
    ? await guessFormat(file)
    : ((stated ?? "tensor-stream") as RecordFormat);

  async function* list(findings: Findings): AsyncGenerator<Entry[]> {
    const { screen } = findings;
    const screened = screen?.files?.get(data.name);
    if (screen && screened) countCleared(screened, screen, findings);
    if (screened?.isWhole && screened.doubtful.length === 0) {
      return findings.addRecords(screened.records);
    }
    const lister = new RecordLister(RECORD_KINDS[format], isGuessed, screened);
    const scanner = await file.scan();
    const pass = new Pass(file, scanner);
    let damage: TensorProtoError | undefined;
    let fault: TensorProtoError | undefined;
    findings.addRecords(0);
    try {
      for (let found; (found = await scanner.next());) {
        session.progress(scanner.progress, data.size);
        if (!("error" in found)) {
          yield* lister.entriesOf(found, pass.storeAt(found.start.offset), findings);
        } else if (found.isPayload) {
          damage ??= found.error;
          findings.addRecords(1);
          yield [entryOfDamage(session, found)];
        } else if (fault) {
          session.warn({ code: "DAMAGED", message: found.error.message });
        } else {
          fault = found.error;
        }
      }
    } finally {
      pass.end();
      await scanner.close();
    }
    session.progress(data.size, data.size);
    // A damaged record's entry has no name, so a loop that picks entries by name would never see it.
    const first = fault ?? damage;
    if (first) throw first;
  }
  return { format, isStreamed: true, list };
}

function recordFormat<const Names extends readonly RecordFormat[]>(
  names: Names,
  sniff?: (probe: Probe) => number,
): Format<Names> {
  const isDelimited = names.includes("tensor-stream");
  return {
    names,
    besides: BESIDES,
    sniff,
    open: (data, { format }) => openRecords(new RecordSource(data, false, isDelimited), format),
    openCompressed: (data, { format }) =>
      openRecords(new RecordSource(data, true, isDelimited), format),
  };
}

function sniffRecords({ head, size, path }: Probe): number {
  const [, name] = split(path);
  if (size === 0) return MAY_BE_EMPTY.test(name) || isLogFile(name) ? SURE.byName : SURE.not;
  if (parse(head, (wasm, input) => wasm.startsRecord(...input))) return SURE.byHead;
  // Where the first header is damaged, a later one tells. An archive may hold such a file too.
  const isNamed = promisesRecords(name) || isLogFile(name);
  if (head.length > 0 && hasRecords(head)) return isNamed ? SURE.probably : SURE.byName;
  return isNamed ? SURE.byName : SURE.not;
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

// Chooses the format of one file, and opens it.
import { quote, TensorProtoError } from "../base/errors.js";
import { type Contents, type Context, type Format, type Located, SURE } from "./listing/format.js";
import { HEAD_BYTES, looksLikeText, type Probe, probeOf, unknownFormat } from "./listing/probe.js";
import { REGISTRY } from "./formats/index.js";
import { type Compression, compressionOf, inflateWhole, openStream } from "../io/compression.js";
import { allocate, Data } from "../io/data.js";
import { naming } from "../io/faults.js";

/** A byte of text takes far more to parse than a byte of anything else, so less is inflated unasked. */
const MIN_INFLATED_TEXT_LIMIT = 4 << 20;
/** The first byte of zlib data with the usual window. */
const USUAL_ZLIB = 0x78;

/** The file to read first, with any format that the user has stated. */
type FileToOpen = Omit<Context, "probe">;

function sniff(probe: Probe): { row: Format | undefined; sure: number } {
  let best: { row: Format | undefined; sure: number } = { row: undefined, sure: SURE.not };
  for (const row of REGISTRY) {
    const sure = row.sniff?.(probe) ?? SURE.not;
    if (sure > best.sure) best = { row, sure };
  }
  return best;
}

function choose(probe: Probe, { path, format }: FileToOpen, unknown?: string): Format {
  const row =
    format === undefined ? sniff(probe).row : REGISTRY.find(({ names }) => names.includes(format));
  if (row && (probe.size > 0 || format !== undefined || row.openCompressed)) return row;
  if (probe.size > 0) throw unknownFormat(unknown);
  throw naming(
    path,
    new TensorProtoError("TRUNCATED", `${quote(path)} is empty: copy or export it again`),
  );
}

async function openPlain(
  row: Format,
  data: Data,
  probe: Probe,
  file: FileToOpen,
): Promise<Contents> {
  if (!row.open) throw unknownFormat();
  return row.open(data, { ...file, probe });
}

interface Inflated {
  compression: Compression;
  probe: Probe;
  fault: TensorProtoError | undefined;
}

/** The start of what the file inflates to, or undefined if it is not compressed. */
async function peekInside(data: Data, stored: Probe): Promise<Inflated | undefined> {
  const compression = compressionOf(stored.head);
  if (compression === null || sniff(stored).sure >= SURE.byTail) return undefined;
  const stream = await openStream(data, true);
  const buffer = allocate(HEAD_BYTES);
  const size = await stream.fill(buffer).finally(() => stream.close());
  const { fault } = stream;
  const start = await probeOf(
    Data.ofBytes(data.session, "", buffer.subarray(0, size)),
    stored.path,
  );
  const isWhole = size < HEAD_BYTES && !fault;
  const probe = isWhole ? start : { ...start, size: Infinity, tail: new Uint8Array(0) };
  // Text and tensors can start like zlib by chance. Then they soon fail to inflate.
  const isUsual =
    compression === "gzip" || (stored.head[0] === USUAL_ZLIB && !looksLikeText(stored.head));
  const isCompressed = isUsual || !fault || sniff(probe).sure >= SURE.byTail;
  return isCompressed ? { compression, probe, fault } : undefined;
}

/** Records are inflated as they are listed, and anything else at once. */
async function openCompressed(
  data: Data,
  { probe, fault }: Inflated,
  file: FileToOpen,
): Promise<Contents> {
  const isTwice = compressionOf(probe.head) === "gzip" && sniff(probe).sure < SURE.byTail;
  if (isTwice) {
    throw new TensorProtoError("UNSUPPORTED", "the file is compressed twice: decompress it once");
  }
  if (fault && file.format === undefined && !sniff(probe).row) throw fault;
  const row = choose(probe, file, "compressed bytes of no known format");
  if (row.openCompressed) return row.openCompressed(data, { ...file, probe });
  const floor = looksLikeText(probe.head) ? MIN_INFLATED_TEXT_LIMIT : undefined;
  const inflated = Data.ofBytes(data.session, data.name, await inflateWhole(data, floor));
  const whole = await probeOf(inflated, file.path);
  return openPlain(choose(whole, file), inflated, whole, file);
}

export async function openFile(file: FileToOpen): Promise<Contents> {
  const { tree, path } = file;
  const data = await tree.open(path);
  const probe = await probeOf(data, path);
  const inside = await peekInside(data, probe);
  if (!inside) return openPlain(choose(probe, file), data, probe, file);
  return { ...(await openCompressed(data, inside, file)), compression: inside.compression };
}

/** Adds what a model has in its folder, beside the file that was opened. */
export function withFolderParts(contents: Contents, located: Located | undefined): Contents {
  const unlisted = located?.unlisted ?? [];
  if (unlisted.length === 0) return contents;
  return {
    ...contents,
    list(findings) {
      findings.addUnlisted(unlisted);
      return contents.list(findings);
    },
  };
}

// Files of JSON lines, as records. A later line can change the kind of a feature, so the files are
// surveyed before any record is made.
import { inFile } from "../io/faults.js";
import { type Input, listInputs } from "../io/inputs.js";
import { Session, SOURCE_OPTIONS, type SourceOptions } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { type Warn, warnerOf } from "../base/warnings.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { type ConvertedLines, LineConverter } from "./line-converter.js";
import { textsOf } from "./line-texts.js";
import type { Features } from "./types.js";
import { unpack } from "./values.js";

export interface ReadJsonLinesOptions extends SourceOptions {
  /** The kinds and shapes of some or all of the features, as `records --schema` prints them. */
  features?: Features | { "@context"?: Features; "@featureLists"?: Features };
}

const lineOptionNames = (): OptionNames<ReadJsonLinesOptions> => ({
  ...SOURCE_OPTIONS,
  features: true,
});

/** A stream can be read only once, so only this much of it is held and surveyed ahead. */
const LOOK_AHEAD_BYTES = 32 << 20;

/** A file on its second pass. */
interface LineFile {
  name: string;
  texts: AsyncIterable<Uint8Array>;
  isSurveyed: boolean;
}

async function surveyFile(input: Input, converter: LineConverter): Promise<LineFile> {
  let isSurveyed = true;
  try {
    for await (const text of textsOf(input)) {
      isSurveyed = converter.survey(text);
      if (!isSurveyed) break;
    }
  } catch (error) {
    // The second pass meets the same fault, after the records before it.
    if (!(error instanceof TensorProtoError)) throw error;
    isSurveyed = false;
  }
  return { name: input.name, texts: textsOf(input), isSurveyed };
}

async function surveyStream(
  input: Input,
  converter: LineConverter,
  session: Session,
): Promise<LineFile> {
  const rest = textsOf(input);
  session.onClose(() => rest.return());
  const held: Uint8Array[] = [];
  const faults: unknown[] = [];
  let isSurveyed = false;
  try {
    for (let size = 0; size < LOOK_AHEAD_BYTES;) {
      const next = await rest.next();
      isSurveyed = next.done === true;
      if (next.done) break;
      held.push(next.value.slice());
      size += next.value.length;
      if (!converter.survey(next.value)) break;
    }
  } catch (error) {
    faults.push(error);
  }
  async function* texts(): AsyncGenerator<Uint8Array> {
    for (let text; (text = held.shift());) yield text;
    if (faults.length > 0) throw faults[0];
    yield* rest;
  }
  return { name: input.name, texts: texts(), isSurveyed };
}

/** Warns once of each sort of loss in each feature. */
function lossWarner(warn: Warn): (loss: ConvertedLines["losses"][number], place: string) => void {
  const told = new Set<string>();
  return ({ name, number, isOverflow }, place) => {
    const key = `${isOverflow} ${name}`;
    if (told.has(key)) return;
    told.add(key);
    const loss = isOverflow
      ? "is too large for float32, and became infinity"
      : "was rounded, as other values make the feature float32";
    warn({
      code: "CHANGED_VALUE",
      message: `${place}: feature ${quote(name)}: ${number} ${loss}; later lines are not told of`,
    });
  };
}

/** The records of each piece of the files. They are views of a buffer that is theirs alone. */
export async function* recordsOfLines(
  source: FileSource,
  options: ReadJsonLinesOptions | undefined,
): AsyncGenerator<Uint8Array<ArrayBuffer>[]> {
  const session = new Session(options, warnerOf(options, lineOptionNames()));
  const converter = new LineConverter(options?.features);
  const warnOf = lossWarner(session.warn);

  async function* convert(
    file: LineFile,
    prefix: string,
  ): AsyncGenerator<Uint8Array<ArrayBuffer>[]> {
    let firstLine = 1;
    for await (const text of file.texts) {
      session.check();
      if (!file.isSurveyed) converter.survey(text);
      const { bytes, offsets, lineBreaks, losses, fault } = converter.convert(text);
      converter.keepIntegers();
      for (const loss of losses) warnOf(loss, `${prefix}line ${firstLine + loss.line}`);
      if (offsets.length > 1) yield unpack(bytes, offsets) as Uint8Array<ArrayBuffer>[];
      firstLine += lineBreaks;
      if (fault) throw new TensorProtoError(fault.code, `line ${firstLine}: ${fault.message}`);
    }
  }

  try {
    const files: LineFile[] = [];
    for (const input of await listInputs(session, source)) {
      const survey = input.isOneWay ? surveyStream : surveyFile;
      files.push(await survey(input, converter, session));
    }
    for (const file of files) {
      try {
        yield* convert(file, files.length > 1 ? `${quote(file.name)}: ` : "");
      } catch (error) {
        throw inFile(file.name, error);
      }
    }
  } finally {
    await session.close();
  }
}

/** A record for each line of files of JSON, as `toJsonLine` writes them or with plain values. */
export function readJsonLines(
  source: FileSource,
  options?: ReadJsonLinesOptions,
): AsyncIterable<Uint8Array<ArrayBuffer>> {
  checkOptions(options, lineOptionNames());
  return {
    async *[Symbol.asyncIterator]() {
      for await (const records of recordsOfLines(source, options)) {
        for (const record of records) yield record.slice();
      }
    },
  };
}

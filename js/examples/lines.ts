// Files of JSON lines, as records. A later line can change the kind of a feature, so the files are
// surveyed before any record is made.
import { inFile, someOf } from "../io/faults.js";
import { type SourceFile, listInputs } from "../io/inputs.js";
import { Session, SOURCE_OPTIONS, type SourceOptions } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { quote, TensorProtoError } from "../base/errors.js";
import { type CallWarning, type Warn, warnerOf } from "../base/warnings.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { type ConvertedLines, LineConverter } from "./line-converter.js";
import { textsOf } from "./line-texts.js";
import type { Features } from "./types.js";
import { unpack } from "./values.js";

/** The options of {@link readJsonLines}. */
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

async function surveyFile(input: SourceFile, converter: LineConverter): Promise<LineFile> {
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
  input: SourceFile,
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

/** `names` are quoted already. */
export const roundedToFloat32 = (names: string): CallWarning => ({
  code: "CHANGED_VALUE",
  message: `an Example has no float64, so these were rounded to float32: ${names}`,
});

/** Warns of each feature's first integer that was rounded, and once of all the rounded floats. */
class Losses {
  readonly #ofIntegers = new Set<string>();
  readonly #ofFloats = new Set<string>();

  constructor(readonly warn: Warn) {}

  add({ name, number, isInteger }: ConvertedLines["losses"][number], place: string): void {
    const names = isInteger ? this.#ofIntegers : this.#ofFloats;
    if (isInteger && !names.has(name)) {
      this.warn({
        code: "CHANGED_VALUE",
        message: `${place}: feature ${quote(name)}: ${number} was rounded, as other values make the feature float32; later lines are not reported`,
      });
    }
    names.add(name);
  }

  finish(): void {
    if (this.#ofFloats.size > 0) this.warn(roundedToFloat32(someOf([...this.#ofFloats])));
  }
}

/** The records of each piece of the files. They are views of a buffer that is theirs alone. */
export async function* recordsOfLines(
  source: FileSource,
  options: ReadJsonLinesOptions | undefined,
): AsyncGenerator<Uint8Array<ArrayBuffer>[]> {
  const session = new Session(options, warnerOf(options, lineOptionNames()));
  const converter = new LineConverter(options?.features);
  const allLosses = new Losses(session.warn);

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
      for (const loss of losses) allLosses.add(loss, `${prefix}line ${firstLine + loss.line}`);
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
    allLosses.finish();
  }
}

/**
 * Gives a serialized record for each line of files of JSON. A line is one that {@link toJsonLine} wrote,
 * or an object of plain values such as `{"x":[0.5,1.0],"label":1}`.
 *
 * @example
 * ```js
 * for await (const record of readJsonLines("train.jsonl")) await writer.write(record);
 * ```
 */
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

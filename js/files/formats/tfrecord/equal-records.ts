// Finds the records that two data sets have in common, so that a comparison lists only the others.
import { TensorProtoError } from "../../../base/errors.js";
import { MESSAGES } from "../../../generated/formats/protobuf/messages.js";
import type { SourceFile } from "../../../io/inputs.js";
import { Session } from "../../../io/session.js";
import type { FileSource } from "../../../io/sources.js";
import { findRecordFiles } from "../../../records/find.js";
import { scanInput } from "../../../records/scan.js";
import type { Piece, Scanner } from "../../../records/scanner.js";
import { files } from "../../../wasm/files-module.js";
import type { ScreenedFile } from "../../listing/findings.js";
import { guessKind } from "./lister.js";

/** The well-formed records at the start of a file, as many at a time as the caller takes. */
class RecordCursor {
  /** Whether the file has ended without damage. */
  hasEnded = false;
  #piece: Piece | undefined;

  constructor(readonly scanner: Scanner) {}

  async peek(): Promise<Piece | undefined> {
    if (this.#piece?.ranges.length) return this.#piece;
    const found = await this.scanner.next();
    this.hasEnded = found === undefined;
    return (this.#piece = found && "error" in found ? undefined : found);
  }

  take(count: number): Piece {
    const piece = this.#piece as Piece;
    this.#piece = { ...piece, ranges: piece.ranges.subarray(2 * count) };
    return { ...piece, ranges: piece.ranges.subarray(0, 2 * count) };
  }
}

async function screenInStep(a: RecordCursor, b: RecordCursor): Promise<ScreenedFile | undefined> {
  const first = await a.peek();
  const kind = first && guessKind(first);
  if (kind !== "example" && kind !== "sequence-example") return undefined;
  const file: ScreenedFile = {
    records: 0,
    isWhole: false,
    tensors: 0,
    featuresWithoutList: 0,
    doubtful: [],
  };
  for (;;) {
    const [left, right] = await Promise.all([a.peek(), b.peek()]);
    if (!left || !right) return { ...file, isWhole: a.hasEnded && b.hasEnded };
    const count = Math.min(left.ranges.length, right.ranges.length) / 2;
    const [rows, others] = [a.take(count), b.take(count)];
    const { tensors, featuresWithoutList, doubtful } = files.call((wasm) =>
      wasm.screenEqualRecords(rows, others, MESSAGES.indexOf(kind)),
    );
    for (const row of doubtful) file.doubtful.push(file.records + row);
    file.records += count;
    file.tensors += tensors;
    file.featuresWithoutList += featuresWithoutList;
  }
}

async function screenPair(
  first: SourceFile,
  second: SourceFile,
): Promise<ScreenedFile | undefined> {
  const scanners: Scanner[] = [];
  try {
    for (const input of [first, second]) scanners.push(await scanInput(input));
    const [a, b] = scanners.map((scanner) => new RecordCursor(scanner));
    return await screenInStep(a as RecordCursor, b as RecordCursor);
  } finally {
    for (const scanner of scanners) await scanner.close();
  }
}

/** What was found in each file of the first source and of the second, by the file's name. */
type EqualRecords = [Map<string, ScreenedFile>, Map<string, ScreenedFile>];

/**
 * Sets each file of Examples against its partner: the file at the same path in the other source,
 * or the only file there. Any fault is left for the listing to report.
 */
export async function findEqualRecords(
  sources: [FileSource, FileSource],
  partners: "by path" | "only files",
): Promise<EqualRecords> {
  const equal: EqualRecords = [new Map<string, ScreenedFile>(), new Map<string, ScreenedFile>()];
  const session = new Session({ onWarning: () => undefined });
  try {
    const inputsA = await findRecordFiles(session, sources[0], undefined);
    const inputsB = await findRecordFiles(session, sources[1], undefined);
    if (partners === "only files" && inputsA.length + inputsB.length > 2) return equal;
    const keyOf = ({ path }: SourceFile): string => (partners === "by path" ? path : "");
    const byKey = new Map(inputsB.map((input) => [keyOf(input), input]));
    for (const first of inputsA) {
      const second = byKey.get(keyOf(first));
      if (!second || first.isOneWay || second.isOneWay) continue;
      const file = await screenPair(first, second);
      if (!file) continue;
      equal[0].set(first.name, file);
      equal[1].set(second.name, file);
    }
  } catch (error) {
    if (!(error instanceof TensorProtoError)) throw error;
  } finally {
    await session.close();
  }
  return equal;
}

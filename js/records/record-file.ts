// One file of a data set during one pass.
import type { SourceFile } from "../io/inputs.js";
import type { Buffers } from "./buffers.js";
import { scanInput } from "./scan.js";
import type { Found, Scanner } from "./scanner.js";

export class RecordFile {
  #scanner: Promise<Scanner> | undefined;
  /** A stream that can be read only once gives these again after a preview. */
  readonly #previewed: Found[] = [];

  constructor(readonly input: SourceFile) {}

  /** Begins to read and inflate. A failure comes out when the records are asked for. */
  start(buffers?: Buffers): Promise<Scanner> {
    this.#scanner ??= scanInput(this.input, buffers);
    this.#scanner.catch(() => undefined);
    return this.#scanner;
  }

  async next(buffers: Buffers): Promise<Found | undefined> {
    return this.#previewed.shift() ?? (await this.start(buffers)).next();
  }

  /** Goes through the file from its start, and leaves all of it to `next`. */
  async *preview(): AsyncGenerator<Found, void> {
    if (!this.input.isOneWay) return yield* await scanInput(this.input);
    const scanner = await this.start();
    for (let found; (found = await scanner.next());) {
      this.#previewed.push("error" in found ? found : { ...found, bytes: found.bytes.slice() });
      yield found;
    }
  }

  async close(): Promise<void> {
    const scanner = await this.#scanner?.catch(() => undefined);
    await scanner?.close();
  }
}

// Writes a converted model as a model.json and its shards, which take their places together.
import { absolutePath, requireNode } from "../../io/node.js";
import { commitAll, createSink, type Sink, writeError } from "../../io/output.js";
import { split } from "../../io/tree.js";
import { quote } from "../../runtime/errors.js";
import type { Converted } from "./convert.js";
import type { TfjsWeightSpec } from "./index.js";

/** A browser caches files of up to this size. */
const SHARD_BYTES = 4 << 20;

class ShardWriter {
  readonly names: string[] = [];
  readonly sinks: Sink[] = [];
  #room = 0;

  /** `path` is that of the JSON. */
  constructor(readonly path: string) {}

  async startShard(): Promise<void> {
    await this.sinks.at(-1)?.finish();
    const path = `${this.path.replace(/\.json$/i, "")}.shard${this.names.length + 1}.bin`;
    this.sinks.push(await createSink(path));
    this.names.push(split(path)[1]);
    this.#room = SHARD_BYTES;
  }

  async write(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length;) {
      if (this.#room === 0) await this.startShard();
      const piece = bytes.subarray(at, at + this.#room);
      await this.sinks.at(-1)?.write(piece);
      this.#room -= piece.length;
      at += piece.length;
    }
  }
}

function makeFolder(folder: string): void {
  try {
    requireNode().getBuiltinModule("node:fs").mkdirSync(folder, { recursive: true });
  } catch (cause) {
    throw writeError(quote(folder), cause);
  }
}

export async function writeTfjsModel(target: string, { weights, ...model }: Converted): Promise<void> {
  const path = absolutePath(target);
  makeFolder(split(path)[0]);
  const shards = new ShardWriter(path);
  const { sinks } = shards;
  try {
    await shards.startShard();
    const specs: TfjsWeightSpec[] = [];
    for await (const { spec, bytes } of weights) {
      specs.push(spec);
      await shards.write(bytes);
    }
    const json = { ...model, weightsManifest: [{ paths: shards.names, weights: specs }] };
    sinks.push(await createSink(path));
    await sinks.at(-1)?.write(new TextEncoder().encode(JSON.stringify(json)));
    await commitAll(sinks);
  } catch (error) {
    for (const sink of sinks) await sink.abort(error);
    throw error;
  }
}

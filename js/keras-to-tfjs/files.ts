// Lays a converted model out as the files that `tf.loadLayersModel` fetches.
import { joinBytes } from "../io/data.js";
import type { Converted, TfjsWeightSpec } from "./index.js";

/** A browser caches files of up to this size. */
const SHARD_BYTES = 4 << 20;

interface TfjsFile {
  name: string;
  bytes: Uint8Array;
}

/** The shards, and last the JSON, which is called `name`. They belong in one folder. */
export async function* tfjsFilesOf(
  { weights, ...rest }: Converted,
  name = "model.json",
): AsyncGenerator<TfjsFile> {
  const group = { paths: [] as string[], weights: [] as TfjsWeightSpec[] };
  const pieces: Uint8Array[] = [];
  let room = SHARD_BYTES;
  function takeShard(): TfjsFile {
    const path = `${name.replace(/\.json$/i, "")}.shard${group.paths.length + 1}.bin`;
    group.paths.push(path);
    room = SHARD_BYTES;
    return { name: path, bytes: joinBytes(pieces.splice(0)) };
  }
  for await (const { specs, bytes } of weights) {
    for (const spec of specs) group.weights.push(spec);
    for (let at = 0; at < bytes.length;) {
      if (room === 0) yield takeShard();
      const piece = bytes.subarray(at, at + room);
      pieces.push(piece);
      room -= piece.length;
      at += piece.length;
    }
  }
  if (pieces.length > 0) yield takeShard();
  const json = JSON.stringify({ ...rest, weightsManifest: [group] });
  yield { name, bytes: new TextEncoder().encode(json) };
}

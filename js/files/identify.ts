import { TensorProtoError } from "../errors.js";
import type { Data } from "./io/data.js";
import { type Container, CONTAINERS, parse } from "./module.js";

/** Enough to tell every container by. */
export const HEAD_BYTES = 1 << 16;
/** A table's footer. */
const TAIL_BYTES = 48;

export const readHead = (data: Data): Promise<Uint8Array> =>
  data.read(0, Math.min(data.size, HEAD_BYTES));

export const readTail = (data: Data): Promise<Uint8Array> =>
  data.read(Math.max(0, data.size - TAIL_BYTES), Math.min(data.size, TAIL_BYTES));

export function identifyEnds(head: Uint8Array, tail: Uint8Array = new Uint8Array(0)): Container {
  const index = parse(head, (wasm, input, host) =>
    wasm.identifyContainer(...input, host.hold(tail), tail.length),
  );
  return CONTAINERS[index] as Container;
}

export async function identify(data: Data): Promise<Container> {
  const head = await readHead(data);
  return identifyEnds(head, head.length < data.size ? await readTail(data) : undefined);
}

export function unknownFormat(found = "bytes of no known format"): TensorProtoError {
  return new TensorProtoError(
    "WRONG_FORMAT",
    `expected a file of TensorFlow tensors, found ${found}. A checkpoint's data shard opens only with its .index file; for anything else, name the format`,
  );
}

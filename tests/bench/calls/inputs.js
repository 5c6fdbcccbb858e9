import { tensor } from "tensorproto";
import { Random } from "../../support/random.js";

const random = new Random(1);

export const floats = (count) => Float32Array.from({ length: count }, random.float);
export const doubles = (count) =>
  Array.from({ length: count }, () => random.float() + random.float() / 2 ** 32);
export const bytes = (count) => random.bytes(count);
export const words = (count) => Array.from({ length: count }, () => random.uint32().toString(36));

export const vectorOf = (size) => tensor(floats(size));

// These are the glue between a typed array and a message of protobufjs.
export const shapeOf = (size) => ({ dim: [{ size: 1 }, { size }] });
export const bytesOf = (data) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
export const toFloats = (content) => new Float32Array(new Uint8Array(content).buffer);

/** The height and width of a picture that has about `count` values in three channels. */
export function sidesOf(count) {
  const height = Math.max(1, Math.round(Math.sqrt(count / 3)));
  return [height, Math.max(1, Math.round(count / 3 / height))];
}

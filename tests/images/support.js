import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decodeImage } from "tensorproto/images";
import { failsWith } from "../support/errors.js";

/** The pictures and answers that tests/tensorflow/make_pictures.py wrote. */
export function readPictures(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines
    .map((line) => JSON.parse(line))
    .map((picture) => ({ ...picture, bytes: Buffer.from(picture.base64, "base64") }));
}

export const PICTURES = readPictures(new URL("../fixtures/pictures.jsonl", import.meta.url));

function digestOf({ shape, data }) {
  return `${shape} ${createHash("sha256").update(data).digest("hex").slice(0, 12)}`;
}

export function testAgainstTensorFlow(pictures) {
  for (const { name, bytes, byDType } of pictures) {
    for (const [dtype, { byChannels, bySize }] of Object.entries(byDType)) {
      test(`${name} has TensorFlow's pixels as ${dtype}`, () => {
        for (const [channels, answer] of Object.entries(byChannels)) {
          const decode = () => decodeImage(bytes, { dtype, channels: Number(channels) });
          if (answer === null) assert.throws(decode, failsWith("UNSUPPORTED", /channels/));
          else assert.equal(digestOf(decode()), answer, `with ${channels} channels`);
        }
        for (const [sides, answer] of Object.entries(bySize)) {
          const size = sides.split(",").map(Number);
          assert.equal(digestOf(decodeImage(bytes, { dtype, size })), answer);
        }
      });
    }
  }
}

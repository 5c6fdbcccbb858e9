import { readFileSync } from "node:fs";
import { fixture } from "../../support/corpus.js";

export default [
  ...["deflated.npz", "zip64.npz"].map((path) => readFileSync(fixture(`models/${path}`))),
  Buffer.from("\x02\0\0\0ab\0\0\0\0\x01\0\0\0c"),
];

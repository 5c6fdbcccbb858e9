import { readFileSync } from "node:fs";
import { fixture } from "../../support/corpus.js";

export default ["half", "int8", "int4", "sparse", "outside", "branches", "blocks"].map((name) =>
  readFileSync(fixture(`tflite/${name}.tflite`)),
);

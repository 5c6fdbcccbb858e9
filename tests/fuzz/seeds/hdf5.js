import { readFileSync } from "node:fs";
import { samplesIn } from "../../files/support.js";
import { fixture } from "../../support/corpus.js";

// The archive is not compressed, and the pickle reader stops at the end of a member.
const pickled = readFileSync(fixture("cases/names/seq_npz.keras"));
const members = [...pickled.toString("latin1").matchAll(/\x93NUMPY/g)];

export default [
  ...samplesIn("../hdf5", /\.h5$/),
  ...samplesIn("../cases/hdf5"),
  ...members.map(({ index }) => pickled.subarray(index)),
];

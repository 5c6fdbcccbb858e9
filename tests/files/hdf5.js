import assert from "node:assert/strict";
import { slice } from "tensorproto";
import { failsWith } from "../support/errors.js";
import { hashOf, list } from "./support.js";

/** `expected` is what make_hdf5.py records for a file: for each dataset a hash, or a refusal. */
export async function assertReadsAsH5py(source, expected) {
  const entries = await list(source);
  assert.deepEqual(entries.map(({ name }) => name).sort(), Object.keys(expected).sort());
  for (const entry of entries) {
    const wanted = expected[entry.name];
    if (typeof wanted === "string") {
      await assert.rejects(entry.read(), failsWith("UNSUPPORTED", new RegExp(wanted)));
      continue;
    }
    const whole = await entry.read();
    assert.deepEqual([whole.dtype, whole.shape, hashOf(whole)], wanted, entry.name);
    const part = ["[...]", "[-2:]", "[1:, 1:5]"][entry.shape.length];
    assert.deepEqual(await entry.read({ slice: part }), slice(whole, part), entry.name);
  }
}

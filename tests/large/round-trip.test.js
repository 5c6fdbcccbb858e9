// Needs about 8 GB of memory, so it runs only by `npm test -- tests/large`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, encode, equals, toArray } from "tensorproto";
import { watchHeaps } from "../support/heap.js";

const heaps = watchHeaps();

for (const storage of ["content", "fields"]) {
  test(`1.9 GB round-trips as ${storage}`, () => {
    const data = new Int32Array(475_000_000);
    // From 2^21 to 2^28 a varint has four bytes, as the element does.
    for (let i = 0; i < data.length; i++) data[i] = 2 ** 21 + (i % 200_000_001);
    const tensor = { dtype: "int32", shape: [475_000, 1000], data };
    const bytes = encode(tensor, { storage });
    assert.ok(bytes.length > 1.9e9);
    assert.ok(equals(decode(bytes), tensor));
    assert.deepEqual(toArray(decode(bytes, { slice: "474999,1:999,1" })), [[data.at(-1)]]);
    assert.ok(heaps.largest() <= 32e6);
  });
}

/* global expect, test */
const { decode, encode, tensor, TensorProtoError } = require("tensorproto");
const { open } = require("tensorproto/files");
const { everything } = require("./everything.js");

test("every entry point works", async () => {
  expect(await everything()).toBe(require("./expected.json"));
});

test("results equal arrays that a test makes", () => {
  for (const made of [tensor(["a"]), tensor(new Float32Array(100_000))]) {
    expect(decode(encode(made))).toEqual(made);
  }
  expect(tensor("a").data).toEqual([Uint8Array.of(97)]);
});

test("entry points share one error class", async () => {
  await expect(open(42)).rejects.toBeInstanceOf(TensorProtoError);
});

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import {
  cast,
  decode,
  decodeDelimited,
  encode,
  encodeDelimited,
  encodeSlice,
  tensor,
} from "tensorproto";
import compileCodec from "../../dist/generated/codec.js";
import { Module } from "../../dist/wasm/module.js";
import { fromBase64 } from "../support/bytes.js";
import { readCorpus, UNSAFE_SIZE } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";

const SAMPLE = tensor([[1, 2, 3]], { dtype: "int32" });
const BYTES = encode(SAMPLE);

test("results can be cloned, and never change after later calls", () => {
  const valid = readCorpus("tensors").filter(({ name, expect }) => expect && name !== UNSAFE_SIZE);
  const results = [encodeSlice("1,2"), cast(SAMPLE, "int8")];
  const copies = structuredClone(results);
  for (const { proto } of valid) {
    const decoded = decode(fromBase64(proto));
    results.push([decoded, encode(decoded)]);
    copies.push(structuredClone(results.at(-1)));
  }
  // This one makes the heap grow.
  const empty = { typeName: "", metadata: new Uint8Array(), tensors: [] };
  decode(encode({ dtype: "variant", shape: [100_000], data: Array(100_000).fill(empty) }));
  assert.deepEqual(results, copies);
});

test("shared buffers work in both directions, and results are not shared", () => {
  for (const count of [3, 50_000]) {
    const data = new Int32Array(new SharedArrayBuffer(4 * count)).fill(7);
    const bytes = encode({ dtype: "int32", shape: [count], data });
    const shared = new SharedArrayBuffer(bytes.length);
    new Uint8Array(shared).set(bytes);
    const decoded = decode(shared);
    assert.deepEqual(decoded.data, new Int32Array(count).fill(7));
    assert.ok(decoded.data.buffer instanceof ArrayBuffer && bytes.buffer instanceof ArrayBuffer);
  }
});

test("detached buffers are refused", () => {
  const detach = (view) => (structuredClone(view.buffer, { transfer: [view.buffer] }), view);
  const { buffer } = detach(BYTES.slice());
  const dataView = detach(new DataView(BYTES.slice().buffer));
  for (const input of [detach(BYTES.slice()), buffer, dataView]) {
    assert.throws(() => decode(input), failsWith("INVALID_ARGUMENT", /detached/));
  }
  assert.throws(
    () => encode({ ...SAMPLE, data: detach(SAMPLE.data.slice()) }),
    failsWith("INVALID_ARGUMENT", /detached/),
  );
  assert.throws(
    () => encode({ dtype: "string", shape: [], data: [detach(BYTES.slice())] }),
    failsWith("INVALID_ARGUMENT", /detached/),
  );

  const stream = encodeDelimited([SAMPLE, SAMPLE]);
  const tensors = decodeDelimited(stream);
  assert.deepEqual(tensors.next().value, SAMPLE);
  detach(stream);
  assert.throws(() => tensors.next(), failsWith("INVALID_ARGUMENT", /detached/));
  assert.deepEqual(decode(BYTES), SAMPLE);
});

test("values from another realm work", () => {
  const foreign = runInNewContext(
    `({ bytes: Uint8Array.of(${BYTES}), tensor: { dtype: "int32", shape: [1, 3], data: Int32Array.of(1, 2, 3) }, rows: [[1, 2, 3]] })`,
  );
  assert.deepEqual(decode(foreign.bytes), SAMPLE);
  assert.deepEqual(decode(foreign.bytes.buffer), SAMPLE);
  assert.deepEqual(encode(foreign.tensor), BYTES);
  assert.deepEqual(tensor(foreign.rows, { dtype: "int32" }), SAMPLE);
});

test("iterators and getters may call back into the codec", () => {
  function* recode(stream) {
    for (const each of decodeDelimited(stream)) yield decode(encode(each));
  }
  const stream = encodeDelimited([SAMPLE, tensor("a"), SAMPLE]);
  assert.deepEqual(encodeDelimited(recode(stream)), stream);
  const lazy = new Proxy(SAMPLE, { get: (_, key) => decode(BYTES)[key] });
  assert.deepEqual(encode(lazy), BYTES);
});

test("nothing is logged, and no code is generated from strings", () => {
  const script = `
    import { decode, decodeTensorInfo } from "tensorproto";
    for (const [read, bytes] of [[decode, [8, 20, 114, 3, 10, 1, 255]], [decodeTensorInfo, [10, 1, 255]]]) {
      try { read(Uint8Array.from(bytes)); } catch (error) { console.log(error.code); }
    }`;
  const args = ["--disallow-code-generation-from-strings", "--input-type=module", "-e", script];
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    cwd: import.meta.dirname,
  });
  assert.deepEqual([stdout, stderr], ["MALFORMED\nMALFORMED\n", ""]);
});

test("a trap is reported as our own bug, and the next call has a new instance", () => {
  const module = new Module(compileCodec);
  const instanceNow = () => module.call((wasm) => wasm);
  const first = instanceNow();
  assert.equal(instanceNow(), first);
  const trap = () => {
    throw new WebAssembly.RuntimeError("memory access out of bounds");
  };
  assert.throws(() => module.call(trap), failsWith("INTERNAL", /bug.*out of bounds/));
  assert.notEqual(instanceNow(), first);
});

test("a module whose memory cannot grow says so, and works again", () => {
  const script = `
    import { formatElements, tensor } from "tensorproto";
    const many = tensor(new Float64Array(1 << 21).fill(Math.PI));
    try { formatElements(many); } catch (error) { console.log(error.code); }
    console.log(formatElements(tensor([1]))[0]);`;
  const args = ["--wasm-max-mem-pages=200", "--input-type=module", "-e", script];
  const { stdout } = spawnSync(process.execPath, args, {
    encoding: "utf8",
    cwd: import.meta.dirname,
  });
  assert.equal(stdout, "OUT_OF_MEMORY\n1\n");
});

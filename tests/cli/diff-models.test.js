// What `diff` says has changed between two models.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { updateWeights, writeTensors } from "tensorproto/files";
import { aCase } from "../files/support.js";
import { concat, field, varintField } from "../support/bytes.js";
import { run, sample, save, scratch, succeed } from "./support.js";

const at = (path) => join(scratch, path);
const diff = (...args) => run(["diff", ...args]).out;
const answer = (name) => aCase(`answers/${name}`);

test("a setting, an operation and metadata are named, with both values", async () => {
  assert.match(
    diff(answer("relu.keras"), answer("relu6.keras")),
    /^config:\n {2}hidden\.activation: relu → relu6\ndiff/,
  );
  assert.match(
    diff(answer("relu_export"), answer("relu6_export")),
    /^operations:\n {2}m_1\/hidden_1: Relu → Relu6\nnot/,
  );
  const { changes } = JSON.parse(diff(answer("relu.keras"), answer("relu6.keras"), "--json"));
  assert.deepEqual(changes, [
    { what: "config", subject: "hidden.activation", a: "relu", b: "relu6" },
  ]);

  const graph = (size) =>
    save(
      `${size}.pbtxt`,
      `node { name: "n" op: "Pool" attr { key: "k" value { list { i: ${size} } } } }`,
    );
  assert.match(diff(graph(2), graph(3)), /^ {2}n\.k: \[2\] → \[3\]$/m);
  for (const license of ["MIT", "BSD"])
    await writeTensors(at(`${license}.safetensors`), { w: tensor(1) }, { metadata: { license } });
  assert.match(diff("MIT.safetensors", "BSD.safetensors"), /^metadata:\n {2}license: MIT → BSD$/m);
});

test("an ONNX operation is named", () => {
  const model = (op) => {
    const node = field(1, field(2, Buffer.from("y")), field(4, Buffer.from(op)));
    return save(`${op}.onnx`, concat(varintField(1, 9), field(7, node), field(8)));
  };
  assert.match(diff(model("Relu"), model("Tanh")), /^operations:\n {2}y: Relu → Tanh$/m);
});

test("a TFLite operation's option is named", () => {
  const [a, b] = ["float", "relu6"].map((name) => aCase(`../tflite/${name}.tflite`));
  assert.match(diff(a, b), /^operations:\n {2}\S+\.activation: relu → relu6$/m);
});

test("a field of a graph that we do not know is compared too", () => {
  const graph = readFileSync(sample("graph/frozen.pb"));
  const [a, b] = [1, 2].map((value) =>
    save(`newer${value}.pb`, concat(graph, varintField(111, value))),
  );
  assert.match(diff(a, b), /^unknown parts:/);
  succeed("diff", a, a);
});

test("a field of a tensor that we do not know is compared too", () => {
  const [a, b] = [1, 2].map((value) =>
    save(`newer-tensor${value}.pb`, concat(encode(tensor([1, 2])), varintField(111, value))),
  );
  assert.match(diff(a, b), /^unknown parts:/);
  succeed("diff", a, a);
});

test("a single value is printed for both", () => {
  const [a, b] = [0, 0.5].map((value) => save(`${value}.pb`, encode(tensor(value))));
  assert.equal(diff(a, b), "0 → 0.5\ndifferent: 1 of 1 tensor\n");
});

test("weights are a table, with the worst first", async () => {
  const write = (name, values) =>
    writeTensors(
      at(name),
      Object.entries(values).map(([key, each]) => [key, tensor(each)]),
    );
  await write("before.npz", { slight: [300, 400], zero: [0, 0], far: [3, 4], broken: [1, 1] });
  await write("after.npz", { slight: [300, 405], zero: [0, 1], far: [3, 14], broken: [1, NaN] });
  const rows = diff("before.npz", "after.npz")
    .split("\n")
    .slice(1, 5)
    .map((row) => row.split(/ {2,}/));
  assert.deepEqual(
    rows.map((row) => [row[0], row[4]]),
    [
      ["broken", "not finite"],
      ["far", "2"],
      ["zero", "was zero"],
      ["slight", "0.01"],
    ],
  );
  assert.equal(rows[1][3], "10");
});

test("the relative norm is right for every length and dtype, beside a NaN that both have", async () => {
  const expected = {};
  const [before, after] = [{}, {}];
  for (const dtype of ["float16", "float32", "float64", "int64"]) {
    for (const count of [4, 25, 10_000]) {
      const same = dtype === "int64" || count === 4 ? [] : [NaN];
      const name = `${dtype}_${count}`;
      before[name] = tensor([...same, ...Array(count).fill(2)], { dtype });
      after[name] = tensor([...same, 5, ...Array(count - 2).fill(2), 6], { dtype });
      expected[name] = String(5 / Math.sqrt(4 * count));
    }
  }
  await writeTensors(at("before.safetensors"), before);
  await writeTensors(at("after.safetensors"), after);
  const rows = diff("before.safetensors", "after.safetensors").split("\n").slice(1, 13);
  const found = rows.map((row) => row.split(/ {2,}/)).map((row) => [row[0], row[4]]);
  assert.deepEqual(Object.fromEntries(found), expected);
});

test("an export's weight is shown once, and the optimizer's state in one line", async () => {
  const reloaded = (name) => aCase(`names/reloaded/${name}`);
  await updateWeights(reloaded("export"), at("export"), { "dense_3/bias": tensor([9]) });
  assert.equal(diff(reloaded("export"), "export").match(/dense_3\/bias/g).length, 1);
  const args = [reloaded("model.keras"), reloaded("epoch05.keras")];
  assert.deepEqual(diff(...args).match(/^.*(optimizer|adam).*$/gm), [
    "optimizer's state: 17 of 18 tensors differ (--full lists them)",
  ]);
  assert.equal(diff(...args, "--full").match(/^adam/gm).length, 17);
});

test("a model is the same after a reload, and close after quantization", () => {
  succeed("diff", aCase("pairs/blocks.keras"), aCase("pairs/blocks_reloaded.keras"));
  for (const [a, b] of [
    ["../tflite/float.tflite", "../tflite/int8.tflite"],
    ["quantized/float.keras", "quantized/int8.keras"],
  ]) {
    succeed("diff", aCase(a), aCase(b), "--dequantize", "--atol", "0.01");
    assert.match(diff(aCase(a), aCase(b), "--dequantize"), /^WEIGHT/);
  }
});

test("what cannot be read is never the same", () => {
  cpSync(answer("relu_export"), at("bare"), { recursive: true });
  rmSync(at("bare/variables"), { recursive: true });
  const { status, out } = run(["diff", "bare", "bare"]);
  assert.match(out, /^cannot be read: the missing variables of bare\n.*\nunknown: /m);
  assert.equal(status, 2);
});

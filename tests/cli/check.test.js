// What fails `check`, where it makes entries only for the records that need a closer look.
import assert from "node:assert/strict";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { toText } from "tensorproto/messages";
import { pointsOf } from "../events/support.js";
import { fileOf, floats, NO_LIST, numbered, range, strings } from "../examples/support.js";
import { example } from "../files/formats.js";
import { concat, field } from "../support/bytes.js";
import { run, save } from "./support.js";

function check(name, content) {
  const { status, out } = run(["check", save(name, content), "--json"]);
  return { status, ...JSON.parse(out) };
}

test("a fault among many sound Examples is found, and all are counted", () => {
  const sound = (first) => numbered(2000, first, () => ({ x: floats(1, 2), none: NO_LIST }));
  const faulty = [
    example({ x: floats(...range(20_000), NaN) }),
    example({ t: strings(encode(tensor([-Infinity]))) }),
    example({ id: field(3, field(1, new Uint8Array(11).fill(0x80, 0, 10))) }),
  ];
  const { status, checked, tensors, unlisted } = check(
    "a.tfrecord",
    fileOf([...sound(0), ...faulty, ...sound(2000)]),
  );
  assert.deepEqual(
    tensors.map(({ record, source }) => `${record} ${source}`),
    ["2000 feature", "2001 embedded", "2002 feature"],
  );
  assert.deepEqual([status, checked], [1, 8004]);
  assert.deepEqual(unlisted, [{ what: "features without a list", count: 4000 }]);
});

test("a NaN among a log's scalars is found", () => {
  const log = concat(range(100).map((step) => pointsOf("loss", [step, step === 70 ? NaN : 1])));
  const { checked, tensors } = check("events.out.tfevents.1", log);
  assert.deepEqual([checked, tensors.map(({ step }) => step)], [100, [70]]);
});

test("a graph's bounds and masks pass, and its frozen weights do not", () => {
  const constants = {
    bound: -Infinity,
    mask: [0, -Infinity, 0, 0],
    kernel: [0.5, Infinity, 0.25],
    bias: [NaN, NaN],
  };
  const nodes = Object.entries(constants).map(
    ([name, values]) =>
      `node { name: "${name}" op: "Const" attr { key: "value" value { tensor { ${toText(tensor(values))} } } } }`,
  );
  const { tensors, infiniteConstants } = check("frozen.pbtxt", nodes.join("\n"));
  assert.deepEqual([tensors.map(({ name }) => name), infiniteConstants], [["kernel", "bias"], 2]);
  assert.equal(check("masks.pbtxt", nodes.slice(0, 2).join("\n")).status, 0);
});

// No format may hold anything in silence. Each needs a sample here, and no word in that may change
// without a change in what is listed, read or reported, or else an error.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { encode, encodeDelimited, encodeSlice, encodeTensorInfo, tensor } from "tensorproto";
import { open, writeRecords } from "tensorproto/files";
import { encodeOnnxTensor } from "tensorproto/onnx";
import { REGISTRY } from "../../dist/files/formats/index.js";
import { concat, field, utf8, varintField } from "../support/bytes.js";
import { fixture } from "../support/corpus.js";
import { Random } from "../support/random.js";
import { example, mapEntry } from "./formats.js";
import { list } from "./support.js";

const MAX_WORDS = 25;
/** A constant repeats its dtype, and TensorFlow notes how it came to trace each function. */
const HINTS = /^(dtype|lower|merge|manual|specified|identity|kEagerRuntime)$/;

const stored = (path) => [new File([readFileSync(fixture(path))], basename(path))];
const made = (bytes, name = "sample") => [new File([bytes], name)];
const text = (number, value) => field(number, utf8(value));

const words = encode(tensor(["some", "words"]));
const anExample = example({ label: field(1, text(1, "heron")), bare: new Uint8Array(0) });
const aGraph = concat(
  field(1, text(1, "input"), text(2, "Placeholder"), text(4, "/device:CPU")),
  field(1, text(1, "act"), text(2, "Relu"), text(3, "input"), mapEntry(5, "mode", text(2, "fast"))),
);
const aMetaGraph = concat(
  field(1, text(4, "serve")),
  field(2, aGraph),
  mapEntry(4, "main_op", field(1, text(1, "start"))),
  mapEntry(5, "predict", mapEntry(1, "image", text(1, "input:0")), text(3, "method")),
);
const aTfjsModel = {
  format: "layers-model",
  modelTopology: { class_name: "Sequential", config: { activation: "relu" } },
  trainingConfig: { loss: "hinge" },
  userDefinedMetadata: { labels: ["heron"] },
  weightsManifest: [],
};

/**
 * For each row of the registry, by its first name: files, of which the first is changed, and the
 * words in it that say nothing of the model.
 */
const SAMPLES = {
  tensor: [[made(words)]],
  "tensor-stream": [[made(encodeDelimited([tensor(["some", "words"])]))]],
  "tensor-info": [
    [
      made(
        encodeTensorInfo({ dtype: "bool", shape: [], encoding: { kind: "dense", name: "mask" } }),
      ),
    ],
    [made(encodeSlice("0,1"))],
  ],
  tfrecord: [
    [made(writeRecords([anExample]))],
    [stored("files/serving/tf_serving_warmup_requests")],
  ],
  example: [[made(anExample)]],
  graph: [[made(aGraph)], [made(aMetaGraph)], [stored("files/graph/frozen.pb"), HINTS]],
  "saved-model": [[made(concat(varintField(1, 1), field(2, aMetaGraph)), "saved_model.pb")]],
  "checkpoint-v1": [[stored("files/checkpoint_v1/dtypes.ckpt")]],
  "predict-request": [
    [stored("files/serving/predict_request.pb")],
    [stored("files/serving/model_metadata_response.pb"), /^(type|googleapis)$/],
  ],
  npy: [[stored("files/npy/bytes.npy")]],
  "tfrecord-example-list": [
    [made(writeRecords([concat(field(1, anExample), field(2, anExample))]))],
  ],
  // A ZIP archive has each name twice, and its directory decides.
  npz: [[stored("models/stored.npz"), /./]],
  safetensors: [[stored("cases/left-out/meta.safetensors")]],
  tfjs: [[made(JSON.stringify(aTfjsModel), "model.json")]],
  keras: [[stored("cases/left-out/vocabA.keras"), /./]],
  hdf5: [[stored("models/sequential.h5"), /./]],
  onnx: ["consts", "ml", "relu"].map((name) => [stored(`cases/left-out/${name}.onnx`)]),
  "onnx-tensor": [
    [made(concat(encodeOnnxTensor(tensor([1]), { name: "bias" }), text(12, "note")))],
  ],
  tflite: [[stored("tflite/branches.tflite")], [stored("tflite/int8.tflite"), /^labels$/]],
};

/** All that a user can learn of the files. */
async function allOf(files, format) {
  const file = await open(files, { format, onWarning: () => undefined });
  const tensors = [];
  for await (const entry of file) tensors.push([{ ...entry }, await entry.read()]);
  const unlisted = {};
  for (const { what, digest } of (await file.summary()).unlisted) unlisted[what] = await digest();
  return { format: file.format, tensors, unlisted };
}

async function silentWords([file, ...others], before) {
  const bytes = Buffer.from(await file.arrayBuffer());
  const found = [...bytes.toString("latin1").matchAll(/[A-Za-z]{4,}/g)];
  const random = new Random(1);
  while (found.length > MAX_WORDS) found.splice(random.below(found.length), 1);
  const silent = [];
  for (const { 0: word, index } of found) {
    const changed = Buffer.from(bytes);
    changed[index + 2] = word[2] === "x" ? 0x79 : 0x78;
    const after = await allOf([new File([changed], file.name), ...others], before.format).catch(
      (error) => assert.equal(error.name, "TensorProtoError", error.stack),
    );
    if (isDeepStrictEqual(after, before)) silent.push(word);
  }
  return silent;
}

for (const { names, besides } of REGISTRY.filter((row) => row.open && row.names.length > 0)) {
  test(`${names[0]} declares and reports what it holds`, async () => {
    assert.ok(SAMPLES[names[0]], "every format needs a sample");
    const reported = new Set();
    for (const [files, idle] of SAMPLES[names[0]]) {
      const before = await allOf(files);
      assert.ok(names.includes(before.format), before.format);
      for (const what of Object.keys(before.unlisted)) reported.add(what);
      const silent = await silentWords(files, before);
      assert.deepEqual(
        silent.filter((word) => !idle?.test(word)),
        [],
      );
    }
    assert.deepEqual(
      [...reported].filter((what) => !besides.includes(what)),
      [],
    );
  });
}

describe("ONNX", () => {
  const modelOf = (graph, ...rest) =>
    concat(varintField(1, 9), text(2, "test"), field(7, ...graph), field(8), ...rest);
  const node = (op, output, ...attributes) =>
    field(
      1,
      text(2, output),
      text(4, op),
      attributes.map((each) => field(5, each)),
    );
  const namesIn = async (bytes) =>
    (await list(bytes)).map((entry) => [entry.function, entry.name].filter(Boolean).join(": "));
  const one = encodeOnnxTensor(tensor([1]));

  test("the lists of a machine-learning operation are tensors", async () => {
    const [coefficients, intercepts] = await list(fixture("cases/left-out/ml.onnx"));
    assert.deepEqual(
      [coefficients.name, await coefficients.read()],
      ["y/coefficients", tensor([1.5, 2.5])],
    );
    assert.deepEqual([intercepts.name, await intercepts.read()], ["y/intercepts", tensor([0.5])]);
  });

  test("so are the tensors in any attribute, subgraph or function", async () => {
    const table = concat(text(1, "table"), field(5, one));
    const graph = [
      node("Custom", "a", table, concat(text(1, "many"), field(10, one), field(10, one))),
      node("Loop", "b", concat(text(1, "body"), field(6, node("Custom", "c", table)))),
    ];
    const aFunction = field(25, text(1, "Own"), field(11, table));
    assert.deepEqual(await namesIn(modelOf(graph, aFunction)), [
      "a/table",
      "a/many/0",
      "a/many/1",
      "b/body: c/table",
      "Own: default/table",
    ]);
  });

  test("a setting or an operator set changes only its own digest", async () => {
    const alpha = (value) => [node("Elu", "y", concat(text(1, "alpha"), varintField(3, value)))];
    const { unlisted } = await allOf(modelOf(alpha(1)));
    const changedIn = async (bytes) =>
      Object.entries((await allOf(bytes)).unlisted).flatMap(([what, digest]) =>
        digest === unlisted[what] ? [] : what,
      );
    assert.deepEqual(await changedIn(modelOf(alpha(2))), ["operations"]);
    assert.deepEqual(await changedIn(modelOf(alpha(1), field(8, varintField(2, 3)))), [
      "operator sets",
    ]);
  });

  test("its inputs and outputs are a signature, and its properties metadata", async () => {
    const shape = field(2, field(1, text(2, "batch")), field(1, varintField(1, 3)));
    const value = (number, name) =>
      field(number, text(1, name), field(2, field(1, varintField(1, 7), shape)));
    const weight = field(5, encodeOnnxTensor(tensor([1]), { name: "w" }));
    const graph = [weight, value(11, "x"), value(11, "w"), value(12, "y")];
    const file = await open(modelOf(graph, field(14, text(1, "author"), text(2, "é"))));
    const { inputs, outputs } = file.metaGraphs[0].signatures.serving_default;
    const encoding = { kind: "dense", name: "x" };
    assert.deepEqual(inputs, {
      x: { dtype: "int64", shape: [null, 3], dimNames: ["batch", ""], encoding },
    });
    assert.deepEqual([Object.keys(outputs), file.metadata], [["y"], { author: "é" }]);
  });
});

test("a TensorFlow.js topology is the file's config", async () => {
  const file = await open(made(JSON.stringify(aTfjsModel), "model.json"));
  assert.deepEqual([file.config, file.metadata], [aTfjsModel.modelTopology, {}]);
});

test("the members of an .npz that are no arrays have a digest", async () => {
  const renamed = (name) => {
    const bytes = readFileSync(fixture("models/stored.npz"), "latin1");
    return allOf(made(Buffer.from(bytes.replaceAll("bool.npy", name), "latin1"), "a.npz"));
  };
  const [first, second] = [await renamed("note.txt"), await renamed("todo.txt")];
  assert.deepEqual(first.tensors, second.tensors);
  assert.notEqual(first.unlisted["other members"], second.unlisted["other members"]);
});

test("in a folder, parts that change files make a difference", async () => {
  const folderOf = (...names) =>
    names.map(
      (name, i) => new File([readFileSync(fixture(`cases/left-out/${name}.onnx`))], `${i}.onnx`),
    );
  const [first, second] = [
    await allOf(folderOf("relu", "sigmoid")),
    await allOf(folderOf("sigmoid", "relu")),
  ];
  assert.notEqual(first.unlisted.operations, second.unlisted.operations);
});

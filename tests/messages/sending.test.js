// What toMessage gives must arrive whole through every library that may send it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CodeGeneratorRequestSchema, CodeGeneratorResponseSchema } from "@bufbuild/protobuf/wkt";
import { decode, encode, tensor } from "tensorproto";
import { create, fromBinary, toBinary, toJson, toMessage } from "tensorproto/messages";
import { decodePredictRequest, PredictionService } from "tensorproto/serving";
import { root } from "../../tools/run.js";
import { fromBase64 } from "../support/bytes.js";
import { readCorpus } from "../support/corpus.js";
import { loadProtobufjs, loadService } from "../support/proto-loader.js";

/** Each is a tensor, and the options with which it is sent. */
const CASES = readCorpus("tensors")
  .filter(({ name, expect }) => expect && /^(written|variant|resource)\//.test(name))
  .map(({ proto }) => decode(encode(decode(fromBase64(proto)))))
  .flatMap((source) => [[source], [source, { storage: "fields" }]]);

/** `send` gives the tensor that arrives. A number in a list does not keep the payload of a NaN. */
function assertArrives(send) {
  assert.ok(CASES.length > 100);
  for (const [source, options] of CASES) {
    const arrived = send(toMessage(source, options));
    const comparable = (t) => (options ? { ...t, data: [...t.data] } : t);
    assert.deepEqual(comparable(arrived), comparable(source));
  }
}

for (const keepCase of [false, true]) {
  test(`through @grpc/proto-loader, keepCase ${keepCase}`, () => {
    const { requestSerialize } = loadService({ keepCase }).Predict;
    assertArrives((x) => decodePredictRequest(requestSerialize({ inputs: { x } })).inputs.x);
  });

  test(`through protobufjs, keepCase ${keepCase}`, () => {
    const type = loadProtobufjs({ keepCase });
    assertArrives((message) => decode(type.encode(type.fromObject(message)).finish()));
  });
}

/** Runs ts-proto as protoc would, on the schema of Predict. */
function generateTsProto(folder) {
  const withImports = (file) => [...file.dependencies.flatMap(withImports), file];
  const files = [...new Set(withImports(PredictionService.method.predict.input.file))];
  const request = create(CodeGeneratorRequestSchema, {
    fileToGenerate: files.map(({ proto }) => proto.name),
    protoFile: files.map(({ proto, dependencies }) => ({
      ...proto,
      dependency: dependencies.map((each) => each.proto.name),
    })),
    parameter: "esModuleInterop=true,importSuffix=.js",
  });
  const plugin = join(root, "node_modules/ts-proto/protoc-gen-ts_proto");
  const output = execFileSync(process.execPath, [plugin], {
    input: toBinary(CodeGeneratorRequestSchema, request),
  });
  for (const { name, content } of fromBinary(CodeGeneratorResponseSchema, output).file) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

const TS_PROTO_PROGRAM = `
  import { tensor } from "tensorproto";
  import { fromMessage, toMessage } from "tensorproto/messages";
  import { PredictRequest } from "./tensorflow/serving/predict.js";

  const x = toMessage(tensor([1, 2]));
  const whole: PredictRequest = { ...PredictRequest.create(), inputs: { x } };
  export const requests = [whole, PredictRequest.create({ inputs: { x } })];
  export const send = (x: ReturnType<typeof toMessage>) =>
    PredictRequest.encode(PredictRequest.fromPartial({ inputs: { x } })).finish();
  export const receive = (bytes: Uint8Array) => fromMessage(PredictRequest.decode(bytes).inputs.x);`;

test("through ts-proto, with no cast", async (t) => {
  mkdirSync(join(root, "build"), { recursive: true });
  const folder = mkdtempSync(join(root, "build/ts-proto-"));
  t.after(() => rmSync(folder, { recursive: true }));
  generateTsProto(folder);
  writeFileSync(join(folder, "main.ts"), TS_PROTO_PROGRAM);
  const options = [
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--rootDir",
    folder,
    "--outDir",
    join(folder, "out"),
  ];
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, ...options, join(folder, "main.ts")], { stdio: "inherit" });
  const { send, receive } = await import(pathToFileURL(join(folder, "out/main.js")));
  assertArrives((message) => decodePredictRequest(send(message)).inputs.x);
  assert.deepEqual(receive(send(toMessage(tensor([5n]), { storage: "fields" }))), tensor([5n]));
});

test("toJson writes the names of the .proto file if asked", () => {
  assert.deepEqual(toJson(tensor([1]), { useProtoFieldName: true }), {
    dtype: "DT_FLOAT",
    tensor_shape: { dim: [{ size: "1" }] },
    tensor_content: "AACAPw==",
  });
});

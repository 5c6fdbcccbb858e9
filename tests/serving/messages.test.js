import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { decode, encode, encodeTensorInfo, tensor, TensorProtoError } from "tensorproto";
import { open } from "tensorproto/files";
import { fromBinary, messageToJson, TensorInfoSchema } from "tensorproto/messages";
import * as serving from "tensorproto/serving";
import {
  bytesOf,
  concat,
  field,
  fromBase64,
  tensorProto,
  utf8,
  varintField,
} from "../support/bytes.js";
import { fixture, readCorpus, UNSAFE_SIZE } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { NUMERIC_DTYPES, Random } from "../support/random.js";

const { decodePredictRequest, decodePredictResponse, encodePredictRequest, encodePredictResponse } =
  serving;
const { checkInputs, decodeModelMetadata, encodeModelMetadata } = serving;

const sample = (name) => new Uint8Array(readFileSync(fixture(`files/serving/${name}`)));
const manifest = JSON.parse(readFileSync(fixture("files/manifest.json"), "utf8"));
const listed = (name) => manifest.files.find(({ path }) => path === `serving/${name}`);
const entry = (number, name, value) => field(number, field(1, utf8(name)), field(2, value));
const x = tensor(Float32Array.of(1, 2));

for (const [name, read, key] of [
  ["predict_request.pb", decodePredictRequest, "inputs"],
  ["predict_response.pb", decodePredictResponse, "outputs"],
]) {
  test(`${name} gives what TensorFlow reads`, () => {
    const { model_spec: spec, tensors } = listed(name);
    const message = read(sample(name));
    assert.deepEqual(
      [message.model, message.signature, message.version?.toString()],
      [spec.name, spec.signatureName, spec.version],
    );
    assert.equal(Object.keys(message[key]).length, tensors.length);
    for (const { name, shape, sha256 } of tensors) {
      assert.deepEqual(message[key][name].shape, shape);
      assert.equal(
        createHash("sha256").update(bytesOf(message[key][name].data)).digest("hex"),
        sha256,
      );
    }
  });
}

test("the sample response is written again byte for byte", () => {
  const bytes = sample("predict_response.pb");
  assert.deepEqual(
    encodePredictResponse(decodePredictResponse(bytes), { storage: "fields" }),
    bytes,
  );
});

test("model metadata gives the sample's signatures, and is written again", () => {
  const bytes = sample("model_metadata_response.pb");
  const metadata = decodeModelMetadata(bytes);
  const { signatures } = listed("model_metadata_response.pb");
  assert.deepEqual([metadata.model, metadata.version], ["sample", 724]);
  assert.deepEqual(Object.keys(metadata.signatures).sort(), Object.keys(signatures).sort());
  const asJson = (infos) =>
    Object.fromEntries(
      Object.entries(infos).map(([name, info]) => [
        name,
        messageToJson(TensorInfoSchema, fromBinary(TensorInfoSchema, encodeTensorInfo(info))),
      ]),
    );
  for (const { name, methodName, inputs, outputs } of Object.values(metadata.signatures)) {
    assert.deepEqual(
      { methodName, inputs: asJson(inputs), outputs: asJson(outputs) },
      signatures[name],
    );
  }
  assert.deepEqual(encodeModelMetadata(metadata), bytes);
});

test("a request has the bytes that the field numbers call for", () => {
  const request = { model: "m", version: 3, signature: "s", inputs: { x }, outputFilter: ["y"] };
  const spec = field(1, field(1, utf8("m")), field(2, varintField(1, 3)), field(3, utf8("s")));
  assert.deepEqual(
    encodePredictRequest(request),
    concat(spec, entry(2, "x", encode(x)), field(3, utf8("y"))),
  );
});

test("every dtype, storage and choice of version round-trips", () => {
  const random = new Random(11);
  const inputs = Object.fromEntries(
    [...NUMERIC_DTYPES, "string"].map((dtype) => [dtype, random.tensor(dtype)]),
  );
  inputs.large = random.tensor("float32", [100_000]);
  for (const choice of [{}, { version: 0 }, { version: 2n ** 63n - 1n }, { versionLabel: "é" }]) {
    for (const storage of ["auto", "content", "fields", "compact"]) {
      const request = { model: "m", ...choice, inputs, outputFilter: ["a", ""] };
      assert.deepEqual(decodePredictRequest(encodePredictRequest(request, { storage })), request);
      const response = { model: "m", ...choice, outputs: inputs };
      assert.deepEqual(
        decodePredictResponse(encodePredictResponse(response, { storage })),
        response,
      );
    }
  }
});

test("a tensor inside a response is read as a bare one is", () => {
  for (const { name, proto, expect } of readCorpus("tensors")) {
    const read = () => decodePredictResponse(entry(1, "y", fromBase64(proto))).outputs.y;
    if (expect && name !== UNSAFE_SIZE) {
      const [inside, bare] = [read(), decode(fromBase64(proto))];
      assert.deepEqual(
        [inside.shape, inside.data, inside.warnings?.length],
        [bare.shape, bare.data, bare.warnings?.length],
        name,
      );
    } else if (!name.includes("unregistered")) {
      assert.throws(
        read,
        (error) => error instanceof TensorProtoError && /^output "y": /.test(error.message),
        name,
      );
    }
  }
});

test("any name is only a name", () => {
  const names = ["__proto__", "constructor", "", "\ufeffa"];
  const bytes = encodePredictRequest({
    model: "m",
    inputs: new Map(names.map((name) => [name, x])),
  });
  const { inputs } = decodePredictRequest(bytes);
  assert.deepEqual(Object.keys(inputs), names);
  assert.equal(Object.getPrototypeOf(inputs), Object.prototype);
  assert.deepEqual(encodePredictRequest({ model: "m", inputs }), bytes);
  assert.deepEqual(
    checkInputs(inputs, { inputs: {} }).map(({ name }) => name),
    names,
  );
});

test("a name's last value wins, specs merge, and unknown fields are skipped", () => {
  const bytes = concat(
    field(1, field(1, utf8("m"))),
    entry(2, "x", encode(tensor(0))),
    field(6, utf8("client")),
    field(2, field(2, encode(x)), varintField(9, 1), field(1, utf8("x"))),
    field(1, field(3, utf8("s"))),
  );
  assert.deepEqual(decodePredictRequest(bytes), {
    model: "m",
    signature: "s",
    inputs: { x },
    outputFilter: [],
  });
});

test("maxBytes covers the whole message, and copy: false gives views", () => {
  const fill = tensorProto(4, [1000]);
  const bytes = concat(entry(1, "a", fill), entry(1, "b", fill));
  assert.equal(decodePredictResponse(bytes, { maxBytes: 2000 }).outputs.b.data.length, 1000);
  assert.throws(
    () => decodePredictResponse(bytes, { maxBytes: 1999 }),
    failsWith("LIMIT_EXCEEDED", /^output "b"/),
  );

  const response = encodePredictResponse({ outputs: { y: tensor(new Uint8Array(9)) } });
  assert.equal(
    decodePredictResponse(response, { copy: false }).outputs.y.data.buffer,
    response.buffer,
  );
  assert.notEqual(decodePredictResponse(response).outputs.y.data.buffer, response.buffer);
});

test("a 100 MB input is copied once", () => {
  const large = tensor(new Float32Array(25e6).fill(1));
  encodePredictRequest({ model: "m", inputs: { x } });
  const before = process.resourceUsage().maxRSS * 1024;
  const bytes = encodePredictRequest({ model: "m", inputs: { large } });
  assert.ok(bytes.length > 1e8);
  assert.ok(process.resourceUsage().maxRSS * 1024 - before < 1.5e8);
});

test("every cut of the samples decodes or fails cleanly", () => {
  for (const [name, read] of [
    ["predict_request.pb", decodePredictRequest],
    ["model_metadata_response.pb", decodeModelMetadata],
  ]) {
    const bytes = sample(name);
    let cuts = 0;
    for (let length = 0; length < bytes.length; length++) {
      try {
        read(bytes.subarray(0, length));
      } catch (error) {
        assert.match(error.code, /TRUNCATED|WRONG_FORMAT/);
        cuts++;
      }
    }
    assert.ok(cuts > bytes.length - 6);
  }
});

const manyNames = () =>
  concat(Array.from({ length: 100_001 }, (_, i) => field(1, field(1, utf8(`${i}`)))));
const versioned = () => encodePredictRequest({ model: "m", version: 1, inputs: { x } });
const request = (fields) => () => encodePredictRequest({ model: "m", inputs: { x }, ...fields });

for (const [what, run, code, pattern] of [
  [
    "a request as a response",
    () => decodePredictResponse(versioned()),
    "WRONG_FORMAT",
    /another serving message/,
  ],
  [
    "a response as a request",
    () => decodePredictRequest(sample("predict_response.pb")),
    "WRONG_FORMAT",
    /PredictRequest/,
  ],
  [
    "a request as metadata",
    () => decodeModelMetadata(versioned()),
    "WRONG_FORMAT",
    /signature_def/,
  ],
  ["a bare tensor", () => decodePredictResponse(encode(x)), "WRONG_FORMAT", /field 1 is a number/],
  [
    "a gRPC frame",
    () => decodePredictRequest(sample("predict_request.grpc")),
    "WRONG_FORMAT",
    /gRPC frame/,
  ],
  [
    "a name that is not UTF-8",
    () => decodePredictResponse(field(1, field(1, Uint8Array.of(255)))),
    "MALFORMED",
    /UTF-8/,
  ],
  ["too many names", () => decodePredictResponse(manyNames()), "LIMIT_EXCEEDED", /100000/],
  [
    "a slice option",
    () => decodePredictRequest(versioned(), { slice: "-" }),
    "INVALID_ARGUMENT",
    /slice/,
  ],
  ["no model", request({ model: undefined }), "INVALID_ARGUMENT", /model/],
  ["a misspelt key", request({ signatureName: "s" }), "INVALID_ARGUMENT", /signatureName/],
  ["a version and a label", request({ version: 1, versionLabel: "a" }), "INVALID_ARGUMENT", /both/],
  ["a fractional version", request({ version: 1.5 }), "INVALID_ARGUMENT", /version/],
  ["a list of inputs", request({ inputs: [x] }), "INVALID_ARGUMENT", /by name/],
  ["plain values", request({ inputs: { x: [1] } }), "INVALID_DTYPE", /^input "x"/],
  [
    "a wrong count",
    request({ inputs: { x: { ...x, shape: [3] } } }),
    "SIZE_MISMATCH",
    /^input "x"/,
  ],
  [
    "a signature without a name",
    request({ signature: { inputs: {} } }),
    "INVALID_ARGUMENT",
    /signature's name/,
  ],
]) {
  test(`refuses ${what}`, () => assert.throws(run, failsWith(code, pattern)));
}

test("JSON and text format have TensorFlow's own version and options", async () => {
  const json = await open(utf8('{"modelSpec": {"name": "m", "version": "3"}, "outputs": {}}'), {
    format: "predict-response",
  });
  assert.deepEqual(json.modelSpec, { name: "m", version: 3 });
  const text = 'model_spec { name: "m" version { value: 3 } } request_options { client_id: "c" }';
  assert.deepEqual(
    (await open(utf8(text), { format: "predict-request" })).modelSpec,
    json.modelSpec,
  );
});

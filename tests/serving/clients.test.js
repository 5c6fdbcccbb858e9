// createRestClient and createGrpcClient, against servers on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { tensor } from "tensorproto";
import { encodeExample } from "tensorproto/examples";
import { open } from "tensorproto/files";
import * as serving from "tensorproto/serving";
import { failsWith } from "../support/errors.js";
import { loadService } from "../support/proto-loader.js";

const { createGrpcClient, createRestClient, encodeWarmup, RestError } = serving;
const x = tensor([1, 2]);

/** Answers every request with `reply`, or never. */
async function restServer(context, reply, status = 200) {
  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push(`${request.method} ${request.url} ${await text(request)}`.trim());
    if (reply !== undefined) response.writeHead(status).end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen, server };
}

test("REST: the path names the model, its version or its label", async (context) => {
  const { url, seen } = await restServer(context, '{"outputs": [1.0]}');
  await createRestClient({ url, model: "a b" }).predict({ inputs: x });
  await createRestClient({ url: `${url}/api/`, model: "m", version: 2n ** 60n }).predict(
    { inputs: { x } },
    { layout: "row" },
  );
  await createRestClient({ url: new URL(url), model: "m", versionLabel: "new" }).status();
  assert.deepEqual(seen, [
    'POST /v1/models/a%20b:predict {"inputs":[1.0,2.0]}',
    'POST /api/v1/models/m/versions/1152921504606846976:predict {"instances":[{"x":1.0},{"x":2.0}]}',
    "GET /v1/models/m/labels/new",
  ]);
  assert.throws(
    () => createRestClient({ url: "localhost:8501", model: "m" }),
    failsWith("INVALID_ARGUMENT", /http:/),
  );
});

test("REST: examples keep their kinds, and scores may be NaN", async (context) => {
  const { url, seen } = await restServer(context, '{"results": [[["NaN", NaN], ["b", 0.1]]]}');
  const { results } = await createRestClient({ url, model: "m" }).classify({
    examples: [{ f: tensor([1]), i: 2n }],
    context: encodeExample({ raw: Uint8Array.of(255) }),
  });
  assert.equal(
    seen[0],
    'POST /v1/models/m:classify {"context":{"raw":[{"b64":"/w=="}]},"examples":[{"f":[1.0],"i":[2]}]}',
  );
  assert.deepEqual(results, [
    [
      { label: "NaN", score: NaN },
      { label: "b", score: Math.fround(0.1) },
    ],
  ]);
});

for (const [status, reply, code, serverMessage] of [
  [404, '{"error": "Servable not found"}', "NOT_FOUND", "Servable not found"],
  [502, "<h1>Bad Gateway</h1>", "IO_ERROR", "<h1>Bad Gateway</h1>"],
]) {
  test(`REST: status ${status} gives the server's words`, async (context) => {
    const { url } = await restServer(context, reply, status);
    const error = await createRestClient({ url, model: "m" })
      .metadata()
      .catch((cause) => cause);
    assert.ok(error instanceof RestError);
    assert.deepEqual(
      [error.status, error.code, error.serverMessage],
      [status, code, serverMessage],
    );
    assert.ok(error.message.includes(`${status}: "${serverMessage}"`));
  });
}

test("REST: a call can be aborted, and a dropped connection is an IO_ERROR", async (context) => {
  const { url, server } = await restServer(context);
  const client = createRestClient({ url, model: "m" });
  await assert.rejects(client.status({ signal: AbortSignal.timeout(20) }), {
    name: "TimeoutError",
  });
  server.on("request", (request) => request.socket.destroy());
  await assert.rejects(client.status(), failsWith("IO_ERROR", /could not call/));
});

async function grpcClient(context, service, handlers) {
  const server = new grpc.Server();
  server.addService(service, handlers);
  const credentials = grpc.ServerCredentials.createInsecure();
  const port = await promisify(server.bindAsync).call(server, "127.0.0.1:0", credentials);
  const options = { "grpc.enable_http_proxy": 0 };
  const channel = new grpc.Client(`127.0.0.1:${port}`, grpc.credentials.createInsecure(), options);
  context.after(() => {
    channel.close();
    server.forceShutdown();
  });
  return createGrpcClient(channel);
}

test("gRPC: Classify and Regress, with a proto-loader server", async (context) => {
  let seen;
  const answer = (result) => (call, reply) => {
    seen = call.request;
    reply(null, { model_spec: seen.model_spec, result });
  };
  const client = await grpcClient(context, loadService({ keepCase: true, longs: String }), {
    Classify: answer({ classifications: [{ classes: [{ label: "cat", score: 0.5 }] }] }),
    Regress: answer({ regressions: [{ value: 1.5 }, {}] }),
  });
  const spec = { model: "m", version: 3, signature: "s" };
  assert.deepEqual(await client.classify({ ...spec, examples: [{ n: 7n }] }), {
    ...spec,
    results: [[{ label: "cat", score: 0.5 }]],
  });
  assert.deepEqual(seen.input, {
    example_list: {
      examples: [{ features: { feature: { n: { int64_list: { value: ["7"] } } } } }],
    },
  });
  const { results } = await client.regress({ ...spec, examples: [{}, {}], context: { x } });
  assert.deepEqual(results, [1.5, 0]);
  const { feature } = seen.input.example_list_with_context.context.features;
  assert.deepEqual(feature.x.float_list.value, [1, 2]);
});

test("gRPC: MultiInference and GetModelStatus, with our server", async (context) => {
  const request = {
    model: "m",
    versionLabel: "new",
    tasks: [
      { method: "classify", signature: "c" },
      { method: "regress", signature: "r" },
    ],
    examples: [{ x }],
  };
  const tasks = [
    { model: "m", signature: "c", method: "classify", results: [[{ label: "a", score: 1 }]] },
    { model: "m", signature: "r", method: "regress", results: [2] },
  ];
  const versions = [
    { version: 2n ** 60n, state: "AVAILABLE", errorCode: "OK", errorMessage: "" },
    { version: 1, state: "END", errorCode: "NOT_FOUND", errorMessage: "gone" },
  ];
  const seen = [];
  const answer = (response) => (call, reply) => {
    seen.push(call.request, ...call.metadata.get("who"));
    reply(null, response);
  };
  const client = await grpcClient(
    context,
    { ...serving.predictionService, ...serving.modelService },
    { MultiInference: answer({ tasks }), GetModelStatus: answer({ versions }), Predict() {} },
  );
  const metadata = new grpc.Metadata();
  metadata.set("who", "me");
  assert.deepEqual(await client.multiInference(request), { tasks });
  assert.deepEqual(await client.status({ model: "m" }, { metadata }), { versions });
  assert.deepEqual(seen, [request, { model: "m" }, "me"]);

  const predict = (inputs, options) => client.predict({ model: "m", inputs }, options);
  await assert.rejects(predict({ x: [1] }), failsWith("INVALID_DTYPE", /^input "x"/));
  await assert.rejects(predict({ x }, { signal: AbortSignal.timeout(20) }), {
    name: "TimeoutError",
  });
  await assert.rejects(predict({ x }, { deadline: Date.now() + 20 }), {
    code: grpc.status.DEADLINE_EXCEEDED,
  });
});

test("a warm-up file is a log of its requests", async () => {
  const request = { model: "m", inputs: { x } };
  const file = await open(encodeWarmup([request, request]));
  assert.equal(file.format, "tfrecord-prediction-log");
  assert.deepEqual(await (await file.get("x", { record: 1 })).read(), x);
  assert.throws(
    () => encodeWarmup([request, { model: "m", examples: [{ x }] }]),
    failsWith("INVALID_ARGUMENT", /^request 1: expected method/),
  );
  assert.throws(() => encodeWarmup(Array(1001).fill(request)), failsWith("LIMIT_EXCEEDED", /1000/));
});

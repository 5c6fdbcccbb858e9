// Real grpc-js calls on loopback, with this package on one side and proto-loader on the other.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import { tensor } from "tensorproto";
import { fromMessage } from "tensorproto/messages";
import { decodeModelMetadata, predictionService } from "tensorproto/serving";
import { fixture } from "../support/corpus.js";
import { loadService } from "../support/proto-loader.js";

const loaded = loadService({ keepCase: true, longs: String, enums: String, oneofs: true });
const metadataBytes = readFileSync(fixture("files/serving/model_metadata_response.pb"));
const CHANNEL = { "grpc.max_receive_message_length": -1, "grpc.enable_http_proxy": 0 };

/** Starts a server for one test, and gives a function that calls it. */
async function connect(context, clientService, serverService, handlers) {
  const server = new grpc.Server(CHANNEL);
  server.addService(serverService, handlers);
  const port = await promisify(server.bindAsync).call(
    server,
    "127.0.0.1:0",
    grpc.ServerCredentials.createInsecure(),
  );
  const Client = grpc.makeClientConstructor(clientService, "PredictionService");
  const client = new Client(`127.0.0.1:${port}`, grpc.credentials.createInsecure(), CHANNEL);
  context.after(() => {
    client.close();
    server.forceShutdown();
  });
  return (method, request) => promisify(client[method]).call(client, request);
}

test("our client, with a proto-loader server", async (context) => {
  const received = [];
  const call = await connect(context, predictionService, loaded, {
    GetModelMetadata({ request }, reply) {
      received.push(request);
      reply(null, loaded.GetModelMetadata.responseDeserialize(metadataBytes));
    },
    Predict({ request }, reply) {
      received.push(request);
      const classes = {
        dtype: "DT_INT64",
        tensor_shape: { dim: [{ size: 2 }] },
        int64_val: ["-1", "9007199254740993"],
      };
      reply(null, {
        model_spec: { name: "sample", version: { value: 724 } },
        outputs: { classes },
      });
    },
  });

  const { signatures } = await call("GetModelMetadata", {
    model: "sample",
    versionLabel: "stable",
  });
  assert.deepEqual(received.pop(), {
    model_spec: { name: "sample", version_label: "stable", version_choice: "version_label" },
    metadata_field: ["signature_def"],
  });

  const features = tensor(
    new Float32Array(5 << 18).map((_, i) => i),
    { shape: [1 << 18, 5] },
  );
  const inputs = { features, anything: tensor("a"), scale: tensor(0.5, { dtype: "float32" }) };
  const request = { model: "sample", version: 724, signature: signatures.serving_default, inputs };
  assert.deepEqual(await call("Predict", request), {
    model: "sample",
    version: 724,
    outputs: { classes: tensor([-1n, 2n ** 53n + 1n]) },
  });
  const seen = received.pop();
  assert.deepEqual(
    [seen.model_spec.version.value, seen.model_spec.signature_name],
    ["724", "serving_default"],
  );
  assert.deepEqual(fromMessage(seen.inputs.features), features);

  await assert.rejects(
    call("Predict", { ...request, inputs: {} }),
    /"features": expected an input/,
  );
  assert.equal(received.length, 0);
});

test("our server, with a proto-loader client", async (context) => {
  const { signatures } = decodeModelMetadata(metadataBytes);
  const call = await connect(context, loaded, predictionService, {
    predict: ({ request }, reply) => reply(null, { model: request.model, outputs: request.inputs }),
    getModelMetadata: ({ request }, reply) => reply(null, { ...request, signatures }),
  });
  const model_spec = { name: "sample", version: { value: "724" } };

  const words = {
    dtype: "DT_STRING",
    tensor_shape: { dim: [{ size: 2 }] },
    string_val: [Buffer.from("é")],
  };
  const response = await call("Predict", { model_spec, inputs: { words } });
  assert.equal(response.model_spec.name, "sample");
  assert.deepEqual(fromMessage(response.outputs.words), tensor(["é", "é"]));

  assert.deepEqual(
    await call("GetModelMetadata", { model_spec, metadata_field: ["signature_def"] }),
    loaded.GetModelMetadata.responseDeserialize(metadataBytes),
  );
});

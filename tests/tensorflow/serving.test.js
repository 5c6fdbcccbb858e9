// Both clients, against a Python stand-in for TF Serving that runs a real SavedModel.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import grpc from "@grpc/grpc-js";
import { tensor } from "tensorproto";
import * as serving from "tensorproto/serving";
import { fromBase64 } from "../support/bytes.js";

const python = spawn(process.env.TENSORFLOW_PYTHON, [join(import.meta.dirname, "serving.py")]);
let log = "";
python.stderr.on("data", (text) => (log += text));
const ended = once(python, "close").then(() => [JSON.stringify({ failure: log })]);
const ports = JSON.parse((await Promise.race([once(python.stdout, "data"), ended]))[0]);
assert.ifError(ports.failure);

const url = `http://127.0.0.1:${ports.rest}`;
const channel = new grpc.Client(`127.0.0.1:${ports.grpc}`, grpc.credentials.createInsecure(), {
  "grpc.enable_http_proxy": 0,
});
after(() => {
  channel.close();
  python.stdin.end();
});

const rest = serving.createRestClient({ url, model: "m" });
const overGrpc = serving.createGrpcClient(channel);
const { signatures } = await rest.metadata();
const request = {
  signature: signatures.serving_default,
  inputs: {
    x: [[NaN, -Infinity], [-0, 0.1]], // prettier-ignore
    ids: [2n ** 53n + 1n, 4],
    raw: [Uint8Array.of(255, 0), "é"],
  },
};
const outputs = {
  y: tensor([NaN, -Infinity, -0, 0.05], { shape: [2, 2] }),
  next: tensor([2n ** 53n + 2n, 5n]),
  twice_bytes: tensor([Uint8Array.of(255, 0, 255, 0), "éé"]),
  odd: tensor([true, false]),
};
const regression = {
  signature: "regress",
  features: { x: { dtype: "float32", shape: [] }, n: { dtype: "int64", shape: [] } },
  examples: [
    { x: 1, n: 2 },
    { x: 3, n: 0 },
  ],
};

test("Predict gives the model's results in both layouts of REST, and over gRPC", async () => {
  for (const layout of ["columnar", "row"])
    assert.deepEqual(await rest.predict(request, { layout }), { outputs });
  assert.deepEqual((await overGrpc.predict({ model: "m", ...request })).outputs, outputs);
});

test("floats of any size come back exactly, as a lone input and output", async () => {
  const data = Float32Array.from({ length: 5000 }, (_, i) => 1.0382 ** (i - 2700));
  for (const layout of ["columnar", "row"]) {
    const answer = await rest.predict({ signature: signatures.lone, inputs: data }, { layout });
    assert.deepEqual(answer.outputs, { same: tensor(data) });
  }
});

test("Regress, status and an error", async () => {
  assert.deepEqual(await rest.regress(regression), { results: [2.5, 1.5] });
  assert.deepEqual((await overGrpc.regress({ model: "m", ...regression })).results, [2.5, 1.5]);
  assert.equal((await rest.status()).versions[0].state, "AVAILABLE");
  await assert.rejects(rest.predict({ inputs: { x: tensor([[1, 2]]) } }), {
    status: 400,
    serverMessage: /Missing named input/,
  });
});

test("TensorFlow reads a warm-up file, and the model runs its requests", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "warmup-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "tf_serving_warmup_requests");
  const requests = [request, { method: "regress", ...regression }];
  writeFileSync(path, serving.encodeWarmup(requests.map((one) => ({ model: "m", ...one }))));
  const response = await fetch(`${url}/warm-up`, {
    method: "POST",
    body: JSON.stringify({ path }),
  });
  const [predicted, regressed] = (await response.json()).map(fromBase64);
  assert.deepEqual(serving.decodePredictResponse(predicted).outputs, outputs);
  const { results } = serving.predictionService.Regress.responseDeserialize(regressed);
  assert.deepEqual(results, [2.5, 1.5]);
});

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { encode, tensor } from "tensorproto";
import { toJson, toText } from "tensorproto/messages";
import { fromBase64 } from "../support/bytes.js";
import { TENSORFLOW_DTYPES, Random } from "../support/random.js";

test("TensorFlow parses our JSON and text format to the bytes that encode writes", () => {
  const random = new Random(5);
  const edges = [-0, NaN, Infinity, -Infinity, 3.4028234663852886e38, 2 ** -149, 0.1];
  const cases = [
    ...[...TENSORFLOW_DTYPES, "string"].map((dtype) => [random.tensor(dtype, [4, 5]), "auto"]),
    ...["int64", "uint64", "int8", "bool", "float16"].map((dtype) => [
      random.tensor(dtype, [9]),
      "fields",
    ]),
    [tensor(Float32Array.from(edges)), "fields"],
    [tensor(Float64Array.from(edges)), "fields"],
  ];
  const requests = cases.map(([one, storage]) => ({
    json: JSON.stringify(toJson(one, { storage })),
    text: toText(one, { storage }),
  }));
  const script = join(import.meta.dirname, "messages.py");
  const options = { input: JSON.stringify(requests), stdio: "pipe" };
  const answers = JSON.parse(execFileSync(process.env.TENSORFLOW_PYTHON, [script], options));
  cases.forEach(([one, storage], i) => {
    const expected = encode(one, { storage });
    assert.deepEqual(answers[i].map(fromBase64), [expected, expected], requests[i].text);
  });
});

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { parseSequenceExamples } from "tensorproto/examples";
import { bytesOf, fromBase64 } from "../support/bytes.js";
import { failsWith } from "../support/errors.js";

const script = join(import.meta.dirname, "sequences.py");
const cases = JSON.parse(
  execFileSync(process.env.TENSORFLOW_PYTHON, [script], { stdio: "pipe", maxBuffer: 1 << 29 }),
);

const base64 = (array) => Buffer.from(bytesOf(array)).toString("base64");
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

/** As the script gives a column. */
function plain({ values, rowSplits, shape, data }) {
  if (values) return { values: plain(values), rowSplits: [...rowSplits] };
  return { shape, data: Array.isArray(data) ? data.map(base64) : base64(data) };
}

test("parseSequenceExamples gives what parse_sequence_example gives, and refuses the same", () => {
  for (const { records, expected, ...features } of cases) {
    const parse = () => parseSequenceExamples(records.map(fromBase64), features);
    if (expected === null) {
      assert.throws(parse, failsWith("SIZE_MISMATCH"));
      continue;
    }
    const { context, featureLists, lengths } = parse();
    assert.deepEqual(
      [mapValues(context, plain), mapValues(featureLists, plain)],
      expected.slice(0, 2),
    );
    for (const [name, steps] of Object.entries(expected[2]))
      assert.deepEqual([...lengths[name]], steps);
  }
  const refused = cases.filter(({ expected }) => expected === null).length;
  assert.ok(refused > 0 && refused < 50, `${refused}`);
});

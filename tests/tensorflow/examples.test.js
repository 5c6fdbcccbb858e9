import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import {
  decodeExample,
  decodeSequenceExample,
  encodeExample,
  encodeExamples,
  encodeSequenceExample,
  readExamples,
} from "tensorproto/examples";
import { createRecordWriter, readRecords } from "tensorproto/files";
import { collect, collectUntilFault, range } from "../examples/support.js";
import { scratchFolder } from "../files/support.js";
import { bytesOf, fromBase64 } from "../support/bytes.js";
import { Random } from "../support/random.js";

const folder = scratchFolder();
const random = new Random(4);
const base64 = (array) => Buffer.from(bytesOf(array)).toString("base64");

/** As the script gives a column. */
function plain({ values, rowSplits, shape, data }) {
  if (values) return { values: plain(values), rowSplits: [...rowSplits] };
  return { shape, data: Array.isArray(data) ? data.map(base64) : base64(data) };
}
const plainColumns = (columns) =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, plain(column)]));

async function writeRandomBatch(file) {
  const size = 1 + random.below(30);
  const [features, columns] = [{}, {}];
  for (const name of range(1 + random.below(5)).map((i) => `${random.pick(["x", "é", "B"])}${i}`)) {
    const dtype = random.pick(["string", "float32", "int64"]);
    if (random.below(2) === 0) {
      const shape = random.shape(2, 3).map((length) => length + 1);
      features[name] = { dtype, shape };
      columns[name] = random.tensor(dtype, [size, ...shape]);
    } else {
      const rowSplits = new Int32Array(size + 1);
      for (const row of range(size)) rowSplits[row + 1] = rowSplits[row] + random.pick([0, 1, 99]);
      features[name] = { dtype, ragged: true };
      columns[name] = { values: random.tensor(dtype, [rowSplits[size]]), rowSplits };
    }
  }
  const compression = random.pick([undefined, "gzip", "zlib"]);
  const writer = createRecordWriter(join(folder, file), { compression });
  for (const record of encodeExamples({ size, columns })) await writer.write(record);
  await writer.close();
  return { file, features, compression: compression?.toUpperCase() ?? "", columns };
}

const ours = [];
for (const i of range(60)) ours.push(await writeRandomBatch(`ours-${i}`));
const answer = JSON.parse(
  execFileSync(process.env.TENSORFLOW_PYTHON, [join(import.meta.dirname, "examples.py"), folder], {
    input: JSON.stringify(ours.map((each) => ({ ...each, columns: undefined }))),
    stdio: "pipe",
    maxBuffer: 1 << 29,
  }),
);

test("readExamples gives what parse_example gives, and refuses what it refuses", async () => {
  for (const { file, features, columns } of [...answer.theirs, ...answer.encoded]) {
    const { items, fault } = await collectUntilFault(
      readExamples(join(folder, file), { features }),
    );
    assert.deepEqual(fault ? null : plainColumns(items[0].columns), columns, `${file}: ${fault}`);
  }
  const refused = answer.theirs.filter(({ columns }) => columns === null).length;
  assert.ok(refused > 20 && refused < 200, `${refused}`);
});

test("raw and tensor encodings are written as TensorFlow writes them", async () => {
  for (const { file, features } of answer.encoded) {
    const [batch] = await collect(readExamples(join(folder, file), { features }));
    const records = await collect(readRecords(join(folder, file)));
    assert.deepEqual(encodeExamples(batch, { features }), records, file);
  }
});

test("TensorFlow reads our files, and would have written the same records", () => {
  ours.forEach(({ columns }, i) => {
    assert.deepEqual(answer.ours[i], { columns: plainColumns(columns), isSame: true });
  });
});

test("TensorFlow's deterministic bytes come back as they were", async () => {
  for await (const bytes of readRecords(join(folder, "examples"))) {
    assert.deepEqual(encodeExample(decodeExample(bytes)), bytes);
  }
  for await (const bytes of readRecords(join(folder, "sequences"))) {
    assert.deepEqual(encodeSequenceExample(decodeSequenceExample(bytes)), bytes);
  }
});

test("only where one name starts another does Python's order differ from byte order", () => {
  const namesIn = (bytes) => Object.keys(decodeExample(bytes));
  const bytes = fromBase64(answer.prefixes);
  assert.deepEqual(namesIn(bytes), ["ab", "a", "b"]);
  assert.deepEqual(namesIn(encodeExample(decodeExample(bytes))), ["a", "ab", "b"]);
});

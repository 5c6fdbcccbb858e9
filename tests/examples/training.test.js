// TensorFlow Datasets folders, pictures, and the options that a training loop uses.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { parseExamples, readDataSetInfo, readExamples } from "tensorproto/examples";
import { decodeImage } from "tensorproto/images";
import { example } from "../files/formats.js";
import { scratchFolder } from "../files/support.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { Random } from "../support/random.js";
import { serveFolder } from "../support/static-server.js";
import { collect, fileOf, idsOf, ints, numbered, range, strings } from "./support.js";

const shapes = fixture("cases/data-sets/tfds/shapes/1.0.0");
const kinds = fixture("tfds/kinds");
const jsonOf = (path) => JSON.parse(readFileSync(fixture(path), "utf8"));

/** The values of a column in one list. */
function valuesOf(column) {
  const { dtype, data } = column.values ?? column;
  return Array.from(data, (value) =>
    dtype === "string" ? Buffer.from(value).toString() : Number(value),
  );
}

/** What TensorFlow Datasets gave for a feature, likewise. */
const expectedOf = (records, path) =>
  records
    .map((record) => path.reduce((part, key) => part[key], record))
    .flat(Infinity)
    .map((value) => (typeof value === "boolean" ? Number(value) : value));

function copyOf(folder, features) {
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true });
  rmSync(join(copy, "features.json"));
  if (features) writeFileSync(join(copy, "features.json"), JSON.stringify(features));
  return copy;
}

test("readDataSetInfo, from a folder and from a server", async (t) => {
  const info = await readDataSetInfo(shapes);
  assert.deepEqual(info, {
    splits: { train: { records: 12 }, test: { records: 5 } },
    features: {
      pose: { dtype: "float32", shape: [2, 3] },
      image: { dtype: "uint8", encoding: "image", shape: [6, 5, 3] },
      "objects/box": { dtype: "float32", ragged: true, shape: [null, 4] },
      "objects/kind": { dtype: "int64", ragged: true },
      "meta/seen": { dtype: "bool", shape: [] },
      "meta/id": { dtype: "int32", shape: [] },
      depth: { dtype: "uint16", encoding: "raw", shape: [4] },
      label: { dtype: "int64", shape: [] },
      caption: { dtype: "string", shape: [] },
    },
    labels: { label: ["ring", "bar", "dot"] },
  });
  const { server, url } = await serveFolder(shapes);
  t.after(() => server.close());
  assert.deepEqual(await readDataSetInfo(new URL(`${url}/`)), info);
  await assert.rejects(readDataSetInfo(fixture("tables")), failsWith("NOT_FOUND", /dataset_info/));
});

test("a split gives what TensorFlow Datasets gives", async () => {
  for (const [split, records] of Object.entries(jsonOf("cases/data-sets/tfds/expected.json"))) {
    const [{ size, columns }] = await collect(readExamples(shapes, { split, decodeImage }));
    assert.deepEqual(columns.image.shape, [size, 6, 5, 3]);
    assert.equal(Object.keys(columns).length, 9);
    for (const [name, column] of Object.entries(columns)) {
      assert.deepEqual(valuesOf(column), expectedOf(records, name.split("/")), name);
    }
  }
  const { features } = await readDataSetInfo(shapes);
  for (const options of [{}, { features }]) {
    const [{ columns }] = await collect(readExamples(shapes, { split: "test", ...options }));
    assert.deepEqual([columns.image.dtype, columns.image.shape], ["string", [5]]);
  }
  assert.throws(
    () => readExamples(shapes, { features }),
    failsWith("INVALID_ARGUMENT", /decodeImage/),
  );
});

test("every way in which TensorFlow Datasets stores a feature", async () => {
  const warnings = [];
  const options = { split: "train", decodeImage, onWarning: (message) => warnings.push(message) };
  const [{ columns }] = await collect(readExamples(kinds, options));
  const records = jsonOf("tfds/kinds.json");
  const { photo, "any/shape": sizes, "nested/ragged_row_lengths_0": lengths, ...rest } = columns;
  const paths = {
    "any/value": ["any"],
    "nested/ragged_flat_values": ["nested"],
    "tags/a/b": ["tags", "a/b"],
  };
  assert.equal(Object.keys(rest).length, 15);
  for (const [name, column] of Object.entries(rest)) {
    assert.deepEqual(valuesOf(column), expectedOf(records, paths[name] ?? name.split("/")), name);
  }
  assert.deepEqual(
    [columns.clip.values.shape, columns.rows.values.shape],
    [
      [6, 2, 3, 3],
      [6, 2],
    ],
  );
  assert.deepEqual([sizes.shape, lengths.values.shape, photo.dtype], [[3, 2], [9], "string"]);
  assert.match(warnings.join("\n"), /^the pictures of "photo" stay bytes[^\n]*resize$/);
  assert.deepEqual((await readDataSetInfo(kinds)).labels, { "tags/a/b": ["x", "y z"] });
});

test("audio that is decoded lazily is the bytes of its file", async () => {
  const folder = scratchFolder();
  const sound = { audio: { shape: { dimensions: ["-1"] }, dtype: "int64", encoding: "NONE" } };
  const splits = [{ name: "train", shardLengths: ["1"] }];
  for (const [name, content] of Object.entries({
    "features.json": JSON.stringify({ featuresDict: { features: { lazy: sound, eager: sound } } }),
    "dataset_info.json": JSON.stringify({ name: "set", splits }),
    "set-train.tfrecord-00000-of-00001": fileOf([
      example({ lazy: strings("RIFF"), eager: ints(7) }),
    ]),
  })) {
    writeFileSync(join(folder, name), content);
  }
  assert.deepEqual((await readDataSetInfo(folder)).features, {
    lazy: { dtype: "string", shape: [] },
    eager: { dtype: "int64", ragged: true },
  });
  const [{ columns }] = await collect(readExamples(folder, { split: "train" }));
  assert.deepEqual(columns.lazy.data, [new TextEncoder().encode("RIFF")]);
});

test("the older spellings of features.json, and none", async () => {
  const typed = copyOf(kinds, jsonOf("tfds/kinds-typed-features.json"));
  assert.deepEqual(await readDataSetInfo(typed), await readDataSetInfo(kinds));

  const old = (type, content) => ({ type: `tensorflow_datasets.core.features.${type}`, content });
  const oldest = old("FeaturesDict", {
    image: old("Image", { shape: [6, 5, 3], dtype: "uint8", encoding_format: "png" }),
    label: old("ClassLabel", { num_classes: 3 }),
    objects: old("Sequence", {
      feature: old("FeaturesDict", { box: old("BBoxFeature", { shape: [4], dtype: "float32" }) }),
      length: null,
    }),
    depth: old("Tensor", { shape: [4], dtype: "uint16", encoding: "bytes" }),
    pose: old("MyOwn", {}),
  });
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  const { features, labels } = await readDataSetInfo(copyOf(shapes, oldest), { onWarning });
  const info = await readDataSetInfo(shapes);
  const names = ["image", "label", "objects/box", "depth"];
  assert.deepEqual(features, Object.fromEntries(names.map((name) => [name, info.features[name]])));
  assert.deepEqual(labels, info.labels);
  assert.match(warnings.join(), /"pose" is a "MyOwn", which is not read/);

  const [bare] = await collect(readExamples(copyOf(shapes), { split: "test" }));
  assert.deepEqual(bare.columns.pose.shape, [5, 6]);
  await assert.rejects(
    readDataSetInfo(copyOf(shapes, old("Sequence", {}))),
    failsWith("MALFORMED", /features.json/),
  );
});

test("pictures are resized on request, and a bad one names its record", async () => {
  const [{ columns }] = await collect(readExamples(shapes, { split: "test" }));
  const [png] = columns.image.data;
  const image = { dtype: "uint8", shape: [3, 2, 1], encoding: "image" };
  const parse = (feature, ...pictures) =>
    parseExamples(
      pictures.map((each) => example({ image: strings(...each) })),
      { image: feature },
      { decodeImage },
    );
  assert.deepEqual(
    parse({ ...image, resize: true }, [png]).columns.image.data,
    decodeImage(png, { channels: 1, size: [3, 2] }).data,
  );
  assert.throws(
    () => parse(image, [png]),
    failsWith("SIZE_MISMATCH", /^record 0: feature "image": .*\[6, 5, 1\].*resize/),
  );
  const ragged = { ...image, shape: [null, 6, 5, 3], ragged: true };
  assert.throws(
    () => parse(ragged, [png, png], [], [png, png.subarray(0, 60)]),
    failsWith("TRUNCATED", /^record 2: feature "image": /),
  );
  assert.throws(() => parse({ ...image, shape: [3, 2] }), failsWith("INVALID_SHAPE", /channels/));
  assert.throws(
    () => parse({ ...image, rezise: true }),
    failsWith("INVALID_ARGUMENT", /nearest is "resize"/),
  );
});

test("deflated values must be whole and fit", () => {
  const parse = (bytes) => () =>
    parseExamples([example({ x: strings(bytes) })], {
      x: { dtype: "int16", shape: [2], encoding: "zlib" },
    });
  assert.throws(
    parse(deflateSync(new Uint8Array(2))),
    failsWith("SIZE_MISMATCH", /record 0.*found 2/),
  );
  assert.throws(parse(deflateSync(new Uint8Array(1e6))), failsWith("SIZE_MISMATCH", /found more/));
  assert.throws(
    parse(deflateSync(new Uint8Array(4)).subarray(0, -1)),
    failsWith("MALFORMED", /zlib/),
  );
});

test("dropRemainder and interleave", async () => {
  const files = [0, 1].map((i) => new File([fileOf(numbered(3, 3 * i))], `part-${i}`));
  const options = { batchSize: 4, dropRemainder: true, interleave: 2 };
  assert.deepEqual(idsOf(await collect(readExamples(files, options))), [0, 3, 1, 4]);
});

test("with copy: false, each batch is right until the next", async () => {
  const noise = new Random(1).bytes(150_000);
  const blobOf = (id) => noise.subarray(id, id % 3 === 0 ? id + 5 : 150_000 - id);
  const file = fileOf(range(200).map((id) => example({ id: ints(id), blob: strings(blobOf(id)) })));
  const features = { id: { dtype: "int32" }, blob: { dtype: "string" } };
  for (const order of [{}, { shuffle: { buffer: 30, seed: 1 } }]) {
    let count = 0;
    for await (const { columns } of readExamples(file, {
      features,
      copy: false,
      batchSize: 90,
      ...order,
    })) {
      await new Promise((resolve) => setImmediate(resolve));
      columns.id.data.forEach((id, row) =>
        assert.ok(Buffer.from(blobOf(id)).equals(columns.blob.data[row])),
      );
      // A copy would start where the one before it ends.
      const [first, second] = columns.blob.data;
      assert.notEqual(second.byteOffset, first.byteOffset + first.length);
      count += columns.id.data.length;
    }
    assert.equal(count, 200);
  }
});

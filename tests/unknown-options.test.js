// Every function that reads or writes files refuses an option that it does not have.
import assert from "node:assert/strict";
import { test } from "node:test";
import { tensor } from "tensorproto";
import * as events from "tensorproto/events";
import * as examples from "tensorproto/examples";
import * as files from "tensorproto/files";
import { decodeImage } from "tensorproto/images";
import * as arrow from "apache-arrow";

const vector = tensor([1, 2]);
const npy = files.toNpy(vector);
const nothing = new Uint8Array(0);
const stream = () => new WritableStream();

/** Each row has a call, a slip, and the option that the slip was meant to be. */
const CALLS = [
  [(o) => files.open(npy, o), "fromat", "format"],
  [(o) => files.groupFiles([], o), "onwarning", "onWarning"],
  [(o) => files.readRecords(nothing, o), "shufle", "shuffle"],
  [(o) => files.readRecords(nothing, { shuffle: { buffer: 2, ...o } }), "sead", "seed"],
  [(o) => files.readRecords(nothing, { shard: { count: 2, ...o } }), "idx", "index"],
  [(o) => files.createRecordWriter(stream(), o), "shard", "shards"],
  [(o) => files.writeTensors(stream(), {}, o), "metaData", "metadata"],
  [(o) => files.exportTensor(vector, "npy", o), "store", "storage"],
  [(o) => files.weightsOf([], o), "optimiser", "optimizer"],
  [(o) => files.pairWeights([], [], o), "byposition", "byPosition"],
  [(o) => files.updateWeights(npy, "model", {}, o), "signals", "signal"],
  [(o) => files.toTfjsModel(npy, o), "type", "dtype"],
  [async (o) => (await files.open(npy)).get("", o), "steps", "step"],
  [async (o) => (await (await files.open(npy)).get("")).read(o), "maxbytes", "maxBytes"],
  [(o) => examples.decodeExample(nothing, o), "Copy", "copy"],
  [(o) => examples.decodeSequenceExample(nothing, o), "Copy", "copy"],
  [(o) => examples.encodeExample({}, o), "feature", "features"],
  [(o) => examples.encodeExamples({ size: 0, columns: {} }, o), "feature", "features"],
  [(o) => examples.encodeSequenceExample({}, o), "feature", "features"],
  [(o) => examples.encodeSequenceExample(o), "feature_lists", "featureLists"],
  [(o) => examples.parseExamples([], {}, o), "decode_image", "decodeImage"],
  [(o) => examples.parseExamples([], { x: { dtype: "int64", ...o } }), "shapes", "shape"],
  [(o) => examples.parseSequenceExamples([], {}, o), "decode_image", "decodeImage"],
  [(o) => examples.parseSequenceExamples([], o), "contexts", "context"],
  [(o) => examples.readExamples(nothing, o), "batch_size", "batchSize"],
  [(o) => examples.readSequenceExamples(nothing, o), "feature_lists", "featureLists"],
  [(o) => examples.inferFeatures(nothing, o), "samples", "sample"],
  [(o) => examples.inferSequenceFeatures(nothing, o), "samples", "sample"],
  [(o) => examples.describeExamples(nothing, o), "samples", "sample"],
  [(o) => examples.readDataSetInfo(nothing, o), "fetcher", "fetch"],
  [(o) => examples.readJsonLines(nothing, o), "feature", "features"],
  [(o) => examples.toArrow({ columns: {} }, arrow, o), "binaries", "binary"],
  [(o) => events.readScalars(nothing, o), "tag", "tags"],
  [(o) => events.createSummaryWriter("logs", o), "onwarning", "onWarning"],
  [(o) => events.readHparams(nothing, o), "ondamage", "onDamage"],
  [(o) => events.followScalars(nothing, o), "intervall", "interval"],
  [(o) => events.followEvents(nothing, o), "intervall", "interval"],
  [(o) => decodeImage(nothing, o), "channel", "channels"],
];

for (const [call, slip, meant] of CALLS) {
  test(`${call} refuses ${slip}`, async () => {
    await assert.rejects(async () => call({ [slip]: 1 }), {
      code: "INVALID_ARGUMENT",
      message: new RegExp(`there is no [a-z ]+ "${slip}"; the nearest is "${meant}"`),
    });
  });
}

test("the index that Array.map passes is no option", async () => {
  const opened = await Promise.all([npy, npy].map(files.open));
  assert.deepEqual(
    opened.map(({ format }) => format),
    ["npy", "npy"],
  );
  assert.deepEqual([nothing, nothing].map(examples.decodeExample), [{}, {}]);
});

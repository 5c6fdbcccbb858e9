// Keras to TensorFlow.js, on a few stored models. `npm run test:tensorflow` tries every layer.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { toTfjsModel } from "tensorproto/files";
import { assertFails, run, scratch } from "../cli/support.js";
import { aCase, filesOf } from "../files/support.js";
import { fixture } from "../support/corpus.js";
import { failsWith } from "../support/errors.js";
import { assertConverts, assertPredicts, load, loadFrom, quietly } from "./tfjs.js";

const zooOf = (version) => JSON.parse(readFileSync(fixture(`${version}/zoo.json`), "utf8"));
const CLASSIFIER = fixture("keras3/classifier.keras");
const { classifier } = zooOf("keras3");

for (const version of ["keras2", "keras3"]) {
  for (const expected of Object.values(zooOf(version))) {
    for (const file of expected.files) {
      test(`${version}/${file} ${expected.refused ? "is refused" : "predicts as in Keras"}`, () =>
        assertConverts(fixture(`${version}/${file}`), expected));
    }
  }
}

test("a File converts, and the optimizer is said to be left out", async () => {
  const file = filesOf(fixture("keras3")).find(({ name }) => name === "classifier.keras");
  const warnings = [];
  const artifacts = await toTfjsModel(file, { onWarning: (message) => warnings.push(message) });
  assertPredicts(await load(artifacts), classifier);
  assert.match(warnings.join("\n"), /the optimizer and the loss are left out/);
});

test("weights without a config are no model", () =>
  assert.rejects(
    toTfjsModel(fixture("models/functional.weights.h5"), quietly),
    failsWith("WRONG_FORMAT", /weights without a config/),
  ));

describe("convert", () => {
  const sizeOfShards = (folder) =>
    readdirSync(join(scratch, folder))
      .filter((name) => name.endsWith(".bin"))
      .reduce((sum, name) => sum + statSync(join(scratch, folder, name)).size, 0);

  test("makes the folder of a layers model, whose weights are halved by float16", async () => {
    assert.equal(run(["convert", CLASSIFIER, "a/web/model.json"]).status, 0);
    assertPredicts(await loadFrom(join(scratch, "a/web")), classifier);
    const half = ["convert", CLASSIFIER, "half", "--to", "tfjs-layers", "--dtype", "float16"];
    assert.equal(run(half).status, 0);
    assertPredicts(await loadFrom(join(scratch, "half")), classifier, 1e-2);
    assert.ok(sizeOfShards("half") < 0.6 * sizeOfShards("a/web"));
  });

  test("writes nothing for a model that would be wrong", () => {
    const args = ["convert", fixture("keras3/lacking.keras"), "none/model.json"];
    assertFails(args, 1, /"gru" \(GRU\).*reset_after.*"attention"/);
    assert.ok(!existsSync(join(scratch, "none")));
  });

  test("--to tfjs says that it wrote weights only, without the optimizer's", () => {
    const { status, out, err } = run([
      "convert",
      aCase("names/trained.keras"),
      "m.json",
      "--to=tfjs",
    ]);
    assert.equal(status, 0);
    assert.match(out + err, /wrote weights only/);
    assert.doesNotMatch(readFileSync(join(scratch, "m.json"), "utf8"), /adam/);
  });

  test("--to tfjs takes the names of a topology that is there, or refuses", async () => {
    run(["convert", CLASSIFIER, "again/model.json"]);
    assert.equal(run(["convert", CLASSIFIER, "again/model.json", "--to=tfjs"]).status, 0);
    assertPredicts(await loadFrom(join(scratch, "again")), classifier);
    const other = ["convert", aCase("names/trained.keras"), "again/model.json", "--to=tfjs"];
    assertFails(other, 1, /the topology in again\/model.json needs/);
  });
});

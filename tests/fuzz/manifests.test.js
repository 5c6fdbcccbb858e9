// The fuzz target for the JSON that describes a model's weights. TypeScript parses it, out of
// libFuzzer's reach, and changed bytes are seldom JSON, so this changes the parsed values instead.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { tensor } from "tensorproto";
import { toTfjsModel, writeTensors } from "tensorproto/files";
import { filesOf, listUntilFault, scratchFolder } from "../files/support.js";
import { fixture } from "../support/corpus.js";
import { Random } from "../support/random.js";

const { FUZZ_SECONDS, FUZZ_TARGETS } = process.env;
const skip = Boolean(FUZZ_TARGETS) && !FUZZ_TARGETS.split(" ").includes("manifests");
const BRIEF_RUNS = 500;
const scratch = scratchFolder();

const ODD_VALUES = [
  ...[null, true, 0, 1, 3, -1, 0.5, 2 ** 31, 2 ** 32, 2 ** 53, 1e308],
  ...["", "__proto__", "../outside", "/", "a\0b", "string", "int32", "float16", "BF16", "BOOL"],
  ...[[], [0, 2 ** 40], [2 ** 31, 2 ** 31], {}, { toString: 0 }, { length: 2 }],
  ...[{ dtype: "uint8", scale: 1e308, min: -1 }, { dtype: "float16" }],
];

/** Every value inside, as its holder and its key. */
function placesIn(holder) {
  if (typeof holder !== "object" || holder === null) return [];
  return Object.keys(holder).flatMap((key) => [[holder, key], ...placesIn(holder[key])]);
}

/** Replaces a few values by odd ones or by others from the same text, or leaves them out. */
function mutate(random, text) {
  const root = { json: JSON.parse(text) };
  for (let left = 1 + random.below(3); left > 0; left--) {
    const places = placesIn(root);
    const [holder, key] = random.pick(places);
    const [otherHolder, otherKey] = random.pick(places);
    const choices = [undefined, otherHolder[otherKey], random.pick(ODD_VALUES)];
    holder[key] = structuredClone(random.pick(choices));
  }
  return JSON.stringify(root.json ?? null);
}

/** A seed is the JSON of a sound model, and a way to make the model with other JSON. */
function inFolder(folder, name) {
  const others = filesOf(folder).filter((file) => file.name !== name);
  return {
    text: readFileSync(join(folder, name), "utf8"),
    sourceWith: (text) => [new File([text], name), ...others.map((f) => new File([f], f.name))],
  };
}

const SEEDS = {
  "a safetensors header"() {
    const file = readFileSync(fixture("models/all.safetensors"));
    const end = 8 + Number(file.readBigUint64LE());
    return {
      text: file.toString("utf8", 8, end),
      sourceWith(text) {
        const length = BigUint64Array.of(BigInt(Buffer.byteLength(text)));
        return new File([length, text, file.subarray(end)], "model.safetensors");
      },
    };
  },

  "a safetensors index": () => inFolder(fixture("models/sharded"), "model.safetensors.index.json"),

  async "a TensorFlow.js manifest"() {
    const weights = {
      kernel: tensor([[0.5, 1.5, 2.5]]),
      words: tensor(["a", "bc"]),
      mask: tensor([true, false]),
      step: tensor(7, { dtype: "int32" }),
    };
    await writeTensors(join(scratch, "model.json"), weights, { format: "tfjs" });
    return inFolder(scratch, "model.json");
  },

  "a Keras config"() {
    const archive = readFileSync(fixture("models/sequential.keras"));
    // The archive is not compressed, and a member's name ends its 30-byte header.
    const nameAt = archive.indexOf("config.json");
    const start = nameAt + "config.json".length;
    const size = archive.readUint32LE(nameAt - 8);
    const checksumsAt = [nameAt - 16, archive.lastIndexOf("config.json") - 30];
    return {
      text: archive.toString("utf8", start, start + size),
      sourceWith(text) {
        const changed = Buffer.from(archive).fill(" ", start, start + size);
        changed.write(text, start, size);
        const checksum = crc32(changed.subarray(start, start + size));
        for (const at of checksumsAt) changed.writeUint32LE(checksum, at);
        return changed;
      },
    };
  },
};

/** The errors from listing and reading everything. What is read must be what was listed. */
async function errorsOf(source) {
  const { entries, fault } = await listUntilFault(source, { onWarning: () => undefined });
  const reads = await Promise.allSettled(
    entries.map(async (entry) => {
      const { dtype, shape } = await entry.read({ maxBytes: 1e6 });
      assert.deepEqual([dtype, shape], [entry.dtype, entry.shape]);
    }),
  );
  return [fault, ...reads.map(({ reason }) => reason)].filter(Boolean);
}

for (const [name, seed] of Object.entries(SEEDS)) {
  test(`fuzz manifests: ${name}`, { skip }, async (t) => {
    const { text, sourceWith } = await seed();
    // A sound model may still hold a dtype that TensorFlow lacks.
    for (const error of await errorsOf(sourceWith(text))) assert.equal(error.code, "UNSUPPORTED");

    const random = new Random(FUZZ_SECONDS ? Date.now() : 1);
    const end = Date.now() + (1000 * FUZZ_SECONDS) / Object.keys(SEEDS).length;
    let runs = 0;
    for (; FUZZ_SECONDS ? Date.now() < end : runs < BRIEF_RUNS; runs++) {
      const changed = mutate(random, text);
      for (const error of await errorsOf(sourceWith(changed))) {
        const isOurs = error.name === "TensorProtoError" && error.code !== "INTERNAL";
        assert.ok(isOurs, `${error.stack}\nfrom ${changed}`);
      }
    }
    t.diagnostic(`${name}: ${runs} inputs`);
  });
}

test("a Keras model is read although a layer's class is not a name", { skip }, async () => {
  const { text, sourceWith } = SEEDS["a Keras config"]();
  const model = JSON.parse(text);
  model.config.layers[1].class_name = { toString: 0 };
  assert.deepEqual(await errorsOf(sourceWith(JSON.stringify(model))), []);
});

test("a damaged Keras config converts, or fails with one of our errors", { skip }, async () => {
  const { text, sourceWith } = SEEDS["a Keras config"]();
  const random = new Random(2);
  for (let runs = 0; runs < BRIEF_RUNS; runs++) {
    const changed = mutate(random, text);
    await toTfjsModel(sourceWith(changed), { onWarning: () => undefined }).catch((error) =>
      assert.equal(error.name, "TensorProtoError", `${error.stack}\nfrom ${changed}`),
    );
  }
});

// Every writer takes onWarning, and each warning arrives once, with its code.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { tensor } from "tensorproto";
import { createSummaryWriter } from "tensorproto/events";
import { createRecordWriter, open, updateWeights, writeTensors } from "tensorproto/files";

const scratch = mkdtempSync(join(tmpdir(), "tensorproto-"));
after(() => rmSync(scratch, { recursive: true }));

/** Gives `use` the option, and then gives what it was called with. */
async function warningsOf(use) {
  const warnings = [];
  await use({ onWarning: (message, code) => warnings.push(`${code} ${message}`) });
  return warnings;
}

test("the summary writer warns once for each tag of what it cannot store", async () => {
  const warnings = await warningsOf((options) => {
    const writer = createSummaryWriter(join(scratch, "logs"), options);
    for (const step of [0, 1]) {
      for (const loss of [1, Infinity, NaN]) writer.scalar("fine", loss, step);
      writer.image("fine", tensor([[0, 1]]), step);
      writer.scalar("loss", 1e39, step);
      writer.histogram("w", [1, NaN], step);
      writer.image("seen", tensor([[0, 128]]), step);
    }
    return writer.close();
  });
  assert.deepEqual(warnings, [
    'CHANGED_VALUE "loss": a value is too large for float32, and is logged as infinity',
    'LEFT_OUT "w": the histogram leaves out NaN and infinities',
    `CHANGED_VALUE "seen": the picture's values outside 0 to 1 are clipped`,
  ]);
});

test("the other writers take it too", async () => {
  const [path, weights] = [join(scratch, "m.npz"), { w: tensor([1]) }];
  const warnings = await warningsOf(async (options) => {
    await writeTensors(path, weights, { ...options, metadata: { by: "me" } });
    await updateWeights(path, path, weights, options);
    await createRecordWriter(join(scratch, "a.tfrecord"), options).close();
  });
  assert.match(warnings.join("\n"), /^LEFT_OUT the metadata is left out[^\n]*$/);
});

test("an open file keeps the messages that onWarning was given", async () => {
  const folder = mkdtempSync(join(scratch, "models-"));
  for (const name of ["a.npz", "b.npz"]) await writeTensors(join(folder, name), { w: tensor([1]) });
  writeFileSync(join(folder, "notes.md"), "# Notes");
  let file;
  const warnings = await warningsOf(async (options) => {
    file = await open(folder, options);
    await file.summary();
    await file.close();
  });
  assert.match(file.warnings.join("\n"), /^not read: "notes.md"[^\n]*$/);
  assert.deepEqual(warnings, [`SKIPPED_FILE ${file.warnings[0]}`]);
});

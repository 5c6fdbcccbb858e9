import assert from "node:assert/strict";
import { tensor } from "tensorproto";
import { toNpy, writeRecords } from "tensorproto/files";
import { concat, field, packed, tensorProto, varintField } from "../support/bytes.js";
import {
  assertSelected,
  enter,
  eventually,
  openTab,
  pageTests,
  paste,
  pick,
} from "../support/inspector.js";

const test = pageTests();
const INT32 = 3;
const INT_VAL = 7;

async function showBytes(page, bytes, name = "tensor.pb") {
  await pick(page, { name, bytes });
  await eventually(page.getByRole("heading", { level: 1 }), name);
  await openTab(page, "Bytes");
}

const bytesOf = (page, role) => page.locator(`.byte[data-role=${role}]`);

test("colours bytes by field, and links them both ways to elements", async (page) => {
  const bytes = tensorProto(INT32, [3], packed(INT_VAL, [1, 300, 2]), varintField(99, 5));
  await showBytes(page, bytes);
  await eventually(bytesOf(page, "dtype"), ["08", "03"]);
  await eventually(bytesOf(page, "shape"), ["12", "04", "12", "02", "08", "03"]);
  await eventually(bytesOf(page, "values"), ["3a", "04", "01", "ac", "02", "02"]);
  await eventually(bytesOf(page, "other"), ["98", "06", "05"]);
  const colours = await page
    .locator(".byte.head")
    .evaluateAll((all) => all.map((byte) => getComputedStyle(byte).backgroundColor));
  assert.equal(new Set(colours).size, 4);

  await enter(page, "Go to index", "1");
  await eventually(page.locator(".byte.picked"), ["ac", "02"]);
  await page.locator('[data-offset="13"]').click();
  await assertSelected(page, "[2]", "2");
  await page.keyboard.press("ArrowLeft");
  await assertSelected(page, "[1]", "300");
});

test("says how the stored values become the elements", async (page) => {
  const cases = [
    [[2, 3], [packed(INT_VAL, [9])], "1 value stored, repeated 6 times."],
    [
      [5],
      [packed(INT_VAL, [1, 2])],
      "2 values stored; the last is repeated to fill all 5 elements.",
    ],
    [[4], [], "No values stored: every element is zero."],
    [
      [1],
      [field(4, new Uint8Array(4))],
      "1 value stored in tensor_content as raw little-endian bytes, in row-major order.",
    ],
    [
      [2],
      [packed(INT_VAL, [1, 2, 3, 4])],
      "4 values stored, but the shape holds 2: TensorFlow ignores the rest.",
    ],
  ];
  for (const [i, [shape, fields, note]] of cases.entries()) {
    await showBytes(page, tensorProto(INT32, shape, ...fields), `${i}.pb`);
    await eventually(page.locator(".notes"), note);
  }
  await eventually(bytesOf(page, "ignored"), ["03", "04"]);

  await paste(page, "dtype: DT_FLOAT tensor_shape { dim { size: 6 } } float_val: 1.5 int_val: 7");
  // The tensor before this one has ignored values too, so they do not show that the paste is open.
  await eventually(page.locator(".readout"), "Element [0] is 4 bytes at offset 10.");
  await eventually(
    page.locator(".fields [data-role=ignored]"),
    /^int_val TensorFlow ignores these values/,
  );
  await enter(page, "Go to index", "4");
  await eventually(page.locator(".readout"), /\[4\] repeats the last stored value/);
  await eventually(page.locator(".byte.picked"), ["00", "00", "c0", "3f"]);
});

test("says when the bytes are not the file's own", async (page) => {
  await showBytes(page, toNpy(tensor([1, 2])), "array.npy");
  await eventually(page.locator(".notes"), /not from the file/);
});

test("highlights the failing byte beside the cause", async (page) => {
  await paste(page, "08 01 12 04 12 02 08 03 22 0c 00 00 80 3f 00 00");
  await eventually(page.getByRole("alert"), /cut short: expected 12 bytes, found 6 \(at byte 8\)/);
  await eventually(page.locator(".byte.failing"), ["22"]);
  await eventually(bytesOf(page, "dtype"), ["08", "01"]);

  await paste(page, "08 01 12 08");
  await eventually(page.getByRole("alert"), /cut short: expected 8 bytes, found 0 \(at byte 2\)/);
  await eventually(page.locator(".byte.failing"), ["12"]);

  const long = tensorProto(INT32, [5000], field(4, new Uint8Array(20_000)));
  await pick(page, { name: "far.pb", bytes: concat(long, Uint8Array.of(0x0f)) });
  await eventually(
    () => page.locator(".byte.failing").getAttribute("data-offset"),
    String(long.length),
  );
});

test("keeps the records before a damaged one, and shows where it lies", async (page) => {
  const bytes = writeRecords([tensor([1]), tensor([2]), tensor([3])]);
  const third = (bytes.length / 3) * 2;
  bytes[third] ^= 1;
  await pick(page, { name: "damaged.tfrecord", bytes });
  await eventually(page.locator(".entry-name"), ["record 0", "record 1", "damaged.tfrecord"]);
  await assertSelected(page, "[0]", "1");
  await page.getByRole("option").last().click();
  await eventually(page.getByRole("alert"), /checksum/);
  await eventually(() => page.locator(".byte.failing").getAttribute("data-offset"), String(third));
});

test("explains a tensor that is too large to expand", async (page) => {
  await pick(page, {
    name: "vast.pb",
    bytes: tensorProto(INT32, [1e6, 1e6], packed(INT_VAL, [1])),
  });
  await eventually(page.getByRole("alert"), /at most 2147483648 bytes/);
  await eventually(page.locator(".notes"), /1 value stored, repeated 1,000,000,000,000 times/);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { crc32 } from "node:zlib";
import { decodeImage } from "tensorproto/images";
import { failsWith } from "../support/errors.js";
import { PICTURES, testAgainstTensorFlow } from "./support.js";

const copyOf = (name) => Buffer.from(PICTURES.find((picture) => picture.name === name).bytes);

testAgainstTensorFlow(PICTURES);

test("two channels are grey and alpha", () => {
  const bytes = copyOf("rgba-8.png");
  const grey = decodeImage(bytes, { channels: 1 }).data;
  const rgba = decodeImage(bytes).data;
  assert.deepEqual(
    [...decodeImage(bytes, { channels: 2 }).data],
    [...grey].flatMap((value, i) => [value, rgba[4 * i + 3]]),
  );
});

test("a picture that is cut anywhere is refused, and the next one is still right", () => {
  for (const bytes of ["filtered.png", "4:2:0.jpg", "noise.jpg", "progressive.jpg"].map(copyOf)) {
    const whole = decodeImage(bytes);
    for (let size = 4; size < bytes.length; size++) {
      assert.throws(() => decodeImage(bytes.subarray(0, size)), failsWith("TRUNCATED", /cut/));
    }
    assert.deepEqual(decodeImage(bytes), whole);
  }
});

test("damage is named", () => {
  const png = copyOf("grey-8.png");
  png[png.length - 14] ^= 1;
  assert.throws(() => decodeImage(png), failsWith("MALFORMED", /PNG is damaged: IDAT: CRC/));
  const jpeg = copyOf("grey.jpg");
  jpeg[jpeg.indexOf("ffc0", "hex") + 4] = 12;
  assert.throws(() => decodeImage(jpeg), failsWith("MALFORMED", /precision 12/));
});

test("a size that the file cannot hold is refused, whatever the limit", () => {
  const png = copyOf("rgb-8.png");
  for (const at of [16, 20]) png.writeUInt32BE(20_000, at);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  const jpeg = copyOf("progressive.jpg");
  for (const at of [5, 7]) jpeg.writeUInt16BE(20_000, jpeg.indexOf("ffc2", "hex") + at);
  for (const bytes of [png, jpeg]) {
    assert.throws(
      () => decodeImage(bytes, { maxBytes: 2 ** 31 }),
      failsWith("TRUNCATED", /claims 20000 rows of 20000 pixels/),
    );
  }
});

test("maxBytes limits the stored picture and the resized one", () => {
  const overLimit = (shape) => failsWith("LIMIT_EXCEEDED", new RegExp(`${shape}.*maxBytes`));
  for (const bytes of ["rgb-8.png", "4:4:4.jpg"].map(copyOf)) {
    const maxBytes = 11 * 19 * 3;
    assert.equal(decodeImage(bytes, { maxBytes }).data.length, maxBytes);
    const small = { maxBytes: maxBytes - 1, size: [1, 1] };
    assert.throws(() => decodeImage(bytes, small), overLimit("11, 19, 3"));
    assert.throws(() => decodeImage(bytes, { size: [1e6, 1e6] }), overLimit("1000000, 3"));
  }
});

test("a JPEG of endless scans is refused", () => {
  const bytes = copyOf("progressive.jpg");
  const lastScan = bytes.subarray(bytes.lastIndexOf("ffda", "hex"), -2);
  const parts = [bytes.subarray(0, -2), ...Array(100).fill(lastScan), bytes.subarray(-2)];
  assert.throws(() => decodeImage(Buffer.concat(parts)), failsWith("LIMIT_EXCEEDED", /scans/));
});

test("other bytes are named for what they are", () => {
  const refuses = (text, ...how) =>
    assert.throws(() => decodeImage(Buffer.from(text)), failsWith(...how));
  refuses("GIF89a", "UNSUPPORTED", /a GIF/);
  refuses("RIFF....WEBPVP8 ", "UNSUPPORTED", /a WebP/);
  refuses("<html>\x1b", "WRONG_FORMAT", /7 bytes starting with "<html>\\/);
  for (const bytes of ["rgb-8.png", "grey.jpg"].map(copyOf)) {
    const base64 = bytes.toString("base64");
    for (const text of [base64, bytes.toString("base64url"), `data:image/png;base64,${base64}`]) {
      refuses(text, "WRONG_FORMAT", /base64 text of a (PNG|JPEG) image/);
    }
  }
  refuses("", "WRONG_FORMAT", /no bytes/);
});

test("the arguments are checked", () => {
  const bytes = copyOf("grey-8.png");
  const wrong = [
    { channels: 5 },
    { size: 8 },
    { size: [8] },
    { size: [8, 0] },
    { maxBytes: -1 },
    { dtype: "float32" },
  ];
  for (const options of wrong) {
    assert.throws(() => decodeImage(bytes, options), failsWith("INVALID_ARGUMENT"));
  }
  assert.throws(() => decodeImage("cat.png"), failsWith("INVALID_ARGUMENT", /cat.png/));
  assert.deepEqual([bytes].map(decodeImage), [decodeImage(bytes)]);
});

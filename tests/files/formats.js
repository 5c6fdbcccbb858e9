// Builds and takes apart files by hand, independently of the code under test.
import { concat, field, utf8, varint, varintField } from "../support/bytes.js";

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

export const u32 = (number) => new Uint8Array(Uint32Array.of(number).buffer);
export const u64 = (number) => new Uint8Array(BigUint64Array.of(BigInt(number)).buffer);

/** The masked CRC32C of bytes, as it is stored. */
export function checksum(bytes) {
  let crc = -1;
  for (const byte of bytes) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ byte) & 255];
  return u32(((~crc >>> 15) | (~crc << 17)) + 0xa282ead8);
}

export const recordHeader = (length) => concat(u64(length), checksum(u64(length)));
export const record = (payload) => concat(recordHeader(payload.length), payload, checksum(payload));

export function payloadsOf(file) {
  const payloads = [];
  for (let at = 0; at < file.length;) {
    const size = Buffer.from(file.subarray(at, at + 4)).readUint32LE();
    payloads.push(file.subarray(at + 12, at + 12 + size));
    at += size + 16;
  }
  return payloads;
}

export const mapEntry = (number, key, ...value) =>
  field(number, field(1, utf8(key)), field(2, ...value));

/** `features` maps names to serialized Features. */
export const example = (features) =>
  field(
    1,
    Object.entries(features).map(([name, feature]) => mapEntry(1, name, feature)),
  );

export const constNode = (name, tensor) =>
  field(1, field(1, utf8(name)), field(2, utf8("Const")), mapEntry(5, "value", field(8, tensor)));

export const grpcFrame = (flag, message) =>
  concat(Uint8Array.of(flag), u32(message.length).reverse(), message);

export function npy(header, data = new Uint8Array(0)) {
  const text = utf8(`${header}\n`);
  return concat(Buffer.from("\x93NUMPY\x01\0", "latin1"), u32(text.length).slice(0, 2), text, data);
}

/** A table block of `[key, value]` pairs, with one restart point and no shared prefixes. */
export function block(entries) {
  const stored = entries.map(([key, value]) =>
    concat(varint(0), varint(key.length), varint(value.length), key, value),
  );
  return concat(stored, u32(0), u32(1));
}

/** A table of one data block, which is given as stored. `type` is 1 for Snappy. */
export function table(data, type = 0) {
  const sealed = (bytes, kind) => {
    const typed = concat(bytes, Uint8Array.of(kind));
    return concat(typed, checksum(typed));
  };
  const handle = (offset, bytes) => concat(varint(offset), varint(bytes.length));
  const meta = block([]);
  const index = block([[Uint8Array.of(255), handle(0, data)]]);
  const footer = new Uint8Array(48);
  footer.set(concat(handle(data.length + 5, meta), handle(data.length + meta.length + 10, index)));
  footer.set(u64(0xdb4775248b80fb57n), 40);
  return concat(sealed(data, type), sealed(meta, 0), sealed(index, 0), footer);
}

/** The first data block of a table that has only one. */
export function dataBlockOf(file) {
  let end = 0;
  for (let at = file.length - 48, shift = 0; ; at++, shift += 7) {
    end += (file[at] & 127) << shift;
    if (file[at] < 128) return file.subarray(0, end - 5);
  }
}

/** The data block of a V2 index, from `{ name, dtype, shape, offset, size, crc }` in name order. */
export function bundleBlock(variables, header = varintField(1, 1)) {
  const entries = variables.map(({ name, dtype, shape, offset = 0, size, crc = u32(0) }) => {
    const dims = shape.map((length) => field(2, varintField(1, length)));
    const place = [varintField(4, offset), varintField(5, size), Uint8Array.of(0x35), crc];
    return [utf8(name), concat(varintField(1, dtype), field(2, dims), place)];
  });
  return block([[new Uint8Array(0), header], ...entries]);
}

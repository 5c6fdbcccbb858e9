// TFRecord framing as a user would write it by hand, with its checksums.
const TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  return crc;
});

function maskedCrc(bytes, start, end) {
  let crc = -1;
  for (let at = start; at < end; at++) crc = TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) >>> 0;
}

function writeWord(bytes, at, word) {
  for (let i = 0; i < 4; i++) bytes[at + i] = word >>> (8 * i);
}

export function frame(record) {
  const { length } = record;
  const bytes = globalThis.Buffer?.allocUnsafe(length + 16) ?? new Uint8Array(length + 16);
  writeWord(bytes, 0, length);
  writeWord(bytes, 4, 0);
  writeWord(bytes, 8, maskedCrc(bytes, 0, 8));
  bytes.set(record, 12);
  writeWord(bytes, 12 + length, maskedCrc(record, 0, length));
  return bytes;
}

export async function* unframe(stream) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of stream) {
    bytes = Buffer.concat([bytes, chunk]);
    let at = 0;
    while (at + 12 <= bytes.length) {
      const end = at + 12 + bytes.readUInt32LE(at);
      if (end + 4 > bytes.length) break;
      if (maskedCrc(bytes, at + 12, end) !== bytes.readUInt32LE(end)) throw new Error("damaged");
      yield bytes.subarray(at + 12, end);
      at = end + 4;
    }
    bytes = bytes.subarray(at);
  }
}

// Files that people take for ours, which are told only to be refused by name.
import { type Context, type Format, SURE } from "../common/format.js";
import { hasMagic, LFS_POINTER, notOurs, type Probe, unknownFormat } from "../common/probe.js";

const startsWith =
  (...magics: string[]) =>
  ({ head }: Probe): boolean =>
    magics.some((magic) => hasMagic(head, magic));

const hasAt =
  (offset: number, magic: string) =>
  ({ head }: Probe): boolean =>
    hasMagic(head, magic, offset);

/** From protocol 2 on, a pickle starts with its version. Earlier ones are told by name. */
function isPickle({ head, tail, path }: Probe): boolean {
  const [opcode, protocol = 0] = head;
  const isNamed = /\.(pkl|pickle|pt|pth|joblib)$/i.test(path);
  const isEnded = tail.at(-1) === ".".charCodeAt(0);
  const hasVersion = opcode === 0x80 && protocol >= 2 && protocol <= 5;
  return hasVersion ? isEnded || isNamed : isEnded && isNamed;
}

/** Snappy blocks, each after its length in four big-endian bytes. */
function isSnappyStream({ head, size, path }: Probe): boolean {
  if (head.length < 6 || head[0] !== 0) return false;
  const end = 4 + new DataView(head.buffer, head.byteOffset).getUint32(0);
  return end > 4 && (end === size || (end < size && /\.(snapshot|snappy)$/.test(path)));
}

const isWebPage = ({ head }: Probe): boolean =>
  /^\s*<(!doctype|html|\?xml)/i.test(new TextDecoder().decode(head.subarray(0, 64)));

const UNPACK = "decompress it first";

const KINDS: [fits: (probe: Probe) => boolean, found: string][] = [
  [startsWith(LFS_POINTER.magic), LFS_POINTER.found],
  [hasAt(4, "TFL3"), "a TFLite model: open the SavedModel or Keras file that it was made from"],
  [startsWith("GGUF"), "a GGUF model: open the safetensors file that it was made from"],
  [startsWith("%PDF-"), "a PDF document"],
  [startsWith("\x89PNG"), "a PNG image"],
  [startsWith("\xff\xd8\xff"), "a JPEG image"],
  [startsWith("GIF87a", "GIF89a"), "a GIF image"],
  [startsWith("II*\0", "MM\0*"), "a TIFF image"],
  [(probe) => startsWith("BM")(probe) && hasAt(6, "\0\0\0\0")(probe), "a BMP image"],
  [(probe) => startsWith("RIFF")(probe) && hasAt(8, "WEBP")(probe), "a WebP image"],
  [(probe) => startsWith("RIFF")(probe) && hasAt(8, "WAVE")(probe), "a WAV sound"],
  [startsWith("PAR1"), "a Parquet table"],
  [startsWith("ARROW1"), "an Arrow table"],
  [startsWith("SQLite format 3\0"), "an SQLite database"],
  [startsWith("PK\x03\x04"), "a ZIP archive of other things, such as a PyTorch file"],
  [startsWith("\x89HDF"), "an HDF5 file"],
  [hasAt(257, "ustar"), "a tar archive: unpack it and open the files in it"],
  [startsWith("\x28\xb5\x2f\xfd"), `Zstandard data: ${UNPACK}`],
  [startsWith("\xfd7zXZ\0"), `xz data: ${UNPACK}`],
  [(probe) => startsWith("BZh")(probe) && hasAt(4, "1AY&SY")(probe), `bzip2 data: ${UNPACK}`],
  [isWebPage, "HTML or XML, such as a server sends in place of a download"],
  [isPickle, "a Python pickle, which is not safe to load: save its arrays as .npy or safetensors"],
  [
    isSnappyStream,
    'a Snappy snapshot of a tf.data data set: save it again with compression="GZIP" or none',
  ],
];

const kindOf = (probe: Probe): string | undefined => KINDS.find(([fits]) => fits(probe))?.[1];

function refuse(_: unknown, { probe }: Context): Promise<never> {
  const found = kindOf(probe);
  return Promise.reject(found === undefined ? unknownFormat() : notOurs(found));
}

export const otherKinds: Format<readonly []> = {
  names: [],
  besides: [],
  sniff: (probe) => (kindOf(probe) === undefined ? SURE.not : SURE.probably),
  open: refuse,
  openCompressed: refuse,
};

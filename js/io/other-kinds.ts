// Files that people take for ours. They are told only so that they can be named.
import { hasMagic, isWebPage, mediaFormatOf } from "./magic.js";

/** The little of a file that it is recognised by. */
export interface Sample {
  /** The first 64 KiB. */
  head: Uint8Array;
  /** The last 48 bytes; none while the size is unknown. */
  tail: Uint8Array;
  /** Infinity for a long compressed file, of which only the head has been inflated. */
  size: number;
  /** Without the ending that says that it is compressed. It is empty for bare bytes. */
  path: string;
}

export const LFS_POINTER = {
  magic: "version https://git-lfs",
  found: "a Git LFS pointer: run `git lfs pull` to get the real file",
};

const startsWith =
  (...magics: string[]) =>
  ({ head }: Sample): boolean =>
    magics.some((magic) => hasMagic(head, magic));

const hasAt =
  (offset: number, magic: string) =>
  ({ head }: Sample): boolean =>
    hasMagic(head, magic, offset);

/** From protocol 2 on, a pickle starts with its version. Earlier ones are told by name. */
function isPickle({ head, tail, path }: Sample): boolean {
  const [opcode, protocol = 0] = head;
  const isNamed = /\.(pkl|pickle|pt|pth|joblib)$/i.test(path);
  const isEnded = tail.at(-1) === ".".charCodeAt(0);
  const hasVersion = opcode === 0x80 && protocol >= 2 && protocol <= 5;
  return hasVersion ? isEnded || isNamed : isEnded && isNamed;
}

/** TensorFlow writes each Snappy block after its length. A block starts with its inflated size. */
function isSnappyStream({ head, size }: Sample): boolean {
  if (head.length < 8 || head[0] !== 0) return false;
  const stored = new DataView(head.buffer, head.byteOffset).getUint32(0);
  const sizeBytes = 1 + head.subarray(4, 8).findIndex((byte) => byte < 0x80);
  const startsWithLiteral = ((head[4 + sizeBytes] ?? 1) & 3) === 0;
  return stored > sizeBytes && 4 + stored <= size && head[4] !== 0 && startsWithLiteral;
}

const UNPACK = "decompress it first";

const KINDS: [fits: (sample: Sample) => boolean, found: string][] = [
  [startsWith(LFS_POINTER.magic), LFS_POINTER.found],
  [startsWith("GGUF"), "a GGUF model: open the safetensors file that it was made from"],
  [startsWith("%PDF-"), "a PDF document"],
  [startsWith("PAR1"), "a Parquet table"],
  [
    startsWith("\x83\xaf\x70\xd1\x0d\x88\x4a\x3f"),
    'an ArrayRecord or Riegeli file: prepare the data set again with file_format="tfrecord"',
  ],
  [startsWith("ARROW1"), "an Arrow table"],
  [startsWith("SQLite format 3\0"), "an SQLite database"],
  [startsWith("PK\x03\x04"), "a ZIP archive of other things, such as a PyTorch file"],
  [startsWith("\x89HDF"), "an HDF5 file"],
  [hasAt(257, "ustar"), "a tar archive: unpack it and open the files in it"],
  [startsWith("\x28\xb5\x2f\xfd"), `Zstandard data: ${UNPACK}`],
  [startsWith("\xfd7zXZ\0"), `xz data: ${UNPACK}`],
  [(sample) => startsWith("BZh")(sample) && hasAt(4, "1AY&SY")(sample), `bzip2 data: ${UNPACK}`],
  [({ head }) => isWebPage(head), "HTML or XML, such as a server sends in place of a download"],
  [isPickle, "a Python pickle, which is not safe to load: save its arrays as .npy or safetensors"],
  [
    isSnappyStream,
    'a Snappy snapshot of a tf.data data set, or other Snappy data: save it again with compression="GZIP" or none',
  ],
];

/** Says what a file is and what to do with it, if it is of one of these kinds. */
export const otherKindOf = (sample: Sample): string | undefined =>
  mediaFormatOf(sample.head)?.title ?? KINDS.find(([fits]) => fits(sample))?.[1];

// Files that people take for ours. They are recognised only so that they can be named.
import { base64MediaFormatOf, hasMagic, isWebPage, mediaFormatOf } from "./magic.js";
import { split } from "./tree.js";
import { someOf } from "./faults.js";
import { quote } from "../base/errors.js";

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

/** MediaPipe puts up to three zeros before an archive, so that the models in it are aligned. */
export function isZip({ head }: Sample): boolean {
  const start = head.subarray(0, 4).findIndex((byte) => byte !== 0);
  return start >= 0 && hasMagic(head, "PK\x03\x04", start);
}

/** One long word, or lines as MIME and PEM break it. Mixed digits and cases rule out a list of words. */
function isBase64({ head }: Sample): boolean {
  const text = new TextDecoder().decode(head.subarray(0, 1024)).trim();
  const isShaped = /^(?:[\w+/-]{60,76}\r?\n)*[\w+/-]*={0,2}$/.test(text) && text.length >= 12;
  return isShaped && [/[a-z]/, /[A-Z]/, /[\d+/=]/].every((kind) => kind.test(text));
}

const UNPACK = "decompress it first";

const KINDS: [fits: (sample: Sample) => boolean, found: string][] = [
  [startsWith(LFS_POINTER.magic), LFS_POINTER.found],
  [startsWith("GGUF"), "a GGUF model: open the safetensors file that it was made from"],
  [startsWith("%25PDF-"), "a PDF document"],
  [startsWith("PAR1"), "a Parquet table"],
  [
    startsWith("%83%af%70%d1%0d%88%4a%3f"),
    'an ArrayRecord or Riegeli file: prepare the data set again with file_format="tfrecord"',
  ],
  [startsWith("ARROW1"), "an Arrow table"],
  [startsWith("SQLite format 3\0"), "an SQLite database"],
  [isZip, "a ZIP archive"],
  [startsWith("%89HDF"), "an HDF5 file"],
  [hasAt(257, "ustar"), "a tar archive: unpack it and open the files in it"],
  [startsWith("%28%b5%2f%fd"), `Zstandard data: ${UNPACK}`],
  [startsWith("%fd7zXZ\0"), `xz data: ${UNPACK}`],
  [(sample) => startsWith("BZh")(sample) && hasAt(4, "1AY&SY")(sample), `bzip2 data: ${UNPACK}`],
  [isBase64, "base64 text: decode it first, as `base64 -d` does"],
  [({ head }) => isWebPage(head), "HTML or XML, such as a server sends in place of a download"],
  [isPickle, "a Python pickle, which is not safe to load: save its arrays as .npy or safetensors"],
  [
    isSnappyStream,
    'a Snappy snapshot of a tf.data data set, or other Snappy data: save it again with compression="GZIP" or none',
  ],
];

/** Says what a file is and what to do with it, if it is of one of these kinds. */
export function otherKindOf(sample: Sample): string | undefined {
  const written = base64MediaFormatOf(sample.head);
  if (written) return `base64 text of ${written.title}`;
  return mediaFormatOf(sample.head)?.title ?? KINDS.find(([fits]) => fits(sample))?.[1];
}

const PICTURE = /\.(?:png|jpe?g|gif|webp|bmp|tiff?)$/i;

/** Such as "1200 pictures in 3 folders", if at least half of these paths are those of pictures. */
export function picturesAmong(paths: readonly string[]): string | undefined {
  const pictures = paths.filter((path) => PICTURE.test(path));
  if (pictures.length < 2 || 2 * pictures.length < paths.length) return undefined;
  const folders = new Set(pictures.map((path) => split(path)[0])).size;
  return `${pictures.length} pictures${folders > 1 ? ` in ${folders} folders` : ""}`;
}

const UNZIP = "unzip it, and open";

/** Says what the archive at `path` is, by the names of its members. */
export function kindOfZip(path: string, names: readonly string[]): string {
  const having = (pattern: RegExp): string[] => names.filter((name) => pattern.test(name));
  const [graph] = having(/(?:^|\/)saved_model\.pb(?:txt)?$/);
  if (graph !== undefined) {
    const [folder] = split(graph);
    return `a zipped SavedModel: ${UNZIP} ${folder ? quote(folder) : "the folder"}`;
  }
  const models = having(/\.(?:tflite|task)$/i);
  if (/\.task$/i.test(path) || (models.length > 0 && !/\.zip$/i.test(path))) {
    const inside = models.length > 0 ? someOf(models) : "the models in it";
    return `a MediaPipe task, which is a ZIP archive of TFLite models: ${UNZIP} ${inside}`;
  }
  if (having(/(?:^|\/)data\.pkl$/).length > 0)
    return "a PyTorch file, which is not safe to load: save its tensors as safetensors";
  if (names.length === 0) return "a ZIP archive";
  const pictures = picturesAmong(names);
  return `a ZIP archive of ${pictures ?? `${someOf(names)}: ${UNZIP} the files`}`;
}

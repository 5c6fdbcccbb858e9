// What the name of a file says. A name never keeps a file from being read: it tells only whether
// one that cannot be read is a fault.
import { quote } from "../base/errors.js";
import type { CallWarning } from "../base/warnings.js";
import { someOf } from "./faults.js";
import type { Place } from "./sources.js";
import { isHidden, split } from "./tree.js";

/** TensorBoard's rule. A hidden file is a copy that is still being made, as by rsync. */
export function isLogFile(path: string): boolean {
  const [, name] = split(path);
  return name.includes("tfevents") && !name.endsWith(".profile-empty") && !isHidden(name);
}

/** What TensorFlow Datasets, tf.data, Spark and TensorFlow's profiler leave beside their files. */
const COMPANION =
  /^(?:_SUCCESS|_(?:committed|started)_\w+|dataset_info\.json|features\.json|.*\.labels\.txt|snapshot\.metadata|dataset_spec\.pb|.*\.profile-empty)$/s;

export const isCompanion = (path: string): boolean => COMPANION.test(split(path)[1]);

const SHARD = /^(.*-)(\d+)(-of-(\d+)(?:\.[^/]*)?)$/s;
const COMPRESSED = /\.(?:gz|gzip|zlib|zz?)$/i;

/** Whether a name says that the file is a TFRecord, or a shard of a data set that may be one. */
export const promisesRecords = (name: string): boolean =>
  /(?:\.tfrecords?(?:-\d+)?|-\d+-of-\d+)$/i.test(name.replace(COMPRESSED, ""));

/** Files of quite different kinds share these endings. */
const TEXT_ENDING = /^\.(?:json|txt|pbtxt|md|csv|ya?ml)$/;
const VAGUE_ENDING = /^(?:\.(?:pb|bin|zip))?$/;

/** Two files of a folder are named alike if they have one of these keys in common. */
export function likenessOf(path: string): string[] {
  const [folder, name] = split(path.replace(COMPRESSED, "").toLowerCase());
  const numbered = folder + name.replace(/\d+/g, "#");
  const ending = /(?<=.)\.[a-z]\w*$/.exec(name)?.[0] ?? "";
  if (TEXT_ENDING.test(ending)) return [numbered];
  if (!VAGUE_ENDING.test(ending)) return [numbered, `${folder}*${ending}`];
  const stem = /^.+[-_]/s.exec(name)?.[0];
  return stem === undefined ? [numbered] : [numbered, `${folder}${stem}*${ending}`];
}

/** More shards than this are not named one by one. */
const MAX_SHARDS = 100_000;

function gapIn({ tree, path }: Place, given: ReadonlySet<string>): string | undefined {
  const [folder, name] = split(path);
  const [, start = "", digits = "", end = "", count] = SHARD.exec(name) ?? [];
  const there = new Set(tree.list(folder));
  const isThere = (shard: string): boolean => there.has(shard) || given.has(folder + shard);
  const shardName = (shard: number): string =>
    start + String(shard).padStart(digits.length, "0") + end;
  const total = Math.min(Number(count), MAX_SHARDS);
  // TensorFlow counts shards from 0, and safetensors from 1.
  const first = isThere(shardName(total)) || end.endsWith(".safetensors") ? 1 : 0;
  const all = Array.from({ length: total }, (_, shard) => shardName(first + shard));
  const missing = all.filter((shard) => !isThere(shard));
  if (missing.length === 0) return undefined;
  return `${missing.length} of ${total} shards ${missing.length === 1 ? "is" : "are"} missing: ${someOf(missing)}`;
}

/** Finds the gaps in names such as `train-00001-of-00003`, and sets that overlap. */
export function missingShards(files: readonly Place[]): CallWarning[] {
  const sets = new Map<string, Place>();
  const counts = new Map<string, string>();
  const overlaps = new Set<string>();
  for (const file of files) {
    const [, start, , end, count = ""] = SHARD.exec(file.path) ?? [];
    if (start === undefined) continue;
    sets.set(start + end, file);
    const other = counts.get(start) ?? count;
    counts.set(start, other);
    if (other === count) continue;
    overlaps.add(
      `${quote(`${split(start)[1]}*`)} has both a set of ${Number(other)} shards and one of ${Number(count)}, and both are read`,
    );
  }
  const given = new Set(files.map(({ path }) => path));
  const gaps = [...sets.values()].flatMap((file) => gapIn(file, given) ?? []);
  return [
    ...[...overlaps].map((message): CallWarning => ({ code: "AMBIGUOUS_SOURCE", message })),
    ...gaps.map((message): CallWarning => ({ code: "MISSING_FILE", message })),
  ];
}

// Sorts a heap of files into the models, checkpoints and single files that can each be opened.
import { type ByteSource, open } from "tensorproto/files";

export interface Group {
  name: string;
  sources: ByteSource[];
}

const SAVED_MODEL = /^(.*\/|)saved_model\.pb(?:txt)?$/s;
const MODEL_PART = /^(?:saved_model\.pb(?:txt)?|variables\/variables\.(?:index|data-.*))$/;
const MODEL_EXTRA = /^(?:assets(?:\.extra)?\/|fingerprint\.pb$|keras_metadata\.pb$)/;
const CHECKPOINT_PART = /^(.*)\.(?:index|data-\d+-of-\d+)$/s;
const SHARD = /^(.*)-\d{5,}-of-\d{5,}$/s;
/** Hidden files, and the note that names a folder's latest checkpoint. */
const CLUTTER = /(?:^|\/)(?:\.[^/]*|checkpoint|Thumbs\.db|desktop\.ini)$/;

const byName = new Intl.Collator("en", { numeric: true });

const alone = (source: ByteSource): Group => ({ name: source.name, sources: [source] });

/** The shards of a V1 checkpoint are one whole, but those of a data set are named alike. */
async function splitDataSet(group: Group): Promise<Group[]> {
  try {
    await (await open(group.sources)).close();
  } catch (error) {
    if ((error as { code?: string }).code === "INVALID_ARGUMENT") return group.sources.map(alone);
  }
  return [group];
}

export async function groupSources(sources: ByteSource[]): Promise<Group[]> {
  if (sources.length === 1) return sources.map(alone);
  const models = sources.flatMap(({ name }) => SAVED_MODEL.exec(name)?.[1] ?? []);
  const groups: (Group & { isSharded?: boolean })[] = [];
  const joined = new Map<string, Group>();
  for (const source of sources.toSorted((a, b) => byName.compare(a.name, b.name))) {
    const { name: path } = source;
    const modelWith = (part: RegExp): string | undefined =>
      models.find((folder) => path.startsWith(folder) && part.test(path.slice(folder.length)));
    if (CLUTTER.test(path) || modelWith(MODEL_EXTRA) !== undefined) continue;
    const owner =
      modelWith(MODEL_PART)?.replace(/^$/, "SavedModel").replace(/\/$/, "") ??
      CHECKPOINT_PART.exec(path)?.[1];
    const name = owner ?? SHARD.exec(path)?.[1];
    if (name === undefined) groups.push(alone(source));
    else if (joined.has(name)) joined.get(name)!.sources.push(source);
    else {
      const group = { name, sources: [source], isSharded: owner === undefined };
      joined.set(name, group);
      groups.push(group);
    }
  }
  const settled = groups.map(async (group) => (group.isSharded ? splitDataSet(group) : [group]));
  return (await Promise.all(settled)).flat();
}

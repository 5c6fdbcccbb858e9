// Keras: HDF5 files of weights or of whole models, and .keras archives, which hold one.
import { asFolder, split, type Tree, walk } from "../../../io/tree.js";
import { firstZipName } from "../../../io/zip.js";
import { type Companions, type Format, type Located, SURE } from "../../listing/format.js";
import { hasJsonKey, pathsBeside } from "../../listing/manifest.js";
import { hasMagic } from "../../../io/magic.js";
import { type Probe, probeOf } from "../../listing/probe.js";
import { ASSETS, CONFIG, findWeights, METADATA, WEIGHTS } from "./files.js";
import { readShardIndex, SHARD_INDEX } from "./shards.js";

const HDF5_MAGIC = "%89HDF\r\n\x1a\n";
const SMALLEST_USER_BLOCK = 512;
const IN_HDF5 = [
  "config",
  "training settings",
  "metadata",
  "attributes",
  "links",
  "named types",
  "empty groups",
];

const isConfig = (probe: Probe): boolean =>
  split(probe.path)[1] === CONFIG && hasJsonKey(probe, "class_name");

function sniffModel(probe: Probe): number {
  const first = firstZipName(probe.head);
  const isNamed = /\.keras$/i.test(probe.path);
  if (first === undefined)
    return isConfig(probe) ? SURE.probably : isNamed ? SURE.byName : SURE.not;
  return isNamed || [METADATA, CONFIG, WEIGHTS].includes(first) ? SURE.byHead : SURE.not;
}

/** The name of the weights beside `path`, if that is the config of a model that is not zipped. */
async function weightsBeside(tree: Tree, path: string): Promise<string | undefined> {
  const [folder, name] = split(path);
  if (name !== CONFIG || (await tree.kindOf(path)) !== "file") return undefined;
  const weights = await findWeights(tree, folder);
  return weights && isConfig(await probeOf(await tree.open(path), path)) ? weights : undefined;
}

async function shardsOf(tree: Tree, path: string): Promise<string[] | undefined> {
  if (!SHARD_INDEX.test(path)) return undefined;
  return pathsBeside(path, (await readShardIndex(await tree.open(path))).keys());
}

async function companionsOfConfig(tree: Tree, path: string): Promise<Companions | undefined> {
  const weights = await weightsBeside(tree, path);
  if (weights === undefined) return undefined;
  const [folder] = split(path);
  const shards = (await shardsOf(tree, folder + weights)) ?? [];
  const parts = [folder + weights, ...shards, folder + METADATA];
  return { name: folder.slice(0, -1), parts, extras: await walk(tree, folder + ASSETS) };
}

async function locate(tree: Tree, path: string): Promise<Located | undefined> {
  if ((await tree.kindOf(path)) !== "folder") return undefined;
  const config = asFolder(path) + CONFIG;
  return (await weightsBeside(tree, config)) === undefined ? undefined : { path: config };
}

export const keras: Format<readonly ["keras"]> = {
  names: ["keras"],
  besides: [...IN_HDF5, "assets", "other files"],
  sniff: sniffModel,
  async open(data, context) {
    const { openArchive, openFolder } = await import("./model.js");
    return isConfig(context.probe) ? openFolder(context) : openArchive(data, context.warn);
  },
  companions: companionsOfConfig,
  locate,
};

function sniffHdf5(probe: Probe): number {
  const { head, path } = probe;
  if (hasMagic(head, HDF5_MAGIC)) return SURE.byHead;
  if (SHARD_INDEX.test(path) && hasJsonKey(probe, "weight_map")) return SURE.byTail;
  // A user block holds anything, and its size is a power of two.
  const isNamed = /\.(h5|hdf5)$/i.test(path);
  for (let at = SMALLEST_USER_BLOCK; at < head.length; at *= 2) {
    if (hasMagic(head, HDF5_MAGIC, at)) return isNamed ? SURE.byHead : SURE.probably;
  }
  return isNamed && probe.size > head.length ? SURE.byName : SURE.not;
}

export const hdf5: Format<readonly ["hdf5"]> = {
  names: ["hdf5"],
  besides: IN_HDF5,
  sniff: sniffHdf5,
  async open(data, context) {
    const { openHdf5File, openShardIndex } = await import("./model.js");
    return SHARD_INDEX.test(context.path) ? openShardIndex(context) : openHdf5File(data, context);
  },
  async companions(tree, path) {
    const parts = await shardsOf(tree, path);
    return parts && { parts };
  },
};

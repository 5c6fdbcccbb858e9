// safetensors: one file, or shards with an index that says which of them has each tensor.
import { isRecord } from "../../../base/collections.js";
import { quote, TensorProtoError, within } from "../../../base/errors.js";
import {
  type Companions,
  type Contents,
  type Context,
  type Format,
  type Located,
  SURE,
} from "../../listing/format.js";
import {
  brokenEntry,
  hasJsonKey,
  malformed,
  pathsBeside,
  readJson,
  Shards,
} from "../../listing/manifest.js";
import { hasMagic } from "../../../io/magic.js";
import type { Probe } from "../../listing/probe.js";
import type { Entry, Unlisted } from "../../listing/types.js";
import { unlistedFile, unlistedMetadata, unlistedValue } from "../../listing/unlisted.js";
import type { Data } from "../../../io/data.js";
import { asFolder, split, type Tree } from "../../../io/tree.js";
import { once } from "../../../io/once.js";
import { CONFIG, findWeights } from "../keras/files.js";
import { LENGTH_BYTES, listSafetensors, metadataOf, type Safetensors } from "./header.js";
import { writer } from "./writer.js";

const INDEX_NAME = /\.safetensors\.index(\.\w+)?\.json$/;
const ONE_FILE = "model.safetensors";
const INDEX = "model.safetensors.index.json";
const OUTSIDE_INDEX = "tensors outside the index";

/** A header is below 4 GiB, and is an object. */
const hasHeader = ({ head }: Probe): boolean => hasMagic(head, "\0\0\0\0{", LENGTH_BYTES - 4);

const isIndex = (probe: Probe): boolean =>
  !hasHeader(probe) &&
  (INDEX_NAME.test(probe.path) ||
    (hasJsonKey(probe, "weight_map") && !probe.path.endsWith(".weights.json")));

interface Index {
  /** The names of the tensors of each shard. */
  shards: Map<string, string[]>;
  metadata: Record<string, string>;
}

async function readIndex(data: Data): Promise<Index> {
  const json = await readJson(data, "the safetensors index");
  const { weight_map: map, metadata: stated } = isRecord(json) ? json : malformed("an index", json);
  const shards = new Map<string, string[]>();
  for (const [name, shard] of Object.entries(
    isRecord(map) ? map : malformed('a "weight_map"', map),
  )) {
    if (typeof shard !== "string") malformed(`the name of a shard for ${quote(name)}`, shard);
    if (!shards.has(shard)) shards.set(shard, []);
    shards.get(shard)?.push(name);
  }
  const metadata = metadataOf(stated);
  // It only adds up the tensors, and would be wrong for a copy in another dtype.
  delete metadata.total_size;
  return { shards, metadata };
}

async function listShard(shards: Shards, shard: string): Promise<Safetensors> {
  const file = await shards.open(shard);
  return listSafetensors(file).catch((error: unknown) => {
    throw within(quote(shard), error);
  });
}

async function openIndex(data: Data, { tree, path, warn }: Context): Promise<Contents> {
  const index = await readIndex(data);
  const shards = new Shards(tree, path);
  const batches: Entry[][] = [];
  const rest: Unlisted[] = [];
  const metadata = new Map(Object.entries(index.metadata));
  for (const [shard, names] of index.shards) {
    let listed: Safetensors = { entries: [], metadata: {} };
    let fault: unknown = new TensorProtoError(
      "NOT_FOUND",
      `the index has it in ${quote(shard)}, which lacks it`,
    );
    try {
      listed = await listShard(shards, shard);
    } catch (error) {
      fault = error;
    }
    const found = new Map(listed.entries.map((entry) => [entry.name, entry]));
    const lost = (name: string): Entry =>
      brokenEntry(data.session, { name, source: "variable", dtype: null, shape: [] }, fault);
    batches.push(names.map((name) => found.get(name) ?? lost(name)));

    for (const [key, value] of Object.entries(listed.metadata)) {
      const isContested = metadata.has(key) && metadata.get(key) !== value;
      metadata.set(isContested ? `${shard}/${key}` : key, value);
    }
    const count = found.size - names.filter((name) => found.has(name)).length;
    if (count === 0) continue;
    warn({
      code: "LEFT_OUT",
      message: `the index leaves out ${count} of the tensors in ${quote(shard)}`,
    });
    rest.push({ ...unlistedFile(OUTSIDE_INDEX, shard, () => shards.open(shard)), count });
  }
  return contentsOf(batches, Object.fromEntries(metadata), rest);
}

function contentsOf(
  batches: Entry[][],
  metadata: Record<string, string>,
  others: Unlisted[] = [],
): Contents {
  const rest = [...unlistedMetadata(metadata), ...others];
  return {
    format: "safetensors",
    metadata,
    list(findings) {
      findings.addUnlisted(rest);
      return batches;
    },
  };
}

async function open(data: Data, context: Context): Promise<Contents> {
  if (isIndex(context.probe)) return openIndex(data, context);
  const { entries, metadata } = await listSafetensors(data);
  return contentsOf([entries], metadata);
}

function sniff(probe: Probe): number {
  // A record's length also ends in four zeros, but its checksum is surer.
  if (hasHeader(probe)) return SURE.byTail;
  if (isIndex(probe)) return SURE.probably;
  return /\.safetensors$/i.test(probe.path) ? SURE.byName : SURE.not;
}

/** Whether a folder is a model as Hugging Face keeps it. A Keras model has a `config.json` too. */
async function hasConfig(tree: Tree, folder: string): Promise<boolean> {
  return (await tree.kindOf(folder + CONFIG)) === "file" && !(await findWeights(tree, folder));
}

async function companions(tree: Tree, path: string): Promise<Companions | undefined> {
  const [folder, name] = split(path);
  const isInModel = [ONE_FILE, INDEX].includes(name) && (await hasConfig(tree, folder));
  const whole = isInModel ? { name: folder.slice(0, -1), extras: [folder + CONFIG] } : undefined;
  if (!INDEX_NAME.test(path)) return whole && { ...whole, parts: [] };
  const { shards } = await readIndex(await tree.open(path));
  return { ...whole, parts: pathsBeside(path, shards.keys()) };
}

/** The config is read only if someone compares. One that is not JSON then goes by its bytes. */
function unlistedConfig(open: () => Promise<Data>): Unlisted {
  const read = once(async () => {
    const config = await readJson(await open(), CONFIG).catch(() => undefined);
    return config === undefined
      ? unlistedFile("config", "", open)
      : unlistedValue("config", config);
  });
  return {
    what: "config",
    count: 1,
    digest: async () => (await read()).digest(),
    describe: async () => (await (await read()).describe?.()) ?? [],
  };
}

/** A model's folder has its weights beside files of settings. */
async function locate(tree: Tree, path: string): Promise<Located | undefined> {
  if ((await tree.kindOf(path)) !== "folder") return undefined;
  const folder = asFolder(path);
  const isModel = await hasConfig(tree, folder);
  const unlisted = isModel ? [unlistedConfig(() => tree.open(folder + CONFIG))] : [];
  for (const name of isModel ? [INDEX, ONE_FILE] : [INDEX]) {
    if ((await tree.kindOf(folder + name)) === "file") return { path: folder + name, unlisted };
  }
  return undefined;
}

export const safetensors: Format<readonly ["safetensors"]> = {
  names: ["safetensors"],
  besides: ["config", "metadata", OUTSIDE_INDEX],
  sniff,
  open,
  companions,
  locate,
  writer,
};

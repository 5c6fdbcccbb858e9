// safetensors: one file, or shards with an index that says which of them has each tensor.
import { quote, TensorProtoError, within } from "../../../runtime/errors.js";
import {
  type Companions,
  type Contents,
  type Context,
  type Format,
  type Located,
  SURE,
} from "../../common/format.js";
import {
  brokenEntry,
  hasJsonKey,
  isRecord,
  malformed,
  pathsBeside,
  readJson,
  Shards,
} from "../../common/manifest.js";
import { hasMagic, type Probe } from "../../common/probe.js";
import type { Entry } from "../../common/types.js";
import type { Data } from "../../../io/data.js";
import { asFolder, type Tree } from "../../../io/tree.js";
import { LENGTH_BYTES, listSafetensors } from "./header.js";
import { writer } from "./writer.js";

const INDEX_NAME = /\.safetensors\.index(\.\w+)?\.json$/;

/** A header is below 4 GiB, and is an object. */
const hasHeader = ({ head }: Probe): boolean => hasMagic(head, "\0\0\0\0{", LENGTH_BYTES - 4);

const isIndex = (probe: Probe): boolean =>
  !hasHeader(probe) &&
  (INDEX_NAME.test(probe.path) ||
    (hasJsonKey(probe, "weight_map") && !probe.path.endsWith(".weights.json")));

/** The names of the tensors of each shard. */
async function readIndex(data: Data): Promise<Map<string, string[]>> {
  const index = await readJson(data, "the safetensors index");
  const map = isRecord(index) ? index.weight_map : index;
  const shards = new Map<string, string[]>();
  for (const [name, shard] of Object.entries(
    isRecord(map) ? map : malformed('a "weight_map"', map),
  )) {
    if (typeof shard !== "string") malformed(`the name of a shard for ${quote(name)}`, shard);
    if (!shards.has(shard)) shards.set(shard, []);
    shards.get(shard)?.push(name);
  }
  return shards;
}

async function openIndex(data: Data, { tree, path }: Context): Promise<Contents> {
  const index = await readIndex(data);
  const shards = new Shards(tree, path);
  const warnings: string[] = [];
  const batches: Entry[][] = [];
  for (const [shard, names] of index) {
    let found = new Map<string, Entry>();
    let fault: unknown = new TensorProtoError(
      "NOT_FOUND",
      `the index has it in ${quote(shard)}, which lacks it`,
    );
    try {
      const file = await shards.open(shard);
      const entries = await listSafetensors(file).catch((error: unknown) => {
        throw within(quote(shard), error);
      });
      found = new Map(entries.map((entry) => [entry.name, entry]));
    } catch (error) {
      fault = error;
    }
    const lost = (name: string): Entry =>
      brokenEntry(data.session, { name, source: "variable", dtype: null, shape: [] }, fault);
    batches.push(names.map((name) => found.get(name) ?? lost(name)));
    const unlisted = found.size - names.filter((name) => found.has(name)).length;
    if (unlisted > 0)
      warnings.push(`the index leaves out ${unlisted} of the tensors in ${quote(shard)}`);
  }
  return { format: "safetensors", warnings, list: () => batches };
}

async function open(data: Data, context: Context): Promise<Contents> {
  if (isIndex(context.probe)) return openIndex(data, context);
  const entries = await listSafetensors(data);
  return { format: "safetensors", list: () => [entries] };
}

function sniff(probe: Probe): number {
  // A record's length also ends in four zeros, but its checksum is surer.
  if (hasHeader(probe)) return SURE.byTail;
  if (isIndex(probe)) return SURE.probably;
  return /\.safetensors$/i.test(probe.path) ? SURE.byName : SURE.not;
}

async function companions(tree: Tree, path: string): Promise<Companions | undefined> {
  if (!INDEX_NAME.test(path)) return undefined;
  return { parts: pathsBeside(path, (await readIndex(await tree.open(path))).keys()) };
}

/** A model's folder has its weights beside files of settings. */
async function locate(tree: Tree, path: string): Promise<Located | undefined> {
  if ((await tree.kindOf(path)) !== "folder") return undefined;
  const index = `${asFolder(path)}model.safetensors.index.json`;
  return (await tree.kindOf(index)) === "file" ? { path: index } : undefined;
}

export const safetensors: Format<readonly ["safetensors"]> = {
  names: ["safetensors"],
  besides: [],
  sniff,
  open,
  companions,
  locate,
  writer,
};

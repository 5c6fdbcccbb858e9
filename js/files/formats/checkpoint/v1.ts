// Checkpoint V1: each shard lists the slices that it holds.
import { decode } from "../../../codec.js";
import { quote, TensorProtoError } from "../../../errors.js";
import { checkDType } from "../../../runtime/check.js";
import { parseSlice } from "../../../slices.js";
import { within } from "../../faults.js";
import type { Contents } from "../../file.js";
import { identify } from "../../identify.js";
import { SHARD, shardSuffix, split } from "../../locate.js";
import { convert, parse } from "../../module.js";
import { type Row, rowsOf } from "../../rows.js";
import { Table } from "./table.js";
import type { Tree } from "../../io/tree.js";
import { joined, type StoredSlice, VariableEntry } from "./variable.js";

/** As kMaxSlices in src/files/limits.h, which sees one shard at a time. */
const MAX_SLICES = 16_384;

/** The paths of the shards that are there, and the error for the first one that is not. */
function findShards(tree: Tree, path: string): { paths: string[]; missing?: TensorProtoError } {
  const [folder, name] = split(path);
  const [, prefix, , count] = SHARD.exec(name) ?? [];
  if (prefix === undefined) return { paths: [path] };
  const names = tree.list(folder).filter((other) => {
    const match = SHARD.exec(other);
    return match?.[1] === prefix && match[3] === count;
  });
  const paths = names.sort().map((other) => folder + other);
  const nameOf = (shard: number): string => prefix + shardSuffix(shard, Number(count));
  let shard = 0;
  while (names[shard] === nameOf(shard)) shard++;
  if (shard >= Number(count)) return { paths };
  const message = `the shard ${quote(nameOf(shard))} is missing: put it beside the others, or pass the files together`;
  return { paths, missing: new TensorProtoError("NOT_FOUND", message) };
}

function slicesOf(table: Table, { parts = [] }: Row): StoredSlice[] {
  return parts.map(({ key, spec }) => ({
    slice: parseSlice(spec),
    async load(dtype, shape, request) {
      const { number } = checkDType(dtype);
      const proto = convert(await table.get(key, `the slice "${spec}"`), (wasm, input) =>
        wasm.savedSliceToProto(...input, number, shape),
      );
      return decode(proto, request);
    },
  }));
}

async function openShard(tree: Tree, path: string): Promise<Table> {
  const data = await tree.open(path);
  await identify(data); // It names what the file is, if that is no table.
  return Table.open(data);
}

export async function openSavedSlices(first: Table, tree: Tree, path: string): Promise<Contents> {
  const shards = findShards(tree, path);
  let fault = shards.missing;
  const variables = new Map<string, { row: Row; stored: StoredSlice[] }>();
  const add = (table: Table, row: Row): void => {
    const variable = variables.get(row.name) ?? { row, stored: [] };
    variables.set(row.name, variable);
    variable.row.error ??= row.error;
    if (row.dtype !== variable.row.dtype || String(row.shape) !== String(variable.row.shape)) {
      const message = `${quote(row.name)}: the shards disagree about its dtype or shape; they belong to different checkpoints`;
      variable.row.error ??= new TensorProtoError("SIZE_MISMATCH", message);
    }
    if (variable.stored.length + (row.parts?.length ?? 0) <= MAX_SLICES) {
      variable.stored.push(...slicesOf(table, row));
    } else {
      const message = `${quote(row.name)}: its shards hold more than the limit of ${MAX_SLICES} slices`;
      variable.row.error ??= new TensorProtoError("LIMIT_EXCEEDED", message);
    }
  };
  for (const shardPath of shards.paths) {
    try {
      const table = shardPath === path ? first : await openShard(tree, shardPath);
      const listing = parse(await table.header(), (wasm, input) => wasm.listSavedSlices(...input));
      for (const row of rowsOf(listing, null)) add(table, row);
    } catch (error) {
      if (shards.paths.length === 1 || !(error instanceof TensorProtoError)) throw error;
      fault ??= within(quote(split(shardPath)[1]), error, null) as TensorProtoError;
    }
  }

  const inOrder = [...variables.values()].sort((a, b) => (a.row.name < b.row.name ? -1 : 1));
  const entries = inOrder.map(({ row, stored }) => {
    const slices = stored.map(({ slice }) => slice);
    const isPartitioned = slices.some((slice) => slice.some(({ length }) => length !== null));
    if (isPartitioned) row.slices = structuredClone(slices);
    return new VariableEntry(first.data.session, row, joined(stored, fault));
  });
  return {
    format: "checkpoint-v1",
    *list() {
      yield entries;
      // Nothing says which variables were only in a shard that is missing or broken.
      if (fault) throw fault;
    },
  };
}

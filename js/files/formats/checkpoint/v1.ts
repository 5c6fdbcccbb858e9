// Checkpoint V1: each shard lists the slices that it holds.
import { isSameShape } from "../../../base/arrays.js";
import { decodeAsAsked } from "../../listing/elements.js";
import { dtypeInfo } from "../../../core/dtype-info.js";
import { MAX_SLICES } from "../../../generated/listing/limits.js";
import { quote, TensorProtoError, within } from "../../../base/errors.js";
import { formatSlice } from "../../../core/slices.js";
import { LoadedEntry } from "../../listing/entry.js";
import type { Contents } from "../../listing/format.js";
import { convert, parse } from "../../../wasm/files-module.js";
import { faultOfPointer } from "../../listing/probe.js";
import { type Row, rowsOf } from "../../listing/rows.js";
import { type Storage, withStorage } from "../../listing/storage.js";
import { split, type Tree } from "../../../io/tree.js";
import { joined, type StoredSlice } from "./joined.js";
import { findShards } from "./paths.js";
import { savedSliceStorage, slicedStorage, TableEditor } from "./storage.js";
import { notInTable, Table } from "./table.js";

type SavedSlice = StoredSlice & { storage: Storage };

function slicesOf(editor: TableEditor, { parts = [] }: Row): SavedSlice[] {
  const { table } = editor;
  return parts.map(({ key, slice }) => ({
    slice,
    storage: savedSliceStorage(editor, key),
    async load(dtype, shape, request) {
      const value = await table.find(key);
      if (!value) throw notInTable(`the slice "${formatSlice(slice)}"`);
      const { number } = dtypeInfo(dtype);
      const proto = convert(value, (wasm, input) =>
        wasm.savedSliceToProto(...input, number, shape),
      );
      return decodeAsAsked(proto, request);
    },
  }));
}

export async function openTable(tree: Tree, path: string): Promise<Table> {
  const data = await tree.open(path);
  const fault = await faultOfPointer(data);
  if (fault) throw fault;
  return Table.open(data);
}

function missingShard(name: string): TensorProtoError {
  const message = `the shard ${quote(name)} is missing: put it beside the others, or pass the files together`;
  return new TensorProtoError("NOT_FOUND", message);
}

export async function openSavedSlices(first: Table, tree: Tree, path: string): Promise<Contents> {
  const shards = await findShards(tree, path);
  let fault = shards.missing === undefined ? undefined : missingShard(shards.missing);
  const variables = new Map<string, { row: Row; stored: SavedSlice[] }>();
  const add = (editor: TableEditor, row: Row): void => {
    const variable = variables.get(row.name) ?? { row, stored: [] };
    variables.set(row.name, variable);
    variable.row.error ??= row.error;
    if (row.dtype !== variable.row.dtype || !isSameShape(row.shape, variable.row.shape)) {
      const message = `${quote(row.name)}: the shards disagree about its dtype or shape; they belong to different checkpoints`;
      variable.row.error ??= new TensorProtoError("SIZE_MISMATCH", message);
    }
    if (variable.stored.length + (row.parts?.length ?? 0) <= MAX_SLICES) {
      variable.stored.push(...slicesOf(editor, row));
    } else {
      const message = `${quote(row.name)}: its shards hold more than the limit of ${MAX_SLICES} slices`;
      variable.row.error ??= new TensorProtoError("LIMIT_EXCEEDED", message);
    }
  };
  for (const shardPath of shards.paths) {
    try {
      const table = shardPath === path ? first : await openTable(tree, shardPath);
      const listing = parse(await table.header(), (wasm, input) => wasm.listSavedSlices(...input));
      const editor = new TableEditor(table);
      for (const row of rowsOf(listing, null)) add(editor, row);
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
    const entry = new LoadedEntry(first.data.session, row, joined(stored, fault));
    return withStorage(entry, slicedStorage(stored));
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

// Checkpoints of both versions. Each starts from a table, whose first entry says which it is.
import { TensorProtoError } from "../../../base/errors.js";
import { type Contents, type Format, SURE } from "../../listing/format.js";
import { parse } from "../../../wasm/files-module.js";
import { locate, warnAbout } from "./locate.js";
import { companions, endsTable, INDEX } from "./paths.js";
import { Table } from "./table.js";
import { openSavedSlices } from "./v1.js";
import { type CheckpointPlace, openBundle } from "./v2.js";
import { writer } from "./writer.js";

export async function openCheckpoint(
  table: Table,
  place: CheckpointPlace,
  format?: string,
): Promise<Contents> {
  const { version, shards } = parse(await table.header(), (wasm, input) =>
    wasm.readCheckpointHeader(...input),
  );
  if (format !== undefined && format !== `checkpoint-v${version}`) {
    throw new TensorProtoError("WRONG_FORMAT", `expected ${format}, found checkpoint-v${version}`);
  }
  return version === 2
    ? openBundle(table, shards, place)
    : openSavedSlices(table, place.tree, place.path);
}

export const checkpoint: Format<readonly ["checkpoint-v1", "checkpoint-v2"]> = {
  names: ["checkpoint-v1", "checkpoint-v2"],
  besides: [],
  sniff({ tail, path }) {
    if (endsTable(tail)) return SURE.byTail;
    return INDEX.test(path) ? SURE.byName : SURE.not;
  },
  open: async (data, { tree, path, format }) =>
    openCheckpoint(await Table.open(data), { tree, path }, format),
  locate,
  warnAbout,
  companions,
  writer,
};

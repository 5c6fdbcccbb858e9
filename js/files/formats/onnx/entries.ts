// The tensors of an ONNX file. Raw values are read by range, here or in an external file.
import { TensorProtoError } from "../../../base/errors.js";
import { convert, files } from "../../../wasm/files-module.js";
import type { Data } from "../../../io/data.js";
import { decodedWhole } from "../../listing/elements.js";
import type { Load } from "../../listing/entry.js";
import type { Context } from "../../listing/format.js";
import { checkInside, entryOf, Shards } from "../../listing/manifest.js";
import { packedArray, packedBytes } from "../../listing/packed.js";
import { isFrozenWeight } from "../../listing/roles.js";
import { type Cover, type Storage, unpatchable, withStorage } from "../../listing/storage.js";
import type { Entry } from "../../listing/types.js";
import type { OnnxRow } from "./raw.js";

interface Values {
  load: Load;
  storage: Storage;
}

/** Values in a field of their own type, which protobuf may have written as varints. */
function typedValues({ message, isAttribute }: OnnxRow, data: Data, cover?: Cover): Values {
  const read = (): Promise<Uint8Array> => data.read(message.offset, message.size);
  const load = decodedWhole(async (_, __, { strict, maxBytes }) => {
    const bytes = await read();
    return files.call((wasm, host) =>
      wasm.decodeOnnxMessage(host.hold(bytes), bytes.length, isAttribute, strict, maxBytes),
    );
  });
  const editsFor: Storage["editsFor"] = async (tensor) => {
    if (tensor.dtype === "string") throw unpatchable("its values are strings");
    const raw = packedBytes(tensor);
    const bytes = convert(await read(), (wasm, input, host) =>
      wasm.replaceOnnxValues(...input, isAttribute, host.hold(raw)),
    );
    return [{ data, ...message, bytes, cover }];
  };
  return { load, storage: { editsFor } };
}

function rawValues(row: OnnxRow, offset: number, model: Data, shards: Shards): Values {
  const { external, rawSize: size } = row;
  const open = async (): Promise<Data> => {
    const file = external ? await shards.open(external.location) : model;
    checkInside(file, offset + size);
    return file;
  };
  const storage: Storage = {
    place: `${external?.location ?? ""}@${offset}`,
    editsFor: async (tensor) => [{ data: await open(), offset, size, bytes: packedBytes(tensor) }],
  };
  return { load: packedArray(open, offset), storage };
}

/** `cover` sees to the lengths around a tensor whose size changes. */
export async function entriesOf(
  rows: OnnxRow[],
  data: Data,
  { tree, path }: Context,
  cover?: Cover,
): Promise<Entry[]> {
  const shards = new Shards(tree, path);
  const entries: Entry[] = [];
  for (const row of rows) {
    const { name, scope, dtype, shape, isConstant, external } = row;
    const fault = row.fault ?? (external && (await shards.faultOf([external.location])));
    const offset = external?.offset ?? row.rawOffset;
    const { load, storage } =
      offset === undefined ? typedValues(row, data, cover) : rawValues(row, offset, data, shards);
    const source = isConstant ? "const" : "variable";
    // An exporter may keep some weights as initializers, and others in nodes.
    const isWeight = isFrozenWeight({ source, dtype, shape }) || row.isQuantization || undefined;
    const entry = entryOf(
      data.session,
      { name, source, dtype, shape: [...shape], function: scope, isWeight },
      () => {
        if (fault) throw new TensorProtoError(fault.code, fault.message);
        return load;
      },
    );
    entries.push(withStorage(entry, storage));
  }
  return entries;
}

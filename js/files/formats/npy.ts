// NumPy's .npy files. A structured array gives an entry for each of its fields.
import { decode } from "../../core/codec.js";
import { dtypeInfo } from "../../core/dtype-info.js";
import type { Bindings } from "../../generated/files.js";
import { countOf } from "../../base/arrays.js";
import { checkBytes, checkTensorTypes } from "../../base/check.js";
import { TensorProtoError, within } from "../../base/errors.js";
import type { DType, Tensor } from "../../base/types.js";
import { slice as cut } from "../../ops/select.js";
import { fetchElements, shapeOfPart, tensorOf } from "../listing/elements.js";
import { type Load, LoadedEntry } from "../listing/entry.js";
import { type Format, SURE } from "../listing/format.js";
import { convert, files, parse } from "../../wasm/files-module.js";
import { hasMagic } from "../../io/magic.js";
import { readHead } from "../listing/probe.js";
import { type Description, placeOf } from "../listing/rows.js";
import { fixedStorage, plainStorage, type Storage, withStorage } from "../listing/storage.js";
import type { Entry, ReadOptions } from "../listing/types.js";
import type { Data } from "../../io/data.js";
import type { Session } from "../../io/session.js";

type Header = ReturnType<Bindings["readNpyHeader"]>;

/** The bytes of an `.npy` file, as `numpy.save` writes them. */
export function toNpy(tensor: Tensor): Uint8Array<ArrayBuffer> {
  const checked = checkTensorTypes(tensor);
  return files.call(
    (wasm, host) => host.value(wasm.writeNpy(host.hold(checked))) as Uint8Array<ArrayBuffer>,
  );
}

/** The same bytes in pieces, of which one may be the tensor's own memory. */
export function npyPieces(tensor: Tensor): Uint8Array[] {
  if (!dtypeInfo(tensor.dtype).isNumeric) return [toNpy(tensor)];
  const checked = checkTensorTypes(tensor);
  const header = files.call(
    (wasm, host) => host.value(wasm.writeNpyHeader(host.hold(checked))) as Uint8Array,
  );
  return [header, checkBytes(tensor.data)];
}

/** Bare bytes, as which NumPy saves bfloat16 and float8. They can be read if the dtype is stated. */
class VoidEntry extends LoadedEntry {
  readonly #as: (dtype: DType) => Entry | undefined;

  constructor(session: Session, description: Description, load: Load, width: number) {
    super(session, description, load);
    this.#as = (dtype) =>
      dtypeInfo(dtype).bytesPerElement === width
        ? new LoadedEntry(session, { ...description, dtype, error: undefined }, load)
        : undefined;
  }

  override async read<D extends DType = DType>(options?: ReadOptions<D>): Promise<Tensor<D>> {
    const stated = options?.dtype && this.#as(options.dtype);
    return stated ? stated.read(options) : super.read(options);
  }
}

function loadOf(data: Data, head: Uint8Array, header: Header, position: number): Load {
  const field = header.fields[position] as Header["fields"][number];
  const rank = header.shape.length;
  // Fortran order is row-major order with the axes reversed.
  const asStored = <Item>(axes: readonly Item[]): Item[] =>
    header.isFortran ? axes.toReversed() : [...axes];
  const isWholeItem = field.size === header.itemSize;
  // With an item's bytes as one more axis, a field is a slice like any other.
  const shape = [...asStored(header.shape), header.itemSize];
  const stored = { data, offset: header.offset, shape, width: 1 };
  const whole = header.shape.map(() => ({ start: 0, length: null }));

  return async (dtype, _, { slice, maxBytes }) => {
    const ofItems = slice?.slice(0, rank);
    const ofBytes = [...asStored(ofItems ?? whole), { start: field.offset, length: field.size }];
    const items = await fetchElements(stored, {
      slice: !slice && isWholeItem ? undefined : ofBytes,
      maxBytes,
    });
    const itemsShape = shapeOfPart(ofItems, header.shape);
    const bytes = convert(head, (wasm, input, host) =>
      wasm.convertNpyItems(...input, data.size, position, host.hold(items), itemsShape),
    );
    const tensor =
      dtype === "string"
        ? decode(bytes, { maxBytes })
        : tensorOf(dtype, [...itemsShape, ...field.shape], bytes);
    return slice && slice.length > rank ? cut(tensor, [...whole, ...slice.slice(rank)]) : tensor;
  };
}

/** An array in Fortran order or big-endian, as NumPy saves some, is written anew in the usual way. */
function storageOf(data: Data, header: Header, field: Header["fields"][number]): Storage {
  if (field.name !== "") return fixedStorage("it is a field of a structured array");
  if (field.dtype === "string") return fixedStorage("its values are strings");
  if (!header.isFortran && !field.isBigEndian) return plainStorage(data, header.offset);
  return { editsFor: (tensor) => [{ data, offset: 0, size: data.size, bytes: toNpy(tensor) }] };
}

/** `name` is the array's, if it has one. A field's own comes after it and a slash. */
export async function listNpy(data: Data, name = ""): Promise<Entry[]> {
  const head = await readHead(data);
  const header = parse(head, (wasm, input) => wasm.readNpyHeader(...input, data.size));
  return header.fields.map((field, position) => {
    const description: Description = {
      name: [name, field.name].filter(Boolean).join("/"),
      source: "array",
      dtype: field.dtype,
      shape: [...header.shape, ...field.shape],
    };
    if (field.dtype === null) {
      const refusal = new TensorProtoError("UNSUPPORTED", field.refusal);
      description.error = within(placeOf(description), refusal) as TensorProtoError;
    }
    const load = loadOf(data, head, header, position);
    return field.isVoid
      ? new VoidEntry(data.session, description, load, field.size / countOf(field.shape))
      : withStorage(
          new LoadedEntry(data.session, description, load),
          storageOf(data, header, field),
        );
  });
}

export const npy: Format<readonly ["npy"]> = {
  names: ["npy"],
  besides: [],
  sniff: ({ head }) => (hasMagic(head, "%93NUMPY") ? SURE.byHead : SURE.not),
  async open(data) {
    const entries = await listNpy(data);
    return { format: "npy", list: () => [entries] };
  },
  exports: [{ name: "npy", extensions: [".npy"], isText: false, isProto: false, encode: toNpy }],
};

// Keras: HDF5 files of weights or of whole models, and .keras archives, which hold one.
import { countOf } from "../../../runtime/arrays.js";
import { TensorProtoError } from "../../../runtime/errors.js";
import { plainArray, widthOf } from "../../common/elements.js";
import { type Contents, type Format, SURE } from "../../common/format.js";
import {
  checkApart,
  checkInside,
  checkJsonSize,
  checkStoredShape,
  entryOf,
  readJson,
} from "../../common/manifest.js";
import { hasMagic, notOurs, type Probe } from "../../common/probe.js";
import type { Description } from "../../common/rows.js";
import type { Entry } from "../../common/types.js";
import type { Data } from "../../../io/data.js";
import { firstZipName, listZip } from "../../../io/zip.js";
import type { Hdf5Dataset } from "./hdf5.js";
import { aliasesOf } from "./names.js";

const WEIGHTS = "model.weights.h5";
const CONFIG = "config.json";

/** Is told of each weight that has been read whole. */
type OnRead = (path: string) => Promise<void>;

function datasetEntry(
  data: Data,
  dataset: Hdf5Dataset,
  alias: string | undefined,
  onRead: OnRead,
): Entry {
  const { path, shape, type, place } = dataset;
  // Keras saves bfloat16, which HDF5 lacks, as bare bytes.
  const bare = "found" in type && type.isOpaquePair && alias !== undefined ? "bfloat16" : null;
  const dtype = "dtype" in type ? type.dtype : bare;
  const description: Description =
    alias === undefined
      ? { name: path, source: "array", dtype, shape: [] }
      : { name: path, aliases: [alias], source: "variable", dtype, shape: [] };
  return entryOf(data.session, description, () => {
    description.shape = checkStoredShape(shape);
    if (dtype === null)
      throw new TensorProtoError(
        "UNSUPPORTED",
        `expected little-endian numbers, found ${"found" in type ? type.found : ""}`,
      );
    if (typeof place === "string")
      throw new TensorProtoError("UNSUPPORTED", `its values are ${place}`);
    const size = countOf(shape) * widthOf(dtype);
    if (place.size !== size)
      throw new TensorProtoError(
        "SIZE_MISMATCH",
        `expected ${size} bytes for its shape, found ${place.size}`,
      );
    checkInside(data, place.offset + size);
    return async (stated, sizes, request) => {
      const tensor = await plainArray(data, place.offset)(stated, sizes, request);
      if (request.slice === undefined) await onRead(path);
      return tensor;
    };
  });
}

/**
 * An archive has one checksum for all the weights. It is not worth a pass over them to read one, so
 * `verify` is called once every one has been read.
 */
async function listWeights(
  data: Data,
  config?: unknown,
  verify?: () => Promise<void>,
): Promise<Entry[]> {
  const contents = await (await import("./hdf5.js")).listHdf5(data);
  const { datasets } = contents;
  checkApart(
    datasets.flatMap(({ path, place }) =>
      typeof place === "string" ? [] : { name: path, ...place },
    ),
  );
  const aliases = aliasesOf(contents, config);
  const unread = new Set(datasets.map(({ path }) => path));
  let verified: Promise<void> | undefined;
  const onRead: OnRead = async (path) => {
    unread.delete(path);
    if (unread.size === 0) await (verified ??= verify?.());
  };
  return datasets.map((dataset) => datasetEntry(data, dataset, aliases.get(dataset.path), onRead));
}

async function openArchive(archive: Data): Promise<Contents> {
  const members = await listZip(archive);
  const weights = members.find(({ name }) => name === WEIGHTS);
  if (!weights) throw notOurs(`a ZIP archive without the ${WEIGHTS} of a Keras model`);
  const settings = members.find(({ name }) => name === CONFIG);
  checkJsonSize(settings?.size ?? 0, CONFIG);
  const json = await settings?.load();
  // Python may write NaN into JSON. Most names can be had without the config.
  const config = json && (await readJson(json, CONFIG).catch(() => undefined));
  const entries = weights.isStored
    ? await listWeights(await weights.open(), config, () => weights.verify())
    : await listWeights(await weights.load(), config);
  return { format: "keras", list: () => [entries] };
}

function sniffArchive({ head, path }: Probe): number {
  const first = firstZipName(head);
  const isNamed = /\.keras$/i.test(path);
  if (first === undefined) return isNamed ? SURE.byName : SURE.not;
  return isNamed || ["metadata.json", CONFIG, WEIGHTS].includes(first) ? SURE.byHead : SURE.not;
}

export const keras: Format<readonly ["keras"]> = {
  names: ["keras"],
  besides: [],
  sniff: sniffArchive,
  open: openArchive,
};

export const hdf5: Format<readonly ["hdf5"]> = {
  names: ["hdf5"],
  besides: [],
  sniff: ({ head }) => (hasMagic(head, "\x89HDF\r\n\x1a\n") ? SURE.byHead : SURE.not),
  async open(data) {
    const entries = await listWeights(data);
    return { format: "hdf5", list: () => [entries] };
  },
};

// The entries of an HDF5 file, or of all the shards of one. Only such a file loads this module.
import type { Data } from "../../../io/data.js";
import { split } from "../../../io/tree.js";
import type { DType } from "../../../base/types.js";
import type { Warn } from "../../../base/warnings.js";
import type { Load } from "../../listing/entry.js";
import { dequantizing } from "../../listing/scaled.js";
import { checkApart, entryOf } from "../../listing/manifest.js";
import type { Description } from "../../listing/rows.js";
import { withChecksum, withStorage } from "../../listing/storage.js";
import type { Entry } from "../../listing/types.js";
import { type Hdf5Contents, type Hdf5Dataset, listHdf5 } from "../hdf5/structure.js";
import { loadOf, placeOf, storageOf } from "../hdf5/values.js";
import { type Besides, besidesOf, isVariables, textOf } from "./besides.js";
import { findListedWeights, originalsOfListed, routesOfListed } from "./legacy.js";
import { type Described, namesOf, type StoredModel } from "./names.js";

export interface Hdf5File {
  data: Data;
  contents: Hdf5Contents;
}

export interface StoredWeights extends Besides {
  entries: Entry[];
}

export interface WeightsOptions extends Described {
  warn: Warn;
  isPartial?: boolean;
  /** Checks a checksum of all the weights. No weight is read whole before it has passed. */
  verify?: () => Promise<void>;
}

export async function openHdf5(data: Data): Promise<Hdf5File> {
  const contents = await listHdf5(data);
  checkApart(
    contents.datasets.flatMap((dataset) => {
      const place = placeOf(dataset);
      return place ? { name: dataset.path, offset: place.offset, size: place.size } : [];
    }),
  );
  return { data, contents };
}

/** Keras saves bfloat16, which HDF5 lacks, as bare bytes. */
function dtypeOf({ stored }: Hdf5Dataset, isWeight: boolean): DType | null {
  return stored.isOpaque && stored.elementSize === 2 && isWeight ? "bfloat16" : stored.dtype;
}

/** What Keras knows of a dataset. One without `aliases` is no weight. */
interface Role extends Pick<
  Description,
  "aliases" | "copyOf" | "route" | "listed" | "dequantized"
> {
  /** Gives a quantized weight's load the option `dequantize`. */
  dequantizing?: (load: Load) => Load;
}

function datasetEntry(
  data: Data,
  dataset: Hdf5Dataset,
  role: Role,
  { verify }: WeightsOptions,
): Entry {
  const { aliases: names = [], dequantizing = (load: Load) => load } = role;
  const { path, stored, otherPaths } = dataset;
  const isWeight = names.length > 0;
  const dtype = dtypeOf(dataset, isWeight);
  const source = isWeight ? "variable" : "array";
  const description: Description = { ...role, name: path, source, dtype, shape: [...stored.shape] };
  // The first alias is the name that is shown, and a link's is no better than the dataset's own.
  if (isWeight || otherPaths.length > 0)
    description.aliases = [...(isWeight ? names : [path]), ...otherPaths];
  const entry = entryOf(data.session, description, () => {
    const load = loadOf(data, dataset, dtype);
    return dequantizing(async (stated, shape, request) => {
      // A slice is a look at a file that may be far away, and is not worth a pass over all of it.
      if (request.slice === undefined) await verify?.();
      return load(stated, shape, request);
    });
  });
  return withStorage(withChecksum(entry, verify), storageOf(data, dataset));
}

/** A layer's name is stored only in the shard in which its weights start. */
function storedModelOf(files: Hdf5File[], isPartial: boolean): StoredModel {
  const layers: StoredModel["layers"] = new Map();
  for (const group of files.flatMap(({ contents }) => contents.objects).filter(isVariables)) {
    const [layer] = split(group.path);
    layers.set(layer, layers.get(layer) ?? textOf(group, "name"));
  }
  const variables = files
    .flatMap(({ contents }) => contents.datasets)
    .map(({ path, stored: { shape, dtype } }) => ({ path, shape, dtype }));
  return { layers, variables, isPartial };
}

export function weightsIn(files: Hdf5File[], options: WeightsOptions): StoredWeights {
  const model = storedModelOf(files, options.isPartial ?? false);
  const names = namesOf(model, options);
  const besides = files.map(({ contents }) => besidesOf(contents, options.warn));
  const byPath = new Map<string, Entry>();
  const entries = files.flatMap(({ data, contents }) => {
    const listed = findListedWeights(contents);
    const routes = routesOfListed(contents, listed, besides[0]?.config);
    const originals = originalsOfListed(listed, routes, besides[0]?.config);
    return contents.datasets.map((dataset) => {
      const weight = listed.get(dataset.path);
      const scaling = names.scalings.get(dataset.path);
      const role = {
        dequantized: scaling?.dequantized,
        dequantizing: scaling && ((load: Load) => dequantizing(load, scaling, byPath)),
        aliases: names.aliases.get(dataset.path) ?? (weight && [weight.alias]),
        copyOf: names.originals.get(dataset.path) ?? originals.get(dataset.path),
        route: names.routes.get(dataset.path) ?? routes.get(dataset.path),
        listed: weight && { layer: weight.layer, position: weight.position },
      };
      return datasetEntry(data, dataset, role, options);
    });
  });
  for (const entry of entries) byPath.set(entry.name, entry);
  return {
    entries,
    config: besides[0]?.config,
    metadata: Object.fromEntries(besides.flatMap(({ metadata }) => Object.entries(metadata))),
    unread: besides.flatMap(({ unread }) => unread),
    unlisted: besides.flatMap(({ unlisted }) => unlisted),
  };
}

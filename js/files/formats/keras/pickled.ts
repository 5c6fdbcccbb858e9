// The `model.weights.npz` that Keras writes with weights_format="npz". Only it loads this module.
import { dtypeInfo } from "../../../core/dtype-info.js";
import instantiate from "../../../generated/pickle.js";
import type { Data } from "../../../io/data.js";
import { listZip, type ZipMember } from "../../../io/zip.js";
import { countOf, DTYPE_LIST } from "../../../base/arrays.js";
import { quote, TensorProtoError, within } from "../../../base/errors.js";
import { Module } from "../../../wasm/module.js";
import type { DType } from "../../../base/types.js";
import { plainArray, widthOf } from "../../listing/elements.js";
import { checkStoredShape, entryOf } from "../../listing/manifest.js";
import type { Description } from "../../listing/rows.js";
import { fixedStorage, withStorage } from "../../listing/storage.js";
import type { Entry } from "../../listing/types.js";
import { type Described, namesOf, type StoredVariable } from "./names.js";
import type { StoredWeights } from "./weights.js";

const pickle = /* @__PURE__ */ new Module(instantiate);

interface Pickled extends StoredVariable {
  member: ZipMember;
  offset: number;
  size: number;
}

/** `spelt` is as in NumPy, such as "<f4". */
function dtypeOf(spelt: string): DType | null {
  const fits = (name: DType): boolean => {
    const { numpy, isQuantized, bits } = dtypeInfo(name);
    return numpy === spelt && !isQuantized && bits !== 4 && bits !== 2;
  };
  return DTYPE_LIST.map(({ name }) => name).find(fits) ?? null;
}

/** Each member has the variables of one layer, and is called after that layer's path. */
function layerOf({ name }: ZipMember): string {
  return name === "__root__.npy" ? "" : name.replace(/(\.npy)?$/, "/");
}

async function listMember(member: ZipMember): Promise<Pickled[]> {
  try {
    const bytes = await (await member.load()).read(0, member.size);
    const arrays = pickle.call((wasm, host) =>
      wasm.findPickledArrays(host.hold(bytes), bytes.length),
    );
    return arrays.map(({ key, dtype, ...rest }) => {
      return { ...rest, path: `${layerOf(member)}vars/${key}`, dtype: dtypeOf(dtype), member };
    });
  } catch (error) {
    throw within(quote(member.name), error);
  }
}

function pickledEntry(archive: Data, variable: Pickled, aliases: string[] | undefined): Entry {
  const { path: name, dtype, shape, member, offset, size } = variable;
  const description: Description = { name, aliases, source: "variable", dtype, shape: [] };
  const entry = entryOf(archive.session, description, () => {
    description.shape = checkStoredShape(shape);
    if (dtype === null || countOf(shape) * widthOf(dtype) !== size)
      throw new TensorProtoError("UNSUPPORTED", "expected a pickled array of numbers, found none");
    return plainArray(() => member.open(), offset);
  });
  return withStorage(entry, fixedStorage("its values are pickled"));
}

export async function pickledWeightsIn(
  archive: Data,
  described: Described,
): Promise<StoredWeights> {
  const members = await listZip(archive);
  const variables: Pickled[] = [];
  for (const member of members) {
    for (const variable of await listMember(member)) variables.push(variable);
  }
  const layers = new Map(members.map((member) => [layerOf(member), undefined]));
  const { aliases } = namesOf({ variables, layers, isPartial: false }, described);
  const entries = variables.map((each) => pickledEntry(archive, each, aliases.get(each.path)));
  return { entries, metadata: {}, unlisted: [] };
}

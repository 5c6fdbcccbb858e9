// Gives the objects of an HDF5 file their paths.
import { LINK_KINDS } from "../../../generated/formats/hdf5/members.js";
import { OBJECT_KINDS } from "../../../generated/formats/hdf5/objects.js";
import type { Data } from "../../../io/data.js";
import { inNaturalOrder } from "../../../io/tree.js";
import { quote, TensorProtoError } from "../../../base/errors.js";
import { readByPages } from "./module.js";
import type { StoredAttribute, StoredDataset, StoredLink, StoredObject } from "./stored.js";

export interface Hdf5Object {
  /** It has no slash at either end, so the root's is empty. */
  path: string;
  kind: (typeof OBJECT_KINDS)[number];
  attributes: Map<string, StoredAttribute["items"]>;
  /** It is a group without members. */
  isEmpty: boolean;
}

export interface Hdf5Dataset extends Hdf5Object {
  address: number;
  stored: StoredDataset;
  /** The paths of the links that lead to it too. */
  otherPaths: string[];
}

/** A second name for an object, or a name for one that is not here. */
export interface Hdf5Link {
  path: string;
  target: string;
  /** The file that it leads to, if that is another. */
  file?: string;
}

export interface Hdf5Contents {
  /** Each comes once, under its first path in natural order. The root comes first. */
  objects: Hdf5Object[];
  datasets: Hdf5Dataset[];
  links: Hdf5Link[];
}

const MAX_PATH_LENGTH = 4096;
/** HDF5 follows no more soft links than this for one path. */
const MAX_SOFT_LINKS = 16;

class Walk {
  readonly contents: Hdf5Contents = { objects: [], datasets: [], links: [] };
  readonly #objects: Map<number, StoredObject>;
  readonly #members = new Map<StoredObject, Map<string, StoredLink>>();
  readonly #visited = new Map<StoredObject, Hdf5Object | Hdf5Dataset>();
  readonly #root: StoredObject;
  readonly #secondNames: { path: string; group: StoredObject; link: StoredLink }[] = [];

  constructor(objects: StoredObject[]) {
    this.#objects = new Map(objects.map((object) => [object.address, object]));
    this.#root = objects[0] as StoredObject;
    this.#visit(this.#root, "");
    for (const { path, group, link } of this.#secondNames) this.#addLink(path, group, link);
  }

  #visit(object: StoredObject, path: string): void {
    if (path.length > MAX_PATH_LENGTH) {
      const message = `the HDF5 file has a path past the limit of ${MAX_PATH_LENGTH} characters`;
      throw new TensorProtoError("LIMIT_EXCEEDED", message);
    }
    const { address, links, dataset: stored } = object;
    const kind = OBJECT_KINDS[object.kind] as Hdf5Object["kind"];
    const attributes = new Map(object.attributes.map(({ name, items }) => [name, items]));
    const named = { path, kind, attributes, isEmpty: kind === "group" && links.length === 0 };
    const dataset = stored && { ...named, address, stored, otherPaths: [] };
    this.contents.objects.push(dataset ?? named);
    if (dataset) this.contents.datasets.push(dataset);
    this.#visited.set(object, dataset ?? named);

    const members = new Map(links.map((link) => [link.name, link]));
    this.#members.set(object, members);
    if (members.size < links.length || members.has("")) {
      const message = `the HDF5 file is damaged in the names of the group ${quote(`/${path}`)}: copy it again`;
      throw new TensorProtoError("MALFORMED", message);
    }
    for (const name of inNaturalOrder([...members.keys()])) {
      const link = members.get(name) as StoredLink;
      const own = path === "" ? name : `${path}/${name}`;
      const member = this.#objectOfHard(link);
      if (member && !this.#visited.has(member)) this.#visit(member, own);
      else this.#secondNames.push({ path: own, group: object, link });
    }
  }

  #objectOfHard({ kind, address }: StoredLink): StoredObject | undefined {
    return LINK_KINDS[kind] === "hard" ? this.#objects.get(address) : undefined;
  }

  #follow(group: StoredObject, link: StoredLink, count = { links: 0 }): StoredObject | undefined {
    if (LINK_KINDS[link.kind] !== "soft") return this.#objectOfHard(link);
    if (++count.links > MAX_SOFT_LINKS || link.path.length > MAX_PATH_LENGTH) return undefined;
    let object: StoredObject | undefined = link.path.startsWith("/") ? this.#root : group;
    for (const name of link.path.split("/")) {
      if (name === "" || name === ".") continue;
      const next: StoredLink | undefined = this.#members.get(object)?.get(name);
      object = next && this.#follow(object, next, count);
      if (!object) return undefined;
    }
    return object;
  }

  #addLink(path: string, group: StoredObject, link: StoredLink): void {
    const object = this.#follow(group, link);
    const target = object && this.#visited.get(object);
    if (target && "otherPaths" in target) target.otherPaths.push(path);
    const file = LINK_KINDS[link.kind] === "external" ? { file: link.file } : {};
    this.contents.links.push({ path, target: target?.path ?? link.path, ...file });
  }
}

/** Reads the structure, and none of the datasets' values. */
export async function listHdf5(data: Data): Promise<Hdf5Contents> {
  const objects = await readByPages(data, (wasm, loaded) => wasm.listObjects(loaded));
  data.session.progress(data.size, data.size);
  return new Walk(objects).contents;
}

// What an HDF5 file holds besides the values of its datasets.
import { split } from "../../../io/tree.js";
import { quote } from "../../../base/errors.js";
import type { Warn } from "../../../base/warnings.js";
import type { Unlisted } from "../../listing/types.js";
import { unlistedValue } from "../../listing/unlisted.js";
import type { Hdf5Contents, Hdf5Object } from "../hdf5/structure.js";
import { parseSettings, unlistedConfig } from "./config.js";
import { LISTS } from "./legacy.js";

export interface Besides {
  config?: unknown;
  metadata: Record<string, string>;
  /** All but the metadata. */
  unlisted: Unlisted[];
  /** What lies in other files, to which links lead. */
  unread: string[];
}

const CONFIGS = ["model_config", "training_config"];
const MAX_NAMED_LINKS = 10;

/** The attribute's value, if it is one string. */
export function textOf({ attributes }: Hdf5Object, name: string): string | undefined {
  const [first, second] = attributes.get(name) ?? [];
  return typeof first === "string" && second === undefined ? first : undefined;
}

export const isVariables = ({ path, kind }: Hdf5Object): boolean =>
  kind === "group" && split(path)[1] === "vars";

/** Whether the entries' names and dtypes, the config or the metadata have all that it says. */
function isReadElsewhere(object: Hdf5Object, name: string): boolean {
  if (LISTS.test(name)) return true;
  if (object.path === "") return textOf(object, name) !== undefined;
  if (object.path === "model_weights") return name === "backend" || name === "keras_version";
  if (isVariables(object)) return name === "name";
  return name === "dtype" && textOf(object, name) === "bfloat16";
}

function unlistedOf(object: Hdf5Object): Unlisted[] {
  const { path, kind, attributes, isEmpty } = object;
  const parts = [...attributes]
    .filter(([name]) => !isReadElsewhere(object, name))
    .map(([name, items]) => unlistedValue("attributes", items.map(String), `/${path}@${name}`));
  if (kind === "datatype") parts.push(unlistedValue("named types", kind, path));
  // Keras makes a group for a layer without weights too.
  const isOfLayer = isVariables(object) || [...attributes.keys()].some((name) => LISTS.test(name));
  if (isEmpty && !isOfLayer && path !== "") parts.push(unlistedValue("empty groups", kind, path));
  return parts;
}

export function besidesOf({ objects, links }: Hdf5Contents, warn: Warn): Besides {
  const root = objects[0] as Hdf5Object;
  const external = links.filter(({ file }) => file !== undefined);
  for (const { path, target, file = "" } of external.slice(0, MAX_NAMED_LINKS)) {
    const message = `the link ${quote(path)} leads to ${quote(target)} in ${quote(file)}, and is not followed`;
    warn({ code: "LEFT_OUT", message });
  }
  const unread = links.flatMap(({ path, file }) => (file ? `the link ${quote(path)}` : []));
  const unlisted = [
    ...objects.flatMap(unlistedOf),
    ...links.map((link) => unlistedValue("links", link, link.path)),
  ];
  const texts = new Map<string, string>();
  for (const name of root.attributes.keys()) {
    const text = LISTS.test(name) ? undefined : textOf(root, name);
    if (text !== undefined) texts.set(name, text);
  }
  // One that is not JSON stays among the metadata.
  const [config, training] = CONFIGS.map((name) => {
    const text = texts.get(name);
    const parsed = text === undefined ? undefined : parseSettings(text, name, warn);
    if (parsed !== undefined) texts.delete(name);
    return parsed;
  });
  unlisted.push(...unlistedConfig(config, training));
  return { config, metadata: Object.fromEntries(texts), unread, unlisted };
}

// A Keras model's config, as Python's json module wrote it.
import { isRecord } from "../../../base/collections.js";
import type { Data } from "../../../io/data.js";
import { readPasted } from "../../../messages/pasted.js";
import { quote, TensorProtoError } from "../../../base/errors.js";
import type { Warn } from "../../../base/warnings.js";
import { checkJsonSize } from "../../listing/manifest.js";
import type { Unlisted } from "../../listing/types.js";
import { digestOf, unlistedValue } from "../../listing/unlisted.js";
import { layerParts } from "./layer-parts.js";

export type Settings = Record<string, unknown>;

/** A string, or one of the numbers that Python writes and JSON lacks. */
const STRING_OR_NON_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/g;
const NON_FINITE_MARK = "\0number ";
/** The keys under which a config has the names of its layers. */
const NAMING_KEYS = ["name", "inbound_nodes", "input_layers", "output_layers"];
const MAX_DEPTH = 1000;

function parsePythonJson(text: string): unknown {
  if (!/NaN|Infinity/.test(text)) return JSON.parse(text);
  const marked = text.replace(STRING_OR_NON_FINITE, (token) =>
    token.startsWith('"') ? token : JSON.stringify(NON_FINITE_MARK + token),
  );
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(NON_FINITE_MARK)
      ? Number(value.slice(NON_FINITE_MARK.length))
      : value,
  );
}

/** Undefined, after a warning, if it is not JSON: the weights can be read without it. */
export function parseSettings(text: string, what: string, warn: Warn): unknown {
  checkJsonSize(text.length, what);
  try {
    return parsePythonJson(text);
  } catch (error) {
    warn({
      code: "LEFT_OUT",
      message: `${what} is not JSON, and is left out: ${quote((error as Error).message)}`,
    });
    return undefined;
  }
}

export async function readSettings(data: Data, what: string, warn: Warn): Promise<unknown> {
  checkJsonSize(data.size, what);
  return parseSettings(readPasted(await data.read(0, data.size)), what, warn);
}

/**
 * A config without what differs each time that one model is built: the addresses of Python's objects,
 * and the numbers that Keras gives the layers that have no name. The layers get their places instead.
 */
function withoutAccidents(config: unknown): unknown {
  const places = new Map<string, string>();
  const placeOf = (name: string): string => {
    if (!places.has(name)) places.set(name, `${name.replace(/_\d+$/, "")}#${places.size}`);
    return places.get(name) as string;
  };
  const copy = (value: unknown, isNaming: boolean, depth: number): unknown => {
    if (depth > MAX_DEPTH)
      throw new TensorProtoError("LIMIT_EXCEEDED", "the config is nested too deeply to compare");
    if (typeof value === "string") return (isNaming && places.get(value)) || value;
    if (Array.isArray(value)) return value.map((item) => copy(item, isNaming, depth + 1));
    if (!isRecord(value)) return value;
    const own = value.config;
    // A dtype policy's name is its meaning, as in "int8_from_float32", but it is no layer.
    const isLayer = isRecord(own) && ("dtype" in own || "layers" in own);
    if (isLayer && typeof own.name === "string") placeOf(own.name);
    // A layer of the user's own may have its name only beside its config.
    if ("inbound_nodes" in value && typeof value.name === "string") placeOf(value.name);
    const kept = Object.entries(value).filter(([key]) => key !== "shared_object_id");
    return Object.fromEntries(
      kept.map(([key, item]) => [
        key,
        copy(item, isNaming || NAMING_KEYS.includes(key), depth + 1),
      ]),
    );
  };
  return copy(config, false, 0);
}

/** `training` is what the model was compiled with, where that is not a part of its config. */
export function unlistedConfig(config: unknown, training?: unknown): Unlisted[] {
  const { compile_config: compiled = training, ...rest } = isRecord(config) ? config : {};
  const model = isRecord(config) ? rest : config;
  const digest = () => Promise.resolve(model).then(withoutAccidents).then(digestOf);
  const describe = () => Promise.resolve(model).then(layerParts);
  const isCompiled = isRecord(compiled) && Object.keys(compiled).length > 0;
  return [
    ...(config === undefined ? [] : [{ what: "config", count: 1, digest, describe }]),
    ...(isCompiled ? [unlistedValue("training settings", compiled)] : []),
  ];
}

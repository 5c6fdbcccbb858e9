// The layers of a config as parts, by which `diff` names the setting that has changed.
import { isRecord } from "../../../base/collections.js";
import { familyOf } from "../../listing/route.js";
import type { FilePart } from "../../listing/types.js";
import { jsonOf, settingsOf } from "../../listing/unlisted.js";

const MAX_NESTING = 100;

/** Only the names among the arguments of a layer's calls, which are those of the layers before it. */
function namesIn(value: unknown, names: Map<string, string>, depth = 0): string[] {
  if (typeof value === "string") return names.has(value) ? [value] : [];
  if (typeof value !== "object" || value === null || depth > MAX_NESTING) return [];
  return Object.values(value).flatMap((inner) => namesIn(inner, names, depth + 1));
}

const configOf = (layer: unknown): Record<string, unknown> =>
  isRecord(layer) && isRecord(layer.config) ? layer.config : {};

const nameOf = (layer: unknown): string =>
  String(configOf(layer).name ?? (isRecord(layer) ? layer.name : ""));

/** A layer's number changes from one build to the next, so its key counts the layers of its name. */
function keysOf(layers: unknown[]): Map<string, string> {
  const counts = new Map<string, number>();
  return new Map(
    layers.map((layer) => {
      const name = nameOf(layer);
      const count = counts.get(familyOf(name)) ?? 0;
      counts.set(familyOf(name), count + 1);
      return [name, `${familyOf(name)}#${count}`];
    }),
  );
}

function partsOf(
  layer: unknown,
  own: Pick<FilePart, "name" | "key">,
  inputs: string[],
  depth: number,
): FilePart[] {
  const { layers, ...config } = configOf(layer);
  const inner: unknown[] = Array.isArray(layers) && depth < MAX_NESTING ? layers : [];
  const keys = keysOf(inner);
  const settings = new Map(
    settingsOf(config).filter(([name]) => !/^(name$|(in|out)put_layers)/.test(name)),
  );
  const outputs = namesIn(config.output_layers, keys);
  for (const [name, sources] of Object.entries({ inputs, outputs })) {
    if (sources.length > 0) settings.set(name, sources.join(", "));
  }
  if (isRecord(layer)) {
    settings.set("calls", jsonOf(layer.inbound_nodes)).set("built for", jsonOf(layer.build_config));
  }
  const type = isRecord(layer) ? String(layer.class_name) : undefined;
  const innerParts = inner.flatMap((each) => {
    const name = nameOf(each);
    const place = {
      name: depth > 0 ? `${own.name}/${name}` : name,
      key: `${own.key}/${keys.get(name)}`,
    };
    return partsOf(each, place, namesIn(isRecord(each) && each.inbound_nodes, keys), depth + 1);
  });
  return [{ ...own, type, settings }, ...innerParts];
}

export const layerParts = (config: unknown): FilePart[] =>
  partsOf(config, { name: "the model", key: "" }, [], 0);

// TensorFlow.js models: a model.json and the shards that it names.
import {
  type Companions,
  type Contents,
  type Context,
  type Format,
  type Located,
  SURE,
} from "../../listing/format.js";
import { hasJsonKey, pathsBeside, Shards } from "../../listing/manifest.js";
import { type Probe, probeOf } from "../../listing/probe.js";
import type { Unlisted } from "../../listing/types.js";
import { unlistedValue } from "../../listing/unlisted.js";
import type { Data } from "../../../io/data.js";
import { asFolder, type Tree } from "../../../io/tree.js";
import { layerParts } from "../keras/layer-parts.js";
import { listGroup } from "./group.js";
import { readManifest } from "./manifest.js";
import { layersConfigOf, routesOf } from "./routes.js";
import { writer } from "./writer.js";

/** A long topology keeps the list of weights out of the head. */
const isModel = (probe: Probe): boolean =>
  hasJsonKey(probe, "(?:weightsManifest|modelTopology)") ||
  (hasJsonKey(probe, "paths") && hasJsonKey(probe, "weights"));

/** What some fields of a model.json are called. Any other counts as metadata. */
const PARTS = new Map([
  ["modelTopology", "topology"],
  ["modelInitializer", "topology"],
  ["signature", "signatures"],
  ["trainingConfig", "training config"],
]);

function unlistedFields(fields: Record<string, unknown>): Unlisted[] {
  return Object.entries(fields)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => {
      const part = unlistedValue(PARTS.get(key) ?? "metadata", value, key);
      const config = key === "modelTopology" ? layersConfigOf(value) : undefined;
      return config ? { ...part, describe: () => Promise.resolve(config).then(layerParts) } : part;
    });
}

async function open(data: Data, { tree, path }: Context): Promise<Contents> {
  const manifest = await readManifest(data);
  const { groups, others } = manifest;
  const routes = routesOf(manifest);
  const shards = new Shards(tree, path);
  return {
    format: "tfjs",
    config: others.modelTopology ?? undefined,
    async *list(findings) {
      findings.addUnlisted(unlistedFields(others));
      for (const group of groups) yield await listGroup(data.session, group, { shards, routes });
    },
  };
}

async function companions(tree: Tree, path: string): Promise<Companions | undefined> {
  if (!path.endsWith(".json") || (await tree.kindOf(path)) !== "file") return undefined;
  const data = await tree.open(path);
  if (!isModel(await probeOf(data, path))) return undefined;
  return {
    parts: pathsBeside(
      path,
      (await readManifest(data)).groups.flatMap(({ paths }) => paths),
    ),
  };
}

async function locate(tree: Tree, path: string): Promise<Located | undefined> {
  if ((await tree.kindOf(path)) !== "folder") return undefined;
  const model = `${asFolder(path)}model.json`;
  const isThere = (await tree.kindOf(model)) === "file";
  return isThere && isModel(await probeOf(await tree.open(model), model))
    ? { path: model }
    : undefined;
}

export const tfjs: Format<readonly ["tfjs"]> = {
  names: ["tfjs"],
  besides: [...new Set(PARTS.values()), "metadata"],
  sniff: (probe) => (isModel(probe) ? SURE.probably : SURE.not),
  open,
  companions,
  locate,
  writer,
};

// TensorFlow.js models: a model.json and the shards that it names.
import {
  type Companions,
  type Contents,
  type Context,
  type Format,
  type Located,
  SURE,
} from "../../common/format.js";
import { hasJsonKey, pathsBeside, Shards } from "../../common/manifest.js";
import { type Probe, probeOf } from "../../common/probe.js";
import type { Data } from "../../../io/data.js";
import { asFolder, type Tree } from "../../../io/tree.js";
import { listGroup } from "./group.js";
import { readManifest } from "./manifest.js";
import { writer } from "./writer.js";

/** A long topology keeps the list of weights out of the head. */
const isModel = (probe: Probe): boolean =>
  hasJsonKey(probe, "(?:weightsManifest|modelTopology)") ||
  (hasJsonKey(probe, "paths") && hasJsonKey(probe, "weights"));

async function open(data: Data, { tree, path }: Context): Promise<Contents> {
  const groups = await readManifest(data);
  const shards = new Shards(tree, path);
  return {
    format: "tfjs",
    async *list() {
      for (const group of groups) yield await listGroup(data.session, group, shards);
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
      (await readManifest(data)).flatMap(({ paths }) => paths),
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
  besides: [],
  sniff: (probe) => (isModel(probe) ? SURE.probably : SURE.not),
  open,
  companions,
  locate,
  writer,
};

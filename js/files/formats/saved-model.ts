// A SavedModel: a folder with a graph, its variables and its assets.
import { TensorProtoError } from "../../base/errors.js";
import { type Companions, type Format, type Located, SURE } from "../listing/format.js";
import { parse } from "../../wasm/files-module.js";
import { looksLikeText, type Probe } from "../listing/probe.js";
import { asFolder, split, type Tree, visibleNames, walk } from "../../io/tree.js";
import { GRAPH_PARTS, open } from "./protobuf/index.js";
import { findVariables } from "./protobuf/variables.js";

const GRAPHS = ["saved_model.pb", "saved_model.pbtxt"];
const NOTES = [...GRAPHS, "fingerprint.pb", "keras_metadata.pb"];
const FOLDERS = ["assets/", "assets.extra/", "debug/"];

/** Its first bytes are also a float tensor's, so the name decides, unless the rest is plain. */
function sniff({ path, head }: Probe): number {
  if (split(path)[1] !== "saved_model.pb" || head[0] !== 0x08 || looksLikeText(head))
    return SURE.not;
  const isPlain = parse(head, (wasm, input) => wasm.isPlainlyMessage(...input));
  return isPlain ? SURE.not : SURE.probably;
}

async function locate(tree: Tree, path: string): Promise<Located | undefined> {
  if ((await tree.kindOf(path)) !== "folder") return undefined;
  const folder = asFolder(path);
  for (const name of GRAPHS) {
    if (await tree.kindOf(folder + name)) return { path: folder + name };
  }
  if (!tree.list(folder).includes("saved_model.cpb")) return undefined;
  throw new TensorProtoError(
    "UNSUPPORTED",
    'expected saved_model.pb, found a chunked saved_model.cpb: its weights open as "variables/variables"',
  );
}

async function companions(tree: Tree, path: string): Promise<Companions | undefined> {
  const [folder, name] = split(path);
  if (!GRAPHS.includes(name)) return undefined;
  const prefix = await findVariables(tree, folder);
  const [home] = split(prefix ?? "");
  const beside = prefix === undefined ? [] : visibleNames(tree, home).map((each) => home + each);
  const extras = NOTES.filter((other) => other !== name).map((other) => folder + other);
  for (const other of FOLDERS) extras.push(...(await walk(tree, folder + other)));
  const parts = beside.filter(
    (each) => each.startsWith(`${prefix}.`) || each.startsWith(`${prefix}-`),
  );
  return { name: folder.slice(0, -1), parts, extras };
}

export const savedModel: Format<readonly ["saved-model"]> = {
  names: ["saved-model"],
  besides: [...GRAPH_PARTS, "assets", "Keras metadata"],
  sniff,
  open: (data, context) => open(data, { ...context, format: "saved-model" }),
  locate,
  companions,
};

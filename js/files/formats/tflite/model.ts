// Opens a TFLite model, without reading its weights.
import { base64Encode } from "@bufbuild/protobuf/wire";
import type { Data } from "../../../io/data.js";
import { type Attempt, emptyImage, type LoadedPages, parseByPages } from "../../../io/pages.js";
import type { Tree } from "../../../io/tree.js";
import type { Companions, Contents, Context } from "../../listing/format.js";
import { pathsBeside, Shards } from "../../listing/manifest.js";
import { DEFAULT_SIGNATURE, metaGraphOf, type Port } from "../../listing/signature.js";
import { unlistedFile, unlistedMetadata, withOperations } from "../../listing/unlisted.js";
import { associatedFiles } from "./associated-files.js";
import { constantEntries } from "./constants.js";
import { tfliteModule } from "./module.js";
import type { StoredPort, TfliteModel } from "./raw.js";

/** A FlatBuffer is smaller than this. The buffers of a larger model come after it. */
const MAX_FLATBUFFER_BYTES = 2 ** 31 - 2;

function listModel(data: Data): Promise<TfliteModel> {
  const image = emptyImage(Math.min(data.size, MAX_FLATBUFFER_BYTES));
  const attempt = ({ pageSize, pages }: LoadedPages): Attempt<TfliteModel> => {
    const isLoaded = new Uint8Array(Math.ceil(image.length / pageSize));
    pages.forEach((_, page) => (isLoaded[page] = 1));
    const paging = { pageSize, isLoaded };
    const missed = tfliteModule.call((wasm, host) =>
      wasm.findPages(host.hold(image), image.length, paging),
    );
    if (missed.length > 0) return { missed };
    const result = tfliteModule.call((wasm, host) =>
      wasm.list(host.hold(image), image.length, paging, data.size),
    );
    return { result };
  };
  return parseByPages(data, attempt, image);
}

/** Text, without the zeros that pad it; or else the bytes in base64. */
function metadataText(bytes: Uint8Array): string {
  const unpadded = bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1);
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(unpadded);
  const isText = !/[\ufffd\p{Cc}]/u.test(text.replace(/[\t\n\r]/g, ""));
  return isText ? text : `base64:${base64Encode(bytes)}`;
}

async function readMetadata(data: Data, model: TfliteModel): Promise<Record<string, string>> {
  const metadata = new Map(model.description === "" ? [] : [["description", model.description]]);
  for (const [position, { name, bytes }] of model.metadata.entries()) {
    const text = metadataText(await data.read(bytes.offset, bytes.size));
    // A quantized model states its min_runtime_version a second time, with no value.
    if (!metadata.has(name)) metadata.set(name, text);
    else if (text !== "") metadata.set(`${name}#${position}`, text);
  }
  return Object.fromEntries(metadata);
}

const portOf = (port: StoredPort): Port => ({
  ...port,
  shape: port.shape.map((size) => (size < 0 ? null : size)),
});

export async function externalFilesOf(tree: Tree, path: string): Promise<Companions> {
  const { constants } = await listModel(await tree.open(path));
  return {
    parts: pathsBeside(
      path,
      constants.flatMap(({ file }) => file ?? []),
    ),
  };
}

export async function openModel(data: Data, { tree, path }: Context): Promise<Contents> {
  const model = await listModel(data);
  const entries = await constantEntries(model, data, new Shards(tree, path));
  const metadata = await readMetadata(data, model);
  const signatures = model.signatures.map(({ name, inputs, outputs }) => ({
    name: name || DEFAULT_SIGNATURE,
    inputs: inputs.map(portOf),
    outputs: outputs.map(portOf),
  }));
  const options = model.outsideOptions.map(({ offset, size }, position) =>
    unlistedFile("custom options", String(position), () =>
      Promise.resolve(data.part(data.name, offset, size)),
    ),
  );
  const files = await associatedFiles(data);
  const describe = async () => (await import("./operations.js")).partsOf(model.operations);
  const rest = [
    ...withOperations(model.unlisted, describe),
    ...unlistedMetadata(metadata),
    ...options,
    ...files.unlisted,
  ];
  // Nothing says where an unknown field leads, so only the whole file can show that it is the same.
  if (model.hasUnknownParts)
    rest.push(unlistedFile("unknown parts", "", () => Promise.resolve(data)));
  return {
    format: "tflite",
    metadata,
    metaGraphs: [metaGraphOf(signatures)],
    list(findings) {
      findings.addUnlisted(rest);
      return [entries, files.entries];
    },
  };
}

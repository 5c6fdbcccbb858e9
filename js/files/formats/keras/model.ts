// A whole Keras model: the same few files, in a `.keras` archive or, with zipped=False, in a folder.
import { isRecord } from "../../../base/collections.js";
import type { Data } from "../../../io/data.js";
import { once } from "../../../io/once.js";
import { split, walk } from "../../../io/tree.js";
import { listZip, type ZipMember } from "../../../io/zip.js";
import { TensorProtoError } from "../../../base/errors.js";
import type { Warn } from "../../../base/warnings.js";
import type { Contents, Context } from "../../listing/format.js";
import { checkJsonSize } from "../../listing/manifest.js";
import { notOurs } from "../../listing/probe.js";
import type { Unlisted } from "../../listing/types.js";
import { unlistedFile, unlistedMember, unlistedMetadata } from "../../listing/unlisted.js";
import { readSettings, unlistedConfig } from "./config.js";
import { ASSETS, CONFIG, findWeights, METADATA, PICKLED_WEIGHTS, WEIGHTS } from "./files.js";
import { SHARD, SHARD_INDEX, weightsInShards } from "./shards.js";
import type { StoredWeights, WeightsOptions } from "./weights.js";

/** Keras deflates nothing, and its largest applications have under 2 MB of config. */
const MAX_INFLATED_JSON_BYTES = 4 << 20;

/** One of a model's files, wherever it lies. */
interface Part {
  load(): Promise<Data>;
  /** For comparing it as bytes. */
  unlistedAs(what: string): Unlisted;
}

function contentsOf(format: string, weights: StoredWeights): Contents {
  const { entries, config, metadata, unlisted, unread } = weights;
  // When a model was saved is no part of it.
  const compared = Object.entries(metadata).filter(([key]) => key !== "date_saved");
  return {
    format,
    config,
    metadata,
    list(findings) {
      findings.addUnlisted([...unlisted, ...unlistedMetadata(Object.fromEntries(compared))]);
      findings.unread.push(...unread);
      return [entries];
    },
  };
}

async function weightsInFile(
  data: Data,
  name: string,
  options: WeightsOptions,
): Promise<StoredWeights> {
  if (name === PICKLED_WEIGHTS) {
    const message = `expected ${WEIGHTS}, found ${name}, whose weights are pickled; load the model in Keras and save it with model.save()`;
    throw new TensorProtoError("UNSUPPORTED", message);
  }
  const { openHdf5, weightsIn } = await import("./weights.js");
  return weightsIn([await openHdf5(data)], options);
}

const asText = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value);

/** `parts` has all the model's files but those of its weights, by their names. */
async function openModel(
  parts: Map<string, Part>,
  warn: Warn,
  readWeights: (options: WeightsOptions) => Promise<StoredWeights>,
): Promise<Contents> {
  const rest = new Map(parts);
  const take = async (name: string): Promise<unknown> => {
    const part = parts.get(name);
    const settings = part && (await readSettings(await part.load(), name, warn));
    if (isRecord(settings)) rest.delete(name);
    return isRecord(settings) ? settings : undefined;
  };
  const config = await take(CONFIG);
  const stated = Object.entries((await take(METADATA)) ?? {});
  const metadata = Object.fromEntries(stated.map(([key, value]) => [key, asText(value)]));
  const weights = await readWeights({
    warn,
    config,
    isKeras2: metadata.keras_version?.startsWith("2."),
  });
  const others = [...rest].map(([name, part]) =>
    part.unlistedAs(name.startsWith(ASSETS) ? "assets" : "other files"),
  );
  return contentsOf("keras", {
    ...weights,
    config,
    metadata: { ...weights.metadata, ...metadata },
    unlisted: [...unlistedConfig(config), ...weights.unlisted, ...others],
  });
}

function partOf(member: ZipMember): Part {
  const { name, size, isStored } = member;
  return {
    load() {
      checkJsonSize(size, name);
      if (isStored || size <= MAX_INFLATED_JSON_BYTES) return member.load();
      const message = `${name} inflates to ${size} bytes, past the limit of ${MAX_INFLATED_JSON_BYTES}; if you trust the file, unzip it and open the folder`;
      throw new TensorProtoError("LIMIT_EXCEEDED", message);
    },
    unlistedAs: (what) => unlistedMember(what, member),
  };
}

/** Goes through the members once, and then gives the same verdict to all who ask. */
function verifierOf(members: ZipMember[]): () => Promise<void> {
  const findDamage = once(async () => {
    try {
      for (const member of members) await member.verify();
      return undefined;
    } catch (error) {
      if (error instanceof TensorProtoError && error.code === "CHECKSUM_MISMATCH") return error;
      throw error;
    }
  });
  return async () => {
    const damage = await findDamage();
    if (damage) throw damage;
  };
}

export async function openArchive(archive: Data, warn: Warn): Promise<Contents> {
  // Of two members with one name, Python takes the later.
  const files = (await listZip(archive)).filter(({ name }) => !name.endsWith("/"));
  const members = new Map(files.map((member) => [member.name, member]));
  const weights = members.get(WEIGHTS) ?? members.get(PICKLED_WEIGHTS);
  if (!weights) throw notOurs(`a ZIP archive without the ${WEIGHTS} of a Keras model`);
  members.delete(weights.name);
  const parts = new Map([...members].map(([name, member]) => [name, partOf(member)]));
  // Opening checks the config, and weights that are deflated.
  const verify = verifierOf(
    files.filter((each) => each.name !== CONFIG && (each !== weights || each.isStored)),
  );
  return openModel(parts, warn, async (options) => {
    const data = await (weights.isStored ? weights.open() : weights.load());
    return weightsInFile(data, weights.name, { ...options, verify });
  });
}

/** `path` is that of the model's config. */
export async function openFolder({ tree, path, warn }: Context): Promise<Contents> {
  const [folder] = split(path);
  const weights = await findWeights(tree, folder);
  if (weights === undefined) throw notOurs(`the config of a Keras model, without its ${WEIGHTS}`);
  const parts = new Map<string, Part>();
  for (const each of [path, folder + METADATA, ...(await walk(tree, folder + ASSETS))]) {
    if ((await tree.kindOf(each)) !== "file") continue;
    const name = each === path ? CONFIG : each.slice(folder.length);
    const load = (): Promise<Data> => tree.open(each);
    parts.set(name, { load, unlistedAs: (what) => unlistedFile(what, name, load) });
  }
  return openModel(parts, warn, async (options) =>
    SHARD_INDEX.test(weights)
      ? weightsInShards(tree, folder + weights, options)
      : weightsInFile(await tree.open(folder + weights), weights, options),
  );
}

export async function openHdf5File(data: Data, { path, warn }: Context): Promise<Contents> {
  const isPartial = SHARD.test(path);
  const weights = await weightsInFile(data, WEIGHTS, { isPartial, warn });
  if (isPartial)
    warn({
      code: "MISSING_FILE",
      message: "this is one shard of a model; its .weights.json opens them all",
    });
  return contentsOf("hdf5", weights);
}

export async function openShardIndex({ tree, path, warn }: Context): Promise<Contents> {
  return contentsOf("hdf5", await weightsInShards(tree, path, { warn }));
}

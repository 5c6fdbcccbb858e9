// The features.json of TensorFlow Datasets, as the features under which its Examples are stored.
import { checkDType } from "../base/check.js";
import { quote } from "../base/errors.js";
import { isInteger, PICTURE_RANK, put } from "./features.js";
import type { Feature, Features } from "./types.js";

type Sizes = (number | null)[];

/** A feature in the file. Until 2022 it had `type` and `content`; now a key names its kind. */
interface Stored {
  type?: string;
  content?: Content | string;
  proto_cls?: string;
  pythonClassName?: string;
  jsonFeature?: { json: string };
}

/** What the kinds have, in either spelling. */
interface Content {
  shape?: Sizes | { dimensions?: (string | number)[] };
  dtype?: string;
  encoding?: string;
  optional?: boolean;
  features?: Record<string, Stored>;
  feature?: Stored;
  length?: string | number | null;
  languages?: string[];
  variableLanguagesPerExample?: boolean;
  use_encoder?: boolean;
}

/** Where a feature is, among those that hold it. */
interface FeaturePath {
  name: string;
  /** What the names of its own files start with. */
  stem: string;
  /** The length of each sequence around it. */
  lengths: Sizes;
}

/** The key of each kind, with the Python classes that stand for it in the old spelling. */
const KINDS = {
  featuresDict: ["FeaturesDict"],
  sequence: ["Sequence", "Dataset"],
  tensor: ["Tensor", "Scalar"],
  audio: ["Audio"],
  boundingBox: ["BBoxFeature"],
  classLabel: ["ClassLabel"],
  image: ["Image", "LabeledImage"],
  video: ["Video"],
  text: ["Text"],
  translation: ["Translation", "TranslationVariableLanguages"],
};
type Kind = keyof typeof KINDS;

const STRING = { dtype: "string" } as const;
const LOWEST_FLOAT = -3.4028234663852886e38;

const sizeOf = (size: unknown): number | null => (Number(size ?? -1) < 0 ? null : Number(size));

const sizesOf = ({ shape = [] }: Content): Sizes =>
  (Array.isArray(shape) ? shape : (shape.dimensions ?? [])).map(sizeOf);

function unwrap(stored: Stored): { className: string; kind?: Kind; content: Content } {
  const className = (stored.type ?? stored.pythonClassName ?? "").split(".").at(-1) as string;
  const kinds = Object.keys(KINDS) as Kind[];
  const key = kinds.find((kind) => kind in stored);
  if (key) return { className, kind: key, content: (stored as Record<Kind, Content>)[key] };
  const kind = kinds.find((each) => KINDS[each].includes(className));
  const given = stored.jsonFeature?.json ?? stored.content ?? {};
  const content = (typeof given === "string" ? JSON.parse(given) : given) as Content;
  const isBare = kind === "featuresDict" && !stored.proto_cls;
  return { className, kind, content: isBare ? ({ features: content } as Content) : content };
}

/** What TensorFlow Datasets gives for an optional tensor that is missing. */
function lowestOf(dtype: Feature["dtype"]): Feature["default"] {
  const { kind, bits } = checkDType(dtype);
  if (kind === "signed") return -(2n ** BigInt(bits - 1));
  return kind === "string" ? "" : kind === "float" ? LOWEST_FLOAT : 0;
}

function childOf({ name, stem, lengths }: FeaturePath, key: string): FeaturePath {
  const part = key.replaceAll("/", ".");
  return name === ""
    ? { name: key, stem: part, lengths }
    : { name: `${name}/${key}`, stem: `${stem}-${part}`, lengths };
}

/** The values of nested sequences are stored flat, beside the lengths of the inner ones. */
const storedNameOf = ({ name, lengths }: FeaturePath): string =>
  lengths.length > 1 ? `${name}/ragged_flat_values` : name;

export class StoredFeatures {
  readonly features: Record<string, Feature> = {};
  /** For each feature that may have names for its values, the file that would list them. */
  readonly labelFiles = new Map<string, string>();
  /** What cannot be read as TensorFlow Datasets would give it. */
  readonly unread: string[] = [];
  /** The same for pictures, which matters only to those who decode them. */
  readonly undecodable: string[] = [];

  readonly #sounds: FeaturePath[] = [];

  constructor(json: unknown) {
    this.#add(json as Stored, { name: "", stem: "", lengths: [] });
  }

  /**
   * Audio with `lazy_decode` is stored as the bytes of its file. features.json need not say so, so
   * `sample` is asked for the features that the first records have.
   */
  async findLazySounds(sample: () => Promise<Features>): Promise<void> {
    if (this.#sounds.length === 0) return;
    const found = await sample();
    for (const place of this.#sounds) {
      if (found[storedNameOf(place)]?.dtype === "string") this.#put(place, STRING, []);
    }
  }

  #add(stored: Stored, place: FeaturePath): void {
    const { className, kind, content } = unwrap(stored);
    if (kind === "classLabel" || className === "LabeledImage") {
      this.labelFiles.set(place.name, `${place.stem}.labels.txt`);
    }
    switch (content.use_encoder ? undefined : kind) {
      case "featuresDict":
        for (const [key, child] of Object.entries(content.features ?? {})) {
          this.#add(child, childOf(place, key));
        }
        return;
      case "sequence": {
        const lengths = [...place.lengths, sizeOf(content.length)];
        return this.#add(content.feature as Stored, { ...place, lengths });
      }
      case "audio":
        if (/^(?:none)?$/i.test(content.encoding ?? "")) this.#sounds.push(place);
        return this.#addTensor(content, place);
      case "tensor":
        return this.#addTensor(content, place);
      case "boundingBox":
        return this.#put(place, { dtype: "float32" }, [4]);
      case "classLabel":
        return this.#put(place, { dtype: "int64" }, []);
      case "text":
        return this.#put(place, STRING, []);
      case "image":
        return this.#addImage(content, sizesOf(content), place);
      case "video": {
        const [frames = null, ...sizes] = sizesOf(content);
        return this.#addImage(content, sizes, { ...place, lengths: [...place.lengths, frames] });
      }
      case "translation":
        return this.#addTranslation(content, className, place);
      case undefined:
        this.unread.push(
          `the feature ${quote(place.name)} is a ${quote(className)}, which is not read unless \`features\` states it`,
        );
    }
  }

  #addTensor(content: Content, place: FeaturePath): void {
    const sizes = sizesOf(content);
    const given = (content.dtype ?? "").replace(/^(?:object|str)_?$/, "string");
    const dtype = checkDType(given);
    const stated = content.encoding?.toLowerCase() || "none";
    if (stated === "none") {
      // An Example has only float32, to which other floats were rounded.
      const kept = isInteger(dtype) || dtype.kind === "string" ? dtype.name : "float32";
      const feature = { dtype: kept } as Feature;
      const isFixed = ![...place.lengths, ...sizes].includes(null);
      if (content.optional && isFixed) feature.default = lowestOf(feature.dtype);
      return this.#put(place, feature, sizes);
    }
    const feature = { dtype: dtype.name, encoding: stated === "bytes" ? "raw" : stated } as Feature;
    if (sizes.filter((size) => size === null).length < 2) return this.#put(place, feature, sizes);
    this.#put(childOf(place, "shape"), { dtype: "int32" }, [sizes.length]);
    this.#put(childOf(place, "value"), feature, undefined);
  }

  #addImage({ dtype = "uint8" }: Content, sizes: Sizes, place: FeaturePath): void {
    const isDecodable = dtype === "uint8" || dtype === "uint16";
    if (isDecodable && sizes.length === PICTURE_RANK && !sizes.includes(null)) {
      return this.#put(place, { dtype, encoding: "image" }, sizes);
    }
    const reason = isDecodable
      ? 'differ in size: in `features`, give them a shape, the encoding "image" and resize'
      : `are ${quote(dtype)}, and only uint8 and uint16 are decoded`;
    this.undecodable.push(`the pictures of ${quote(place.name)} stay bytes, as they ${reason}`);
    this.#put(place, STRING, []);
  }

  #addTranslation(content: Content, className: string, place: FeaturePath): void {
    const varies = content.variableLanguagesPerExample ?? className === KINDS.translation[1];
    const outer = varies ? { ...place, lengths: [...place.lengths, null] } : place;
    for (const key of varies ? ["language", "translation"] : (content.languages ?? [])) {
      this.#put(childOf(outer, key), STRING, []);
    }
  }

  /** Without `sizes`, the values are one flat list. */
  #put(place: FeaturePath, feature: Feature, sizes: Sizes | undefined): void {
    const { name, lengths } = place;
    const isNested = lengths.length > 1;
    for (let level = 0; level < lengths.length - 1; level++) {
      put(this.features, `${name}/ragged_row_lengths_${level}`, { dtype: "int64", ragged: true });
    }
    let shape = sizes ? [...(isNested ? [null] : lengths), ...sizes] : [null];
    if (shape.includes(null, 1)) {
      this.unread.push(
        `the feature ${quote(name)} has the shape ${JSON.stringify(shape)}, and is read as one flat list`,
      );
      shape = [null];
    }
    const form =
      shape[0] !== null ? { shape } : { ragged: true, ...(shape.length > 1 && { shape }) };
    put(this.features, storedNameOf(place), { ...feature, ...form });
  }
}

// Decodes one Example or SequenceExample.
import { checkRecordSize } from "../records/frame.js";
import { DECODED_FEATURE, DECODED_FEATURE_LENGTH } from "../generated/formats/example/decode.js";
import { LIST_KINDS } from "../generated/formats/example/fields.js";
import { UINT32 } from "../base/arrays.js";
import { checkBytes } from "../base/check.js";
import { unexpected } from "../base/errors.js";
import type { Host } from "../wasm/host.js";
import { nameAt } from "../wasm/recent-text.js";
import type { Bytes, NumericArray } from "../base/types.js";
import { checkOptions, type OptionNames } from "../base/options.js";
import { put } from "./features.js";
import { examples } from "./module.js";
import type { DecodeExampleOptions, FeatureTensor, SequenceExample } from "./types.js";
import { unpack } from "./values.js";

const ABSENT = 2 ** 32 - 1;
const DTYPES_BY_KIND = { none: undefined, bytes: "string", float: "float32", int64: "int64" };
/** The dtype of each ListKind. */
export const LIST_DTYPES = /* @__PURE__ */ LIST_KINDS.map((kind) => DTYPES_BY_KIND[kind]);

function listAt(words: Float64Array, at: number, host: Host): FeatureTensor | null {
  const dtype = LIST_DTYPES[words[at + DECODED_FEATURE.kind] as number];
  if (dtype === undefined) return null;
  const array = host.value(words[at + DECODED_FEATURE.data] as number) as NumericArray;
  const offsets = words[at + DECODED_FEATURE.offsets] as number;
  const data =
    dtype !== "string"
      ? array
      : offsets === ABSENT
        ? [array]
        : unpack(array as Uint8Array, host.value(offsets) as Int32Array);
  return { dtype, shape: [data.length], data } as FeatureTensor;
}

/** A record as it is stored, with `null` for a feature that has no list. */
interface StoredExample {
  context: Record<string, FeatureTensor | null>;
  featureLists: Record<string, (FeatureTensor | null)[]>;
  hasNull: boolean;
}

const DECODE_OPTIONS: OptionNames<DecodeExampleOptions> = { copy: true };

function decodeStored(
  bytes: Bytes,
  isSequence: boolean,
  options?: DecodeExampleOptions,
): StoredExample {
  const { copy = true } = checkOptions(options, DECODE_OPTIONS);
  if (typeof copy !== "boolean") unexpected("copy as a boolean", copy);
  const input = checkBytes(bytes);
  checkRecordSize(input);
  return examples.call((wasm, host) => {
    let at = wasm.decode(host.hold(input), input.length, isSequence, copy) >>> 2;
    const words = host.heapOf(UINT32);
    const stored: StoredExample = {
      context: {},
      featureLists: {},
      hasNull: false,
    };
    for (; words[at + DECODED_FEATURE.kind] !== ABSENT; at += DECODED_FEATURE_LENGTH) {
      const offset = words[at + DECODED_FEATURE.keyOffset] as number;
      const name = nameAt(input, offset, words[at + DECODED_FEATURE.keySize] as number);
      const stepCount = words[at + DECODED_FEATURE.steps] as number;
      if (stepCount === ABSENT) {
        const list = listAt(words, at, host);
        stored.hasNull ||= list === null;
        put(stored.context, name, list);
        continue;
      }
      const steps = new Array<FeatureTensor | null>(stepCount);
      for (let step = 0; step < stepCount; step++)
        steps[step] = listAt(words, (at += DECODED_FEATURE_LENGTH), host);
      put(stored.featureLists, name, steps);
    }
    return stored;
  });
}

/** To TensorFlow, a feature with no list is a missing one. */
function listsOf({ context, hasNull }: StoredExample): Record<string, FeatureTensor> {
  const lists = hasNull
    ? Object.fromEntries(Object.entries(context).filter(([, list]) => list !== null))
    : context;
  return lists as Record<string, FeatureTensor>;
}

/**
 * Decodes one `tf.train.Example` to a tensor of shape `[n]` for each feature. A feature that has no
 * list, and so no dtype, is left out. For many records, {@link parseExamples} is faster.
 *
 * @example
 * ```js
 * const { label, image } = decodeExample(record);
 * console.log(label.data[0], image.data[0].length);
 * ```
 */
export function decodeExample(
  bytes: Bytes,
  options?: DecodeExampleOptions,
): Record<string, FeatureTensor> {
  return listsOf(decodeStored(bytes, false, options));
}

function emptyList(dtype: FeatureTensor["dtype"]): FeatureTensor {
  const data = { string: [], float32: new Float32Array(0), int64: new BigInt64Array(0) }[dtype];
  return { dtype, shape: [0], data } as FeatureTensor;
}

/**
 * Decodes one `tf.train.SequenceExample`. Each step of a feature list is a tensor of shape `[n]`.
 * A step that has no list becomes an empty tensor with the dtype of the other steps.
 */
export function decodeSequenceExample(
  bytes: Bytes,
  options?: DecodeExampleOptions,
): SequenceExample {
  const stored = decodeStored(bytes, true, options);
  const featureLists: SequenceExample["featureLists"] = {};
  for (const [name, steps] of Object.entries(stored.featureLists)) {
    const dtype = steps.find((step) => step !== null)?.dtype ?? "string";
    const lists = steps.map((step) => step ?? emptyList(dtype));
    put(featureLists, name, lists);
  }
  return { context: listsOf(stored), featureLists };
}

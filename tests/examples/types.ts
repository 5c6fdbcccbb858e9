// Compiles only if the types of columns follow from `features`.
import type { PackedStrings, Tensor } from "tensorproto";
import {
  encodeExamples,
  inferFeatures,
  inferSequenceFeatures,
  parseExamples,
  parseSequenceExamples,
  readExamples,
  readSequenceExamples,
} from "tensorproto/examples";

const batch = parseExamples([], {
  x: { dtype: "float32", shape: [2], default: [0, 0] },
  ids: { dtype: "int64", ragged: true },
  name: { dtype: "string", packed: true },
  words: { dtype: "string", ragged: true, packed: true },
  image: { dtype: "uint8", shape: [null, 3], encoding: "raw" },
});
export const x: Float32Array = batch.columns.x.data;
export const ids: [BigInt64Array, Int32Array] = [
  batch.columns.ids.values.data,
  batch.columns.ids.rowSplits,
];
export const names: PackedStrings[] = [batch.columns.name, batch.columns.words.values];
export const image: Tensor<"uint8"> = batch.columns.image;
export const records: Uint8Array[] = encodeExamples(batch);
// @ts-expect-error There is no such feature.
export const absent = batch.columns.y;
// @ts-expect-error A fixed feature has no row splits.
export const splits = batch.columns.x.rowSplits;

export const optional = encodeExamples({ size: 3, columns: { id: [1n, null, undefined] } });

const sequences = parseSequenceExamples([], {
  context: { id: { dtype: "int32" } },
  featureLists: { x: { dtype: "float32", shape: [2] }, words: { dtype: "string", ragged: true } },
});
export const steps: [Int32Array, Float32Array, Uint8Array[], Int32Array] = [
  sequences.context.id.data,
  sequences.featureLists.x.data,
  sequences.featureLists.words.values.values.data,
  sequences.lengths.words,
];
export const inferredSequences = async (): Promise<unknown> =>
  readSequenceExamples("a", await inferSequenceFeatures("a"));

export async function read(): Promise<unknown[]> {
  const found: (Int32Array | number[])[] = [];
  for await (const { columns } of readExamples("a", { features: { label: { dtype: "int32" } } })) {
    found.push(columns.label.data);
  }
  for await (const inferred of readExamples("a", { features: await inferFeatures("a") })) {
    for (const column of Object.values(inferred.columns)) {
      found.push("rowSplits" in column ? column.rowSplits : column.shape);
      // @ts-expect-error It may be ragged.
      found.push(column.shape);
    }
    encodeExamples(inferred);
  }
  return found;
}

// One feature of all the records of a data set, for the command to write as a tensor.
import type { SourceOptions } from "../io/session.js";
import type { FileSource } from "../io/sources.js";
import { quote, TensorProtoError } from "../base/errors.js";
import type { Tensor } from "../base/types.js";
import { inferSequenceFeatures } from "../examples/infer.js";
import { readExamples } from "../examples/read.js";
import { readDataSetInfo } from "../examples/tfds.js";

/** With a `split`, the tensor has the dtype and shape that the folder states. */
export async function readWholeColumn(
  source: FileSource,
  name: string,
  { split, onWarning }: SourceOptions & { split?: string },
): Promise<Tensor> {
  const { context, featureLists } =
    split === undefined
      ? await inferSequenceFeatures(source, { sample: Infinity, onWarning })
      : { context: (await readDataSetInfo(source, { onWarning })).features, featureLists: {} };
  const feature = Object.hasOwn(context, name) ? context[name] : undefined;
  if (!feature && !Object.hasOwn(featureLists, name)) {
    throw new TensorProtoError("NOT_FOUND", `there is no feature ${quote(name)}`);
  }
  if (!feature || feature.ragged) {
    throw new TensorProtoError(
      "SIZE_MISMATCH",
      `the feature ${quote(name)} does not have the same number of values in every record, so it is no tensor: choose one by --record, or write the data set as Parquet or JSON lines`,
    );
  }
  const options = {
    features: { [name]: feature },
    batchSize: Number.MAX_SAFE_INTEGER,
    split,
    onWarning,
  };
  for await (const { columns } of readExamples(source, options)) return columns[name] as Tensor;
  throw new TensorProtoError("NOT_FOUND", "expected records, found none");
}

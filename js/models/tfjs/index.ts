import { open } from "../../files/open.js";
import { SOURCE_OPTIONS, type SourceOptions } from "../../io/session.js";
import type { FileSource } from "../../io/sources.js";
import { unexpected } from "../../runtime/errors.js";
import { type OptionNames, warnerOf } from "../../runtime/warnings.js";

export interface TfjsModelOptions extends SourceOptions {
  /** How the weights are stored. float16 halves their size; TensorFlow.js still computes in float32. */
  dtype?: "float32" | "float16";
}

export interface TfjsWeightSpec {
  name: string;
  shape: number[];
  dtype: "float32";
  quantization?: { dtype: "float16" };
}

/** What `tf.io.fromMemory` takes. */
export interface ModelArtifacts {
  format: "layers-model";
  generatedBy: string;
  convertedBy: string;
  modelTopology: Record<string, unknown>;
  weightSpecs: TfjsWeightSpec[];
  weightData: ArrayBuffer;
}

const TFJS_OPTIONS: OptionNames<TfjsModelOptions> = { ...SOURCE_OPTIONS, dtype: true };

/**
 * A Keras model, from a `.keras` or `.h5` file, for `tf.loadLayersModel(tf.io.fromMemory(...))`. It
 * rejects with UNSUPPORTED, and names the layers, if TensorFlow.js would compute something else.
 */
export async function toTfjsModel(
  source: FileSource,
  options: TfjsModelOptions = {},
): Promise<ModelArtifacts> {
  const warn = warnerOf(options, TFJS_OPTIONS);
  const { dtype = "float32", signal, fetch } = options;
  if (dtype !== "float32" && dtype !== "float16") unexpected("dtype as float32 or float16", dtype);
  const { convertKeras, inMemory } = await import("./convert.js");
  const file = await open(source, { signal, fetch, onWarning: warn });
  try {
    for (const warning of file.warnings) warn(warning);
    return await inMemory(await convertKeras(file, options, warn));
  } finally {
    await file.close();
  }
}

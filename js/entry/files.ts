export type {
  Entry,
  EntryFilter,
  EntrySource,
  FileFacts,
  FileSummary,
  MetaGraph,
  ModelSpec,
  Quantization,
  ReadOptions,
  Signature,
  Unlisted,
} from "./common/types.js";
export { toCsv } from "./csv.js";
export { EXPORT_FORMATS, exportTensor } from "./export.js";
export type { ExportFormat } from "./export.js";
export { FORMATS } from "./formats/index.js";
export type { FileFormat } from "./formats/index.js";
export { toNpy } from "./formats/npy.js";
export { groupFiles } from "./groups.js";
export type { FileGroup } from "./groups.js";
export type { ByteSource } from "../io/data.js";
export { writeWhole } from "../io/output.js";
export type { WriteTarget } from "../io/output.js";
export type { FileSource } from "../io/sources.js";
export { open } from "./open.js";
export * from "../records/index.js";
export type { OpenOptions, TensorFile } from "./types.js";
export type { WeightChanges } from "../models/patch/changes.js";
export { updateWeights } from "../models/update.js";
export { toTfjsModel } from "../models/tfjs/index.js";
export type { ModelArtifacts, TfjsModelOptions, TfjsWeightSpec } from "../models/tfjs/index.js";
export { weightsOf } from "../models/weights.js";
export type { Weight, WeightsOptions } from "../models/weights.js";
export { pairWeights } from "../models/pairing/index.js";
export type { WeightPairing } from "../models/pairing/index.js";
export { WRITE_FORMATS, writeTensors } from "./write-tensors.js";
export type {
  WritableTensor,
  WritableTensors,
  WriteFormat,
  WriteFormatInfo,
  WriteTensorsOptions,
} from "./write-tensors.js";

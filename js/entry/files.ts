export type {
  Entry,
  EntryFilter,
  EntrySource,
  FileFacts,
  FilePart,
  FileSummary,
  MetaGraph,
  ModelSpec,
  Quantization,
  ReadOptions,
  Route,
  Signature,
  SignatureTensor,
  Unlisted,
} from "../files/listing/types.js";
export type { RouteStep } from "../files/listing/route.js";
export { toCsv } from "../files/csv.js";
export { exportTensor } from "../files/export.js";
export { FORMATS } from "../files/formats/index.js";
export type { FileFormat } from "../files/formats/index.js";
export { toNpy } from "../files/formats/npy.js";
export { groupFiles } from "../files/groups.js";
export type { FileGroup } from "../files/groups.js";
export type { ByteSource } from "../io/data.js";
export type { WriteTarget } from "../io/output.js";
export type { FileSource } from "../io/sources.js";
export { open } from "../files/open.js";
export * from "../records/index.js";
export type { OpenOptions, TensorFile } from "../files/types.js";
export type { WeightChanges } from "../models/patch/changes.js";
export { updateWeights } from "../models/update.js";
export { toTfjsModel } from "../keras-to-tfjs/index.js";
export type {
  KerasWeight,
  ModelArtifacts,
  TfjsModelOptions,
  TfjsWeightSpec,
} from "../keras-to-tfjs/index.js";
export { weightsOf } from "../models/weights.js";
export type { Weight, WeightsOptions } from "../models/weights.js";
export { pairWeights } from "../models/pairing/index.js";
export type { PairingDoubt, PairingOptions, WeightPairing } from "../models/pairing/index.js";
export { writeTensors } from "../files/write-tensors.js";
export type {
  WritableTensor,
  WritableTensors,
  WriteFormat,
  WriteTensorsOptions,
} from "../files/write-tensors.js";
export type { SourceOptions } from "../io/session.js";
export type { WarningCode, WarningOptions } from "../base/warnings.js";

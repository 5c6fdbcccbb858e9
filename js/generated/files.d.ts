// @generated from src/ by `npm run build`. Do not edit.
import type { Handle } from "../runtime/host.js";

export interface Bindings {
  endsTable(bytes: Handle, size: number): boolean;
  readFooter(bytes: Handle, size: number, fileSize: number): import("../io/data.js").Range;
  openBlock(bytes: Handle, size: number): { size: number; isSnappy: boolean; plainSize: number };
  readIndexBlock(bytes: Handle, size: number, fileSize: number): (import("../io/data.js").Range & { lastKey: string })[];
  listBlockKeys(bytes: Handle, size: number): import("../files/common/raw.js").RawListing;
  readCheckpointHeader(bytes: Handle, size: number): { version: 1 | 2; shards: number };
  listSavedSlices(bytes: Handle, size: number): import("../files/common/raw.js").RawListing;
  savedSliceToProto(bytes: Handle, size: number, dtype: number, shape: number[]): Handle;
  listBundleBlock(bytes: Handle, size: number, ofSlices: boolean): import("../files/common/raw.js").RawListing;
  readAliases(bytes: Handle, size: number): { key: string; name: string }[];
  checkBundleChecksum(bytes: Handle, size: number, checksum: number): void;
  bundleToProto(bytes: Handle, size: number, dtype: number, shape: number[], checksum: number): Handle;
  writeBundleData(value: Handle): { stored: ArrayBufferView; checksum: number };
  writeBundleIndex(list: import("../files/formats/checkpoint/writer.js").BundleEntry[]): Uint8Array;
  planSpans(value: import("../files/common/raw.js").Selection, firstRun: number, maxGap: number): (import("../io/data.js").Range & { firstRun: number; runs: number; target: number })[];
  pickRuns(bytes: Handle, size: number, value: import("../files/common/raw.js").Selection, offset: number, firstRun: number, runs: number): Handle;
  contentToProto(bytes: Handle, size: number, dtype: number, shape: number[]): Handle;
  readNpyHeader(bytes: Handle, size: number, fileSize: number): import("../io/data.js").Range & { shape: number[]; itemSize: number; isFortran: boolean; fields: (import("../io/data.js").Range & { name: string; dtype: import("../runtime/types.js").DType | null; refusal: string; isVoid: boolean; shape: number[] })[] };
  convertNpyItems(headBytes: Handle, headSize: number, fileSize: number, field: number, items: Handle, shape: number[]): Handle;
  writeNpy(value: Handle): Handle;
  writeNpyHeader(value: Handle): Handle;
  startsOnnxModel(bytes: Handle, size: number, isWhole: boolean): boolean;
  startsOnnxTensor(bytes: Handle, size: number, isWhole: boolean): boolean;
  passOnnxValues(bytes: Handle, size: number, loaded: number, state: import("../files/formats/onnx.js").OnnxWalk): number;
  listOnnxModel(bytes: Handle, size: number): import("../files/formats/onnx.js").OnnxRow[];
  listOnnxTensor(bytes: Handle, size: number): import("../files/formats/onnx.js").OnnxRow;
  decodeOnnxMessage(bytes: Handle, size: number, isAttribute: boolean, strict: boolean, maxBytes: number): Handle;
  unpackNibbles(bytes: Handle, size: number, dtype: number, count: number): Handle;
  startsMessage(bytes: Handle, size: number): boolean;
  isPlainlyMessage(bytes: Handle, size: number): boolean;
  startsFrame(bytes: Handle, size: number): boolean;
  startsTensorStream(bytes: Handle, size: number): boolean;
  checksum(bytes: Handle, size: number): number;
  identifyMessage(bytes: Handle, size: number): number;
  listMessage(bytes: Handle, size: number, kind: number): import("../files/common/raw.js").RawListing;
  rowToProto(bytes: Handle, size: number, form: number): Handle;
  readFrame(bytes: Handle, size: number, offset: number): import("../io/data.js").Range & { isCompressed: boolean; isTrailer: boolean };
  dequantize(tensor: Handle, scale: number, min: number, dtype: number): Handle;
  passTfjsStrings(bytes: Handle, size: number, count: number): { size: number; left: number };
  tfjsStringsToProto(bytes: Handle, size: number, shape: number[]): Handle;
  writeTfjsStrings(tensor: Handle): Handle;
  startsRecord(bytes: Handle, size: number): boolean;
  guessRecords(bytes: Handle, size: number, ranges: Handle, count: number): number;
  listRecords(bytes: Handle, size: number, ranges: Handle, count: number, kind: number, mayDiffer: boolean, first: number): import("../files/common/raw.js").RawListing;
  findZipDirectory(bytes: Handle, size: number, fileSize: number): import("../io/data.js").Range;
  readZipDirectory(bytes: Handle, size: number, offset: number): import("../io/zip.js").ZipRow[];
  measureZipHeader(bytes: Handle, size: number, room: number, storedSize: number): number;
  crc32(bytes: Handle, size: number, before: number): number;
  writeZipHeader(member: import("../io/zip.js").WrittenMember): Uint8Array;
  writeZipDirectory(list: import("../io/zip.js").WrittenMember[], offset: number): Uint8Array;
}

export default function instantiate(settings: object): Bindings;

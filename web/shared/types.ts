// What passes between the page and its worker.
import type { DType, Slice, Stats, TensorInfo, Warning } from "tensorproto";
import type { MetaGraph } from "tensorproto/files";

export type Input =
  | { kind: "files"; files: { name: string; blob: Blob }[] }
  | { kind: "text"; text: string }
  /** Small files, fetched whole. */
  | { kind: "sample"; files: { name: string; url: string }[] }
  /** The files that `tensorproto view` lists at this address, fetched by ranges. */
  | { kind: "served"; url: string };

export type Fact = [label: string, value: string];

export interface Fault {
  message: string;
  code?: string;
  offset?: number;
}

/** One file, or one model or checkpoint made of several. */
export interface FileSummary {
  name: string;
  size: number;
  format: string;
  metaGraphs: MetaGraph[];
  tensorInfo?: TensorInfo;
  facts: Fact[];
}

export interface Listing {
  files: FileSummary[];
  count: number;
  /** The entry to show first. */
  first: number | null;
  /** From 0 to 1. */
  progress: number;
  state: "listing" | "complete" | "stopped";
}

export interface Row {
  id: number;
  title: string;
  /** Where it lies, such as "record 3". */
  place: string;
  /** Its dtype and shape, or `null` if it cannot be read. */
  type: string | null;
}

/** An entry, or a tensor inside it that `path` leads to through the tree of its variants. */
export interface Target {
  id: number;
  path?: number[];
}

export interface Contents {
  dtype: DType;
  shape: number[];
  count: number;
  /** Of a numeric tensor. */
  stats: Stats | null;
  warnings: Warning[];
  /** The characters that a cell needs. */
  cellWidth: number;
  /** Some of its strings are encoded images. */
  hasPictures: boolean;
  /** It is a scalar that its file logs at several steps. */
  hasSteps: boolean;
}

/** What the page shows: a tensor, or why there is none. */
export interface Subject {
  target: Target;
  title: string;
  facts: Fact[];
  slices: Slice[];
  contents: Contents | null;
  fault: Fault | null;
}

/** The heatmap draws the tensor's values, or their difference from the reference. */
export type Layer = "values" | "difference";

export type Special = "nan" | "infinity";

export type ExportFormat = "pb" | "npy" | "json" | "pbtxt" | "csv";

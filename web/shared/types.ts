// What passes between the page and its worker.
import type { DType, Slice, Stats, TensorInfo, Warning } from "tensorproto";
import type { MetaGraph } from "tensorproto/files";

/** A file of known size is fetched by ranges, and any other whole. */
export type InputFile = { name: string; blob: Blob } | { name: string; url: string; size?: number };

/** The folder that was picked for a file, or else its own name. */
export const topOf = ({ name }: InputFile): string => name.split("/")[0]!;

export type Input =
  | { kind: "files"; files: InputFile[] }
  | { kind: "sample"; title: string; files: InputFile[] }
  /** The files that `tensorproto view` serves, as large as they were when it listed them. */
  | { kind: "served"; files: InputFile[] }
  | { kind: "text"; text: string };

export type Fact = [label: string, value: string];

export interface Fault {
  message: string;
  code?: string;
  offset?: number;
}

/** A page about the files as a whole. */
export type OverviewName = "Runs" | "Weights" | "Records" | "Signatures";

/** Something wrong with a file, and the row of the list that shows it, if one does. */
export interface Notice {
  message: string;
  id?: number;
}

/** One file, or one model or checkpoint made of several. */
export interface FileSummary {
  name: string;
  size: number;
  format: string;
  /** The overview that it belongs in. */
  overview: OverviewName | null;
  /** Its folder's `checkpoint` file names it. */
  isLatest: boolean;
  /** No more of its entries are on their way. */
  isListed: boolean;
  metaGraphs: MetaGraph[];
  tensorInfo?: TensorInfo;
  facts: Fact[];
  notices: Notice[];
}

export interface Listing {
  files: FileSummary[];
  count: number;
  overviews: OverviewName[];
  /** The overview or the entry to show first, once that is known. */
  first: OverviewName | number | null;
  /** From 0 to 1. */
  progress: number;
  state: "listing" | "complete" | "stopped";
  /** Entries have been added that were written after the input was opened. */
  hasGrown: boolean;
  /** The later records of a data set are left out. */
  isFull: boolean;
}

/** What tells an entry from all others, in words that hold when its files are opened again. */
export interface Label {
  title: string;
  /** Where it lies, such as "record 3". */
  place: string;
  /** How many earlier entries have the same title and place. */
  twins?: number;
}

export interface Row extends Label {
  id: number;
  /** Its dtype and shape, or `null` if it cannot be read. */
  type: string | null;
}

/** Every request about a tensor names it by this. */
export interface Target {
  /** The number of the input that it is in. */
  opening: number;
  id: number;
  /** Leads through the entry's variants to a tensor inside. */
  path?: number[];
}

export const keyOf = ({ opening, id, path = [] }: Target): string => [opening, id, ...path].join();

export interface Summary extends Stats {
  /**
   * What was subtracted from 64-bit integers that doubles could not tell apart. It is missing from
   * the minimum, maximum, mean and edges, and from the numbers that are drawn.
   */
  base: bigint;
  isInteger: boolean;
  /** The range without its outliers. */
  bulk: [low: number, high: number];
}

/** A histogram that was logged as one. */
export interface Buckets {
  lefts: number[];
  rights: number[];
  counts: number[];
}

export interface Contents {
  dtype: DType;
  shape: number[];
  count: number;
  isComplex: boolean;
  /** Only a numeric tensor has them. */
  stats: Summary | null;
  warnings: Warning[];
  /** Says so if the elements are filled in from fewer stored values. */
  fill: string | null;
  /** The characters that a cell needs. */
  cellWidth: number;
  /** Some of its strings are encoded images. */
  hasPictures: boolean;
  /** NumPy lacks its dtype, and float32 holds every value of it. */
  isSmallFloat: boolean;
  /** Names the steps that it is one of, if it is a logged scalar. */
  series: string | null;
  buckets: Buckets | null;
}

/** What the page shows: a tensor, or why there is none. */
export interface Subject {
  target: Target;
  label: Label;
  title: string;
  /** The name of its file. */
  file: string;
  facts: Fact[];
  slices: Slice[];
  contents: Contents | null;
  fault: Fault | null;
}

export interface ViewProps {
  subject: Subject;
  contents: Contents;
}

/** A tensor's values, or their difference from those of another. */
export interface Layer {
  target: Target;
  minus?: Target;
}

export type Special = "nan" | "infinity";

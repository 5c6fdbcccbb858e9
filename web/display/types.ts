// What passes between the page and its worker.
import type { DType, Slice, Stats, TensorInfo, Warning } from "tensorproto";
import type { Entry, MetaGraph } from "tensorproto/files";
import type { ImageLayout } from "./layouts.js";

export interface PickedFile {
  name: string;
  blob: Blob;
}

/** A file of `tensorproto view`, as it was when the server listed it. It is fetched by ranges. */
export interface ServedFile {
  name: string;
  url: string;
  size: number;
  etag: string;
}

/** A sample's files have only an address, and are fetched whole. */
export type InputFile = PickedFile | ServedFile | { name: string; url: string };

/** The folder that was picked for a file, or else its own name. */
export const topOf = ({ name }: { name: string }): string => name.split("/")[0]!;

/** A second model that the user has picked, to compare with. */
export interface Addition {
  /** It stands for these files in the address. */
  id: string;
  files: PickedFile[];
}

export type PageInput = { added?: Addition } & (
  | { kind: "files"; files: InputFile[] }
  | { kind: "sample"; title: string; files: InputFile[] }
  | { kind: "served"; files: ServedFile[] }
  | { kind: "text"; text: string }
);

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

/** A model's inputs and outputs in words. A Keras model has no signature to name. */
export type ModelEnds = Record<"signature" | "inputs" | "outputs", string>;

/** One file, or one model or checkpoint made of several. */
export interface FileSummary {
  name: string;
  /** What the address calls it. It stays the same when other files come and go. */
  key: string;
  size: number;
  format: string;
  /** The overview that it belongs in. */
  overview: OverviewName | null;
  /** Its folder's `checkpoint` file names it. */
  isLatest: boolean;
  /** It belongs to the input's addition. */
  isAdded: boolean;
  /** It has a Keras model's config, and not only weights. */
  isKerasModel: boolean;
  /** No more of its entries are on their way. */
  isListed: boolean;
  metaGraphs: MetaGraph[];
  ends: ModelEnds | null;
  tensorInfo?: TensorInfo;
  facts: Fact[];
  metadata: Fact[];
  notices: Notice[];
}

/** What has happened to a served file since the input was opened. */
export type FileChange = "has changed" | "is gone" | "is new";

export interface Listing {
  files: FileSummary[];
  /** What the library says of the files together. */
  warnings: string[];
  changes: Map<string, FileChange>;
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
  /** The key of the entry's file. */
  file: string;
  title: string;
  /** Where it lies, such as "record 3". */
  place: string;
  /** How many earlier entries have the same file, title and place. */
  twins?: number;
}

export interface Row {
  id: number;
  title: string;
  /** It names the file too, if there are several. */
  place: string;
  /** Its dtype and shape, or `null` if it cannot be read. */
  type: string | null;
}

/** Every request about a tensor names it by this. */
export interface TensorAddress {
  /** The number of the input that it is in. */
  opening: number;
  id: number;
  /** Leads through the entry's variants to a tensor inside. */
  path?: number[];
  /** A quantized tensor's integers are meant, and not the values that they stand for. */
  isAsStored?: boolean;
}

export const keyOf = ({ opening, id, path = [], isAsStored = false }: TensorAddress): string =>
  [opening, id, isAsStored, ...path].join();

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
  /** The ways to read it as images, the likeliest first. */
  layouts: ImageLayout[];
  /** Some of its strings are encoded images. */
  hasPictures: boolean;
  /** It is a float of fewer than 32 bits, so float32 holds every value of it. */
  isSmallFloat: boolean;
  /** Names the steps that it is one of, if it is a logged scalar. */
  series: string | null;
  buckets: Buckets | null;
}

/** What the page shows: a tensor, or why there is none. */
export interface Subject {
  target: TensorAddress;
  label: Label;
  title: string;
  /** The name of its file. */
  file: string;
  facts: Fact[];
  slices: Slice[];
  /** The dtype of its integers, if it is quantized. */
  quantizedAs: DType | null;
  quantization: Entry["quantization"];
  contents: Contents | null;
  fault: Fault | null;
}

export interface ViewProps {
  subject: Subject;
  contents: Contents;
}

/** A tensor's values, or their difference from those of another. */
export interface Layer {
  target: TensorAddress;
  minus?: TensorAddress;
}

export type Special = "nan" | "infinity";

/** What a step that is logged again does to the earlier points from that step on. */
export type Repeats = "replace" | "keep";

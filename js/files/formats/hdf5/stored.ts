// The shapes in which src/bindings/hdf5.cc gives and takes things.
import type { Range } from "../../../io/data.js";
import type { DType } from "../../../base/types.js";

export type { Attempt, LoadedPages } from "../../../io/pages.js";

export interface StoredAttribute {
  name: string;
  /** Its strings, or else its bytes. */
  items: string[] | Uint8Array[];
}

export interface StoredLink {
  name: string;
  /** A position in LINK_KINDS. */
  kind: number;
  /** The object of a hard link. */
  address: number;
  /** The file of an external link. */
  file: string;
  /** The target of a soft or external link. */
  path: string;
}

/** The range is that of contiguous values. */
export interface StoredDataset extends Range {
  dtype: DType | null;
  /** What the values are, if they have no dtype. */
  typeName: string;
  elementSize: number;
  isBigEndian: boolean;
  isOpaque: boolean;
  shape: number[];
  /** Why the values cannot be read, whatever their type. It is empty if they can. */
  refusal: string;
  /** A position in LAYOUTS. */
  layout: number;
  /** The values, if they lie in the dataset's header. */
  compact: Uint8Array;
  /** An element that was never written. It is empty for zeros. */
  fill: Uint8Array;
  chunkShape: number[];
  /** Positions in FILTERS, in the order in which a chunk went through them. */
  filters: number[];
}

export interface StoredObject {
  address: number;
  /** A position in OBJECT_KINDS. */
  kind: number;
  attributes: StoredAttribute[];
  links: StoredLink[];
  dataset?: StoredDataset;
}

export interface StoredChunk extends Range {
  /** It has a bit for each filter that the chunk did not go through. */
  skipped: number;
  origin: number[];
}

/** A part of a dataset. */
export interface Box {
  origin: number[];
  shape: number[];
}

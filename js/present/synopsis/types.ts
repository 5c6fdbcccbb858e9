// A synopsis answers "what is this file?". It is plain text in tables, so that the command can print
// it and the inspector can draw it. Names from the file are as stored: whoever shows them escapes them.
import type { TensorProtoError } from "../../base/errors.js";
import type { Entry } from "../../files/listing/types.js";
import type { SourceOptions } from "../../io/session.js";

/** A table whose most important rows come first, so that a screen may show only the first few. */
export interface Section {
  headings: string[];
  rows: string[][];
  /** How many rows there are in all, if `rows` has only the first. */
  total?: number;
  /** How many of the last columns are only examples, and so are the first to be cut on a narrow screen. */
  examples?: number;
  /** What one row is, such as "feature", for the line that says how many more there are. */
  noun: string;
}

export interface Synopsis {
  kind: "data set" | "log" | "model" | "folder" | "tensors";
  /** What the file is, and how much it holds. */
  title: string;
  /** Short lines that follow the title. */
  facts: string[];
  sections: Section[];
  /** Of a TensorFlow Datasets folder: the split that the records are from. The title names them all. */
  split?: string;
}

export interface SynopsisOptions extends SourceOptions {
  /** Is called for each damaged record, tensor or file. The synopsis is then of the rest. */
  onDamage: (error: TensorProtoError, entry?: Entry) => void;
}

/** No screen shows more rows of one table. */
export const MAX_ROWS = 50;

/** The options for a second look at a source, whose warnings and damage the first has reported. */
export const quietly = ({ signal, fetch }: SourceOptions): SourceOptions => ({
  signal,
  fetch,
  onWarning: () => undefined,
});

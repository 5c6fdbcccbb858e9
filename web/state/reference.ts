// The tensor that the Compare view measures against, and the tolerances.
import { signal } from "@preact/signals";
import type { PageInput, Subject } from "../display/types.js";

export interface Reference {
  subject: Subject;
  /** The input that holds the reference, which need not be the open one. */
  input: PageInput;
  /** The user has kept it for the tensors to come. Any other reference goes with the tensor on show. */
  isKept: boolean;
}

/** A reference that the address names, and that could not be read. */
export interface LostReference {
  subject?: undefined;
  isKept: false;
  /** The reference's fields, which stay in the address. */
  fields: Record<string, string>;
  message: string;
  /** The reference lies in picked files, which only the user can open again. */
  needsFiles: boolean;
}

export const reference = signal<Reference | LostReference | null>(null);

export const NO_TOLERANCE = { atol: "0", rtol: "0" };

/** The tolerances as they were typed. */
export const tolerance = signal(NO_TOLERANCE);

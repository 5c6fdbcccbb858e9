// Turns whole lines of JSON into records, and keeps what is known of their features in between.
import { GROUNDS } from "../generated/formats/jsonl/lines.js";
import type { ErrorCode } from "../generated/tables.js";
import { countOf } from "../base/arrays.js";
import { checkObject } from "../base/check.js";
import { refuseUnknown } from "../base/options.js";
import { LIST_DTYPES } from "./decode.js";
import { checkFeatures, isInteger, type Spec } from "./features.js";
import { lines } from "./lines-module.js";

export interface SurveyedLines {
  changed: { name: string; isFeatureList: boolean; kind: number; ground: number }[];
  isSound: boolean;
}

export interface ConvertedLines {
  /** The records, up to any fault. */
  bytes: Uint8Array<ArrayBuffer>;
  offsets: Uint32Array;
  /** Up to the end, or to the line at fault. */
  lineBreaks: number;
  losses: { name: string; line: number; number: string; isInteger: boolean }[];
  fault?: { code: ErrorCode; message: string };
}

const [GUESSED, WRITTEN, STATED] = /* @__PURE__ */ (["guessed", "written", "stated"] as const).map(
  (ground) => GROUNDS.indexOf(ground),
) as [number, number, number];

/** A LineFeature of src/formats/jsonl/lines.h. */
export interface LineFeature {
  name: string;
  isFeatureList: boolean;
  kind: number;
  ground: number;
  elements: number;
  isFixed: boolean;
}

const keyOf = (name: string, isFeatureList: boolean): string => `${Number(isFeatureList)}${name}`;

export class LineConverter {
  readonly #features = new Map<string, LineFeature>();

  /** `stated` is as `readExamples` takes it, or as `records --schema` prints it for sequences. */
  constructor(stated: unknown = {}) {
    const given = checkObject(stated, "features as an object");
    const isWrapped = "@context" in given || "@featureLists" in given;
    if (isWrapped) refuseUnknown(given, { "@context": true, "@featureLists": true }, "key");
    const { "@context": context = {}, "@featureLists": featureLists = {} } = given;
    for (const spec of checkFeatures(isWrapped ? context : given)) this.#state(spec, false);
    for (const spec of checkFeatures(featureLists)) this.#state(spec, true);
  }

  #state({ name, dtype, encoding, form, shape, hasShape }: Spec, isFeatureList: boolean): void {
    // Encoded values are bytes in the line too, so their shape cannot be checked here.
    const isListed = encoding === "list";
    const stored = !isListed ? "string" : isInteger(dtype) ? "int64" : dtype.name;
    const isChecked = isListed && hasShape;
    this.#features.set(keyOf(name, isFeatureList), {
      name,
      isFeatureList,
      kind: LIST_DTYPES.indexOf(stored),
      ground: STATED,
      elements: isChecked ? countOf(shape) : 1,
      isFixed: isChecked && form === "fixed",
    });
  }

  /** Learns the kinds of the features in some lines. It gives false if one of them is faulty. */
  survey(text: Uint8Array): boolean {
    const features = [...this.#features.values()];
    const { changed, isSound } = lines.call((wasm) => wasm.surveyLines(text, features));
    for (const { name, isFeatureList, kind, ground } of changed) {
      this.#features.set(keyOf(name, isFeatureList), {
        name,
        isFeatureList,
        kind,
        ground,
        elements: 1,
        isFixed: false,
      });
    }
    return isSound;
  }

  /** Once records have been given out, a later survey must not turn their integers into floats. */
  keepIntegers(): void {
    for (const feature of this.#features.values()) {
      const isOpen = feature.ground === GUESSED && LIST_DTYPES[feature.kind] === "int64";
      if (isOpen) feature.ground = WRITTEN;
    }
  }

  convert(text: Uint8Array): ConvertedLines {
    const features = [...this.#features.values()];
    return lines.call((wasm) => wasm.convertLines(text, features));
  }
}

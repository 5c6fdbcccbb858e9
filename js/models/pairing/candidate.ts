// A weight as the pairing sees it, and the pairs that have been made so far.
import { shortName } from "../../files/listing/names.js";
import { groupBy } from "../group-by.js";
import type { Weight } from "../weights.js";

export interface Candidate {
  weight: Weight;
  /** The names of the layers around it, from the outermost on. */
  scope: string[];
  /** Its name within its layer, such as `kernel`. */
  leaf: string;
  /** The sizes as text. Undefined if a fault in the file leaves them unknown. */
  shape: string | undefined;
  /** Other weights of its model had the same name, so it goes by its key. */
  isAmbiguous: boolean;
  /** A layer in `scope` has been given the number of the other model's layer at its position. */
  isRenumbered: boolean;
}

export interface Match {
  a: Candidate;
  b: Candidate;
  isByPosition: boolean;
}

/** No model is nested more deeply, and the work grows with the square of this. */
const MAX_DEPTH = 16;

export function candidateOf(weight: Weight): Candidate {
  const { name, entry } = weight;
  const [alias] = entry.aliases ?? [];
  const isAmbiguous = alias !== undefined && alias !== name && name === shortName(entry.name);
  // TensorFlow names a variable's value after the operation that gives it.
  const scope = (isAmbiguous ? alias : name).replace(/:0$/, "").split("/");
  // Keras 3 has dropped this word from a DepthwiseConv2D's kernel, and the others have not.
  const leaf = (scope.pop() as string).replace(/^depthwise_kernel$/, "kernel");
  const shape = entry.error && entry.shape.length === 0 ? undefined : String(entry.shape);
  return { weight, scope, leaf, shape, isAmbiguous, isRenumbered: false };
}

export const pathOf = ({ scope, leaf }: Candidate): string => [...scope, leaf].join("/");

/** Keras does not store what a layer of the user's own calls its weights. */
export const hasNoLeafName = ({ leaf, weight }: Candidate): boolean =>
  weight.entry.aliases !== undefined && /^\d+$/.test(leaf);

export const shapesAgree = (a: Candidate, b: Candidate): boolean =>
  a.shape === b.shape || a.shape === undefined || b.shape === undefined;

/** A scope with its outer layers left out, as a reload or an export leaves them out. */
export function endingsOf(scope: string[]): string[] {
  const last = scope.slice(-MAX_DEPTH);
  return last.map((_, start) => last.slice(start).join("/"));
}

/** A scope with its inner layers left out too, as TensorFlow.js leaves out a cell. */
export function partsOf(scope: string[]): string[] {
  const last = scope.slice(-MAX_DEPTH);
  return [...new Set(last.flatMap((_, end) => endingsOf(last.slice(0, end + 1))))];
}

type KeysOf = (candidate: Candidate) => string[];

/** Two models, of which more and more weights have found their partners. */
export class Matches {
  readonly made: Match[] = [];
  /** The weights that have no partner yet. */
  readonly a: Set<Candidate>;
  readonly b: Set<Candidate>;

  constructor(a: Candidate[], b: Candidate[]) {
    this.a = new Set(a);
    this.b = new Set(b);
  }

  /** The two may come in either order. */
  add(one: Candidate, other: Candidate, isByPosition: boolean): void {
    const [a, b] = this.a.has(one) ? [one, other] : [other, one];
    this.a.delete(a);
    this.b.delete(b);
    this.made.push({ a, b, isByPosition: isByPosition || b.isRenumbered });
  }

  /** The weights that share a key with each other, and none with a third. */
  sharingKey(keysOfA: KeysOf, keysOfB = keysOfA): [Candidate, Candidate][] {
    const index = (side: Set<Candidate>, keysOf: KeysOf) =>
      groupBy(
        [...side].flatMap((candidate) => keysOf(candidate).map((key) => ({ key, candidate }))),
        ({ key }) => key,
      );
    const inB = index(this.b, keysOfB);
    const partners = new Map<Candidate, Candidate | "several">();
    const note = (one: Candidate, partner: Candidate | "several"): void => {
      partners.set(one, (partners.get(one) ?? partner) === partner ? partner : "several");
    };
    for (const [key, ofA] of index(this.a, keysOfA)) {
      const ofB = inB.get(key);
      if (!ofB) continue;
      for (const [own, others] of [
        [ofA, ofB],
        [ofB, ofA],
      ] as const) {
        const partner = others.length === 1 && others[0] ? others[0].candidate : "several";
        for (const { candidate } of own) note(candidate, partner);
      }
    }
    return [...this.a].flatMap((a): [Candidate, Candidate][] => {
      const b = partners.get(a);
      return typeof b === "object" && partners.get(b) === a ? [[a, b]] : [];
    });
  }
}

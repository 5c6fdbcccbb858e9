// Reads a layer's config so that every key is accounted for: translated, harmless, or refused.
import { isRecord } from "../base/collections.js";
import { malformed } from "../files/listing/manifest.js";
import type { Settings } from "../files/formats/keras/config.js";

const MAX_SHOWN_LENGTH = 40;
const WRAPPERS = ["__tuple__", "__numpy__", "__tensor__"];

/** Keras wraps what JSON lacks, such as a tuple or a number of NumPy's. */
export function unwrapped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unwrapped);
  if (!isRecord(value)) return value;
  if (value.type === "ndarray") return value.value;
  if (!WRAPPERS.includes(value.class_name as string)) return value;
  const { config, items } = value;
  return unwrapped(items ?? (isRecord(config) ? config.value : config));
}

/** The value as JSON, cut short if it is long. */
export function shown(value: unknown): string {
  const text = JSON.stringify(value ?? null);
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}...` : text;
}

export const spelt = (key: string, value: unknown): string => `${key}=${shown(value)}`;

export const isInteger = (value: unknown): value is number => Number.isSafeInteger(value);

/** After a refusal each method gives a usual value, so that the other refusals are found too. */
export class SettingsReader {
  readonly #unread: Set<string>;

  constructor(
    readonly settings: Settings,
    readonly refuse: (reason: string) => void,
  ) {
    this.#unread = new Set(Object.keys(settings));
  }

  /** Undefined if the key is left out or null. */
  raw(key: string): unknown {
    this.#unread.delete(key);
    return unwrapped(this.settings[key]) ?? undefined;
  }

  /** For the keys that make no difference to what a loaded model computes. */
  ignore(...keys: string[]): void {
    for (const key of keys) this.#unread.delete(key);
  }

  /** A new release of Keras adds keys that are null until they are used. */
  unread(): string[] {
    return [...this.#unread].filter((key) => this.settings[key] !== null);
  }

  /** Refuses the key's value. `advice` says what to do. */
  refuseKey(key: string, advice?: string): void {
    const found = `TensorFlow.js has no ${spelt(key, this.raw(key))}`;
    this.refuse(advice === undefined ? found : `${found}; ${advice}`);
  }

  #checked<Value>(key: string, usual: Value, fits: (value: unknown) => boolean): Value {
    const value = this.raw(key) ?? usual;
    if (fits(value)) return value as Value;
    if (this.raw(key) === undefined) malformed(`the setting ${key} in a layer's config`, undefined);
    this.refuseKey(key);
    return usual;
  }

  flag(key: string, usual = false): boolean {
    const fits = (value: unknown): boolean => typeof value === "boolean" || isInteger(value);
    return Boolean(this.#checked<unknown>(key, usual, fits));
  }

  /** Without `usual`, the key must be there. */
  number(key: string, usual = NaN): number {
    return this.#checked(key, usual, Number.isFinite);
  }

  count(key: string, usual = NaN): number {
    return this.#checked(key, usual, (value) => isInteger(value) && value > 0);
  }

  /** One number stands for a list of one. */
  integers(key: string, usual?: number[]): number[] {
    const fits = (value: unknown): boolean => [value].flat().every(isInteger);
    return [this.#checked<unknown>(key, usual, fits) ?? []].flat() as number[];
  }

  /** A size for each of `rank` axes, which may be given as one for all. */
  sizes(key: string, rank: number, usual?: number[]): number[] {
    const given = this.integers(key, usual);
    const sizes = given.length === 1 ? Array<number>(rank).fill(given[0] as number) : given;
    if (sizes.length === rank && sizes.every((size) => size > 0)) return sizes;
    this.refuseKey(key);
    return Array<number>(rank).fill(1);
  }

  /** The first choice is the usual one. */
  choice<const Choice>(key: string, choices: readonly Choice[], advice?: string): Choice {
    const value = this.raw(key) ?? choices[0];
    if (choices.includes(value as Choice)) return value as Choice;
    this.refuseKey(key, advice);
    return choices[0] as Choice;
  }

  /** For a setting of which TensorFlow.js has only one value. */
  only(key: string, value: unknown, advice?: string): void {
    this.choice(key, [value], advice);
  }
}

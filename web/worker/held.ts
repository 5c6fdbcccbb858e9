// The few tensors that the page needs. Each is read when it is first asked for, and only once.
import { difference } from "tensorproto";
import { keyOf, type Layer, type TensorAddress } from "../display/types.js";
import type { Item } from "./catalog.js";
import { readValues } from "./entries.js";
import { Loaded } from "./loaded.js";
import { catalogOf } from "./openings.js";
import { type Stored, storedBytes } from "./stored.js";
import { nestedTensor } from "./tree.js";

interface Held {
  loaded?: Promise<Loaded>;
  stored?: Promise<Stored | null>;
  difference?: { minus: string; loaded: Loaded };
}

let held = new Map<string, Held>();

export function retainTensors(targets: TensorAddress[]): void {
  held = new Map(targets.map(keyOf).map((key) => [key, held.get(key) ?? {}]));
}

function heldOf(target: TensorAddress): Held {
  const found = held.get(keyOf(target));
  if (!found) throw new Error("The tensor is no longer loaded.");
  return found;
}

export const itemOf = async ({ opening, id }: TensorAddress): Promise<Item> =>
  (await catalogOf(opening)).items[id]!;

async function read(target: TensorAddress): Promise<Loaded> {
  const { entry, fault } = await itemOf(target);
  if (!entry) throw Object.assign(new Error(), fault);
  const whole = await (target.isAsStored ? entry.read() : readValues(entry));
  if (!target.path) return new Loaded(whole);
  const { tensor, trail } = nestedTensor(whole, target.path);
  return new Loaded(tensor, trail);
}

export async function loadedOf(target: TensorAddress): Promise<Loaded> {
  const loaded = await (heldOf(target).loaded ??= read(target));
  // No more work is spent on a tensor that the page gave up while it was being read.
  heldOf(target);
  return loaded;
}

export async function layerOf({ target, minus }: Layer): Promise<Loaded> {
  if (!minus) return loadedOf(target);
  const [a, b] = await Promise.all([loadedOf(target), loadedOf(minus)]);
  const slot = heldOf(target);
  if (slot.difference?.minus !== keyOf(minus)) {
    slot.difference = { minus: keyOf(minus), loaded: new Loaded(difference(a.tensor, b.tensor)) };
  }
  return slot.difference.loaded;
}

async function readStored(target: TensorAddress): Promise<Stored | null> {
  const loaded = await loadedOf(target).catch(() => null);
  return storedBytes(await itemOf(target), loaded?.tensor ?? null, target.path !== undefined);
}

export const storedOf = (target: TensorAddress): Promise<Stored | null> =>
  (heldOf(target).stored ??= readStored(target));

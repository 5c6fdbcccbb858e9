// The routes of the weights that Keras 3, or Keras 2 in a `.keras` or `.weights.h5` file, stores
// under keys such as `layers/dense_1/vars/0`.
import {
  attributeStep,
  familyOf,
  kindOf,
  numberOf,
  placeIn,
  type Route,
  type RouteStep,
} from "../../listing/route.js";
import { type Layer, PROJECTIONS, usualPath } from "./layers.js";

const DIRECTIONS = ["forward_layer", "backward_layer"];

/** What a file tells of the layers on the way to a weight, each by its path. */
export interface KnownLayers {
  isLayer(path: string): boolean;
  described?: Map<string, Layer>;
}

/** Keras's own layers make the layers inside them in a known order. */
function innerOrder(outer: string, key: string, layers: KnownLayers): RouteStep["order"] {
  if (DIRECTIONS.includes(key)) return placeIn("directions", DIRECTIONS.indexOf(key));
  const index = Object.keys(PROJECTIONS).indexOf(key);
  return index >= 0 && layers.isLayer(`${outer}_softmax/`) ? placeIn("inner", index) : undefined;
}

/** The members of a list are numbered within their classes. Only a config orders them all. */
function memberStep(path: string, key: string, { described }: KnownLayers): RouteStep {
  const position = described?.get(path)?.position;
  const order =
    position === undefined ? placeIn(familyOf(key), numberOf(key)) : placeIn("", position);
  return { key, kind: kindOf(familyOf(key)), order };
}

export function routeOfKey(stored: string, layers: KnownLayers): Route {
  const keys = usualPath(stored).split("/");
  const position = keys.pop() as string;
  const steps: RouteStep[] = [];
  let outer = "";
  for (const key of keys.slice(0, -1)) {
    const path = `${outer}${key}/`;
    if (!layers.isLayer(outer)) steps.push(memberStep(path, key, layers));
    else if (key !== "layers") {
      const step = attributeStep(key);
      steps.push({ ...step, order: innerOrder(outer, step.key, layers) });
    }
    outer = path;
  }
  const order = /^\d+$/.test(position) ? placeIn("weights", Number(position)) : undefined;
  return { loader: "keras", steps: [...steps, { key: `vars/${position}`, order }] };
}

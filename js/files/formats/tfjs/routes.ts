// The routes of a TensorFlow.js layers model's weights.
import { isRecord } from "../../../base/collections.js";
import { isSize } from "../../listing/manifest.js";
import { hasOneOrder, routesByNames } from "../../listing/named-routes.js";
import { placeIn, type Route } from "../../listing/route.js";
import { routeOfKey } from "../keras/routes.js";
import type { Manifest } from "./manifest.js";

/** A list's name has no `vars` beside it, and these are the lists that a converted model has. */
const KERAS_LIST = /(^|\/)(layers|cells)\/$/;

const PYTHON_CONVERTER = "TensorFlow.js Converter";

/** TensorFlow.js calls a layer `dense_Dense1`, where Keras calls it `dense_1`. */
const isNative = (names: string[]): boolean =>
  names.some((name) => /_[A-Z][A-Za-z\d]{0,40}\d\//.test(name)) &&
  !names.some((name) => /_\d+\//.test(name));

/** A key counts a layer within its class. The noted place has its position among all the layers. */
function routeInKeras(key: string, place: string): Route {
  const route = routeOfKey(key, { isLayer: (layer) => !KERAS_LIST.test(layer) });
  const noted = place.split("/");
  const steps = route.steps.map((step, depth) => {
    const [name, index] = noted[depth]?.split(":") ?? [];
    const isListed = !step.isAttribute && name === step.key && /^\d+$/.test(index ?? "");
    return isListed ? { ...step, order: placeIn("", Number(index)) } : step;
  });
  return { ...route, steps };
}

/** In an `.h5` file, the noted place has the position of each layer on the way. */
function routeInList(place: string): Route {
  const noted = [...place.matchAll(/([^/:]+):(\d+)/g)];
  return {
    steps: noted.map(([, key = "", index]) => ({ key, order: placeIn("", Number(index)) })),
  };
}

/** `source` is what the conversion from Keras noted of the weight. */
function routeInSource(source: unknown): Route | undefined {
  const { key, place, path, shape } = isRecord(source) ? source : {};
  if (typeof key !== "string" || typeof place !== "string") return undefined;
  return {
    ...(/(^|\/)vars\/\d+$/.test(key) ? routeInKeras(key, place) : routeInList(place)),
    path: typeof path === "string" ? path : undefined,
    shape: Array.isArray(shape) && shape.every(isSize) ? shape : undefined,
    origin: { key, place },
  };
}

/** The Keras config in a topology. A graph model has none. */
export function layersConfigOf(topology: unknown): object | undefined {
  const config = isRecord(topology) ? (topology.model_config ?? topology) : undefined;
  return isRecord(config) && config.config !== undefined ? config : undefined;
}

/** Gives the routes by the weights' names. */
export function routesOf({ groups, others }: Manifest): Map<string, Route> {
  const { modelTopology: topology, userDefinedMetadata: metadata, convertedBy } = others;
  const config = layersConfigOf(topology);
  if (!config) return new Map();
  const sources =
    isRecord(metadata) && isRecord(metadata.kerasWeights) ? metadata.kerasWeights : {};
  const names = groups.flatMap(({ weights }) => weights.map(({ name }) => name));
  // A conversion without Python lists parallel layers in another order than Keras has them in.
  const isInOrder =
    String(convertedBy).startsWith(PYTHON_CONVERTER) || isNative(names) || hasOneOrder(config);
  const scopes = names.map((name) => ({ scope: name.split("/").slice(0, -1) }));
  const routes = isInOrder ? routesByNames(scopes, config) : [];
  return new Map(
    names.map((name, at) => [name, routeInSource(sources[name]) ?? routes[at] ?? { steps: [] }]),
  );
}

// A client of the REST API. Only `predict` is loaded with it: the other methods need several more modules.
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import type { ErrorCode } from "../generated/tables.js";
import { shownUrl } from "../io/faults.js";
import { reasonOf, withoutCredentials } from "../io/http-request.js";
import { checkOptions } from "../base/options.js";
import { checkObject } from "../base/check.js";
import type { Tensor } from "../base/types.js";
import type { ScoredClass } from "./inference-types.js";
import { isWhole } from "./inputs.js";
import { checkOnlyKeys, checkSpec } from "./parts.js";
import type { RestExamplesInit } from "./rest-examples.js";
import {
  decodeRestResponse,
  encodeRestRequest,
  type RestEncodeOptions,
  type RestRequestInit,
} from "./rest.js";
import type { ModelMetadata, ModelSpec, ModelStatus } from "./types.js";

/** The server and the model that {@link createRestClient} calls. */
export interface RestClientOptions extends Omit<ModelSpec, "signature"> {
  /** The server's address, up to `/v1/models`, such as `http://localhost:8501`. */
  url: string | URL;
  /** A function to use in place of the global `fetch`, for example to add headers. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/** The options of each method of a {@link RestClient}. */
export interface RestCallOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** A client of one model on TF Serving's REST port. */
export interface RestClient {
  /** Runs a signature on tensors. */
  predict(
    request: RestRequestInit,
    options?: RestCallOptions & RestEncodeOptions,
  ): Promise<{ outputs: Record<string, Tensor> }>;
  /** Gives the scored classes of each example. */
  classify(
    request: RestExamplesInit,
    options?: RestCallOptions,
  ): Promise<{ results: ScoredClass[][] }>;
  /** Gives a number for each example. */
  regress(request: RestExamplesInit, options?: RestCallOptions): Promise<{ results: number[] }>;
  /** Gives the model's signatures. */
  metadata(options?: RestCallOptions): Promise<ModelMetadata>;
  /** Says which versions of the model are loaded. */
  status(options?: RestCallOptions): Promise<ModelStatus>;
}

const MAX_SHOWN_ERROR = 2000;
const ERROR_CODES: Record<number, ErrorCode> = { 400: "INVALID_ARGUMENT", 404: "NOT_FOUND" };

/** A server's refusal of a REST call. */
export class RestError extends TensorProtoError {
  /** The HTTP status. */
  readonly status: number;
  /** The server's own words. */
  readonly serverMessage: string;

  constructor(status: number, serverMessage: string) {
    const shown = quote(serverMessage.slice(0, MAX_SHOWN_ERROR));
    super(ERROR_CODES[status] ?? "IO_ERROR", `the server answered with status ${status}: ${shown}`);
    this.status = status;
    this.serverMessage = serverMessage;
  }
}

const toText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** TF Serving sends `{ "error": text }`, and a proxy in front of it anything. */
function errorText(body: string): string {
  try {
    const { error } = JSON.parse(body) as { error?: unknown };
    return typeof error === "string" ? error : body;
  } catch {
    return body;
  }
}

function signalOf(options: RestCallOptions | undefined): AbortSignal | undefined {
  checkOptions(options, { signal: true });
  return options?.signal;
}

function modelUrl(options: RestClientOptions): string {
  const fields = checkObject(options, "options as { url, model }");
  checkOnlyKeys(fields, ["url", "model", "version", "versionLabel", "fetch"]);
  const { url } = options;
  // A page may give a path on its own server.
  if (!/^(?:https?:\/\/|\/)[^?#]*$/i.test(String(url)))
    unexpected('url as an address such as "http://localhost:8501"', shownUrl(String(url)));
  const { model, version, versionLabel } = checkSpec(fields);
  const path = [
    String(url).replace(/(?:\/v1\/models)?\/?$/, "/v1/models"),
    encodeURIComponent(model),
  ];
  if (version !== undefined) path.push("versions", String(version));
  if (versionLabel !== undefined) path.push("labels", encodeURIComponent(versionLabel));
  return path.join("/");
}

/** A client of one model on a server's REST port. Each call is one request. */
export function createRestClient(options: RestClientOptions): RestClient {
  const given = modelUrl(options);
  const { url, headers: credentials } = URL.canParse(given)
    ? withoutCredentials(new URL(given))
    : {};
  const base = credentials?.authorization ? String(url) : given;
  const { fetch: send } = options;

  async function call(path: string, signal?: AbortSignal, body?: string): Promise<Uint8Array> {
    const headers = { ...credentials, "Content-Type": "application/json" };
    const asking = credentials?.authorization ? { signal, headers: credentials } : { signal };
    const init = body === undefined ? asking : { signal, method: "POST", headers, body };
    let response: Response;
    let bytes: Uint8Array;
    try {
      response = await (send ?? fetch)(base + path, init);
      bytes = new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
      signal?.throwIfAborted();
      const message = `could not call ${quote(shownUrl(base + path))}: ${reasonOf(cause)}`;
      throw new TensorProtoError("IO_ERROR", message, { cause });
    }
    if (!response.ok) throw new RestError(response.status, errorText(toText(bytes)));
    return bytes;
  }

  return {
    async predict(request, options) {
      checkOptions(options, { signal: true, layout: true });
      const body = encodeRestRequest(request, { layout: options?.layout });
      const response = await call(":predict", options?.signal, body);
      const outputs = isWhole(request.signature) ? request.signature.outputs : undefined;
      return decodeRestResponse(response, { signature: outputs && { outputs } });
    },
    async classify(request, options) {
      const { encodeRestExamples, decodeRestClasses } = await import("./rest-examples.js");
      const response = await call(":classify", signalOf(options), encodeRestExamples(request));
      return { results: decodeRestClasses(toText(response)) };
    },
    async regress(request, options) {
      const { encodeRestExamples, decodeRestValues } = await import("./rest-examples.js");
      const response = await call(":regress", signalOf(options), encodeRestExamples(request));
      return { results: decodeRestValues(toText(response)) };
    },
    async metadata(options) {
      const { readMetadata } = await import("./rest-info.js");
      return readMetadata(toText(await call("/metadata", signalOf(options))));
    },
    async status(options) {
      const { readStatus } = await import("./rest-info.js");
      return readStatus(toText(await call("", signalOf(options))));
    },
  };
}

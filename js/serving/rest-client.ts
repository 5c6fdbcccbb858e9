import { type DescMessage, fromJson, type JsonValue, type MessageShape } from "@bufbuild/protobuf";
import { quote, TensorProtoError, unexpected } from "../base/errors.js";
import type { ErrorCode } from "../generated/tables.js";
import { shownUrl } from "../io/faults.js";
import { reasonOf, withoutCredentials } from "../io/http-request.js";
import { invalid } from "../messages/errors.js";
import {
  GetModelMetadataResponseSchema,
  SignatureDefMapSchema,
} from "../messages/generated/tensorflow/serving/get_model_metadata_pb.js";
import { ModelSpecSchema } from "../messages/generated/tensorflow/serving/model_pb.js";
import { GetModelStatusResponseSchema } from "../messages/generated/tensorflow/serving/model_service_pb.js";
import { checkObject } from "../base/check.js";
import type { Tensor } from "../base/types.js";
import type { ScoredClass } from "./inference-types.js";
import { isWhole } from "./inputs.js";
import { decodeModelMetadata } from "./metadata.js";
import { checkOnlyKeys, checkSpec } from "./parts.js";
import {
  decodeRestClasses,
  decodeRestValues,
  encodeRestExamples,
  type RestExamplesInit,
} from "./rest-examples.js";
import {
  decodeRestResponse,
  encodeRestRequest,
  type RestEncodeOptions,
  type RestRequestInit,
} from "./rest.js";
import { write } from "./small-messages.js";
import { statusFromMessage } from "./status.js";
import type { ModelMetadata, ModelSpec, ModelStatus } from "./types.js";

export interface RestClientOptions extends Omit<ModelSpec, "signature"> {
  /** The server's address, up to `/v1/models`, such as `http://localhost:8501`. */
  url: string | URL;
  /** In place of the global one; for example, to add headers. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface RestCallOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface RestClient {
  predict(
    request: RestRequestInit,
    options?: RestCallOptions & RestEncodeOptions,
  ): Promise<{ outputs: Record<string, Tensor> }>;
  classify(
    request: RestExamplesInit,
    options?: RestCallOptions,
  ): Promise<{ results: ScoredClass[][] }>;
  regress(request: RestExamplesInit, options?: RestCallOptions): Promise<{ results: number[] }>;
  metadata(options?: RestCallOptions): Promise<ModelMetadata>;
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

interface MetadataJson {
  model_spec: JsonValue;
  metadata: { signature_def: JsonValue };
}

/** `pick` finds the message in the body. */
function readJson<Schema extends DescMessage>(
  schema: Schema,
  body: Uint8Array,
  pick: (json: JsonValue & MetadataJson) => JsonValue = (json) => json,
): MessageShape<Schema> {
  try {
    const json = JSON.parse(toText(body)) as JsonValue & MetadataJson;
    return fromJson(schema, pick(json), { ignoreUnknownFields: true });
  } catch (cause) {
    throw invalid(`invalid ${schema.name} JSON`, cause);
  }
}

/** Restates the JSON as the gRPC message, so that signatures are read in one place. */
function readMetadata(body: Uint8Array): ModelMetadata {
  const modelSpec = readJson(ModelSpecSchema, body, (json) => json.model_spec);
  const signatures = readJson(SignatureDefMapSchema, body, (json) => json.metadata.signature_def);
  const packed = {
    typeUrl: `/${SignatureDefMapSchema.typeName}`,
    value: write(SignatureDefMapSchema, signatures),
  };
  const metadata = { signature_def: packed };
  return decodeModelMetadata(write(GetModelMetadataResponseSchema, { modelSpec, metadata }));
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
    async predict(request, { signal, layout } = {}) {
      const body = await call(":predict", signal, encodeRestRequest(request, { layout }));
      const outputs = isWhole(request.signature) ? request.signature.outputs : undefined;
      return decodeRestResponse(body, { signature: outputs && { outputs } });
    },
    async classify(request, { signal } = {}) {
      const body = await call(":classify", signal, encodeRestExamples(request));
      return { results: decodeRestClasses(toText(body)) };
    },
    async regress(request, { signal } = {}) {
      const body = await call(":regress", signal, encodeRestExamples(request));
      return { results: decodeRestValues(toText(body)) };
    },
    async metadata({ signal } = {}) {
      return readMetadata(await call("/metadata", signal));
    },
    async status({ signal } = {}) {
      return statusFromMessage(readJson(GetModelStatusResponseSchema, await call("", signal)));
    },
  };
}

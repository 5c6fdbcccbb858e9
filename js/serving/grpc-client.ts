import { checkOptions } from "../base/options.js";
import type { Bytes } from "../base/types.js";
import type {
  ClassifyResponse,
  ExamplesRequestInit,
  MultiInferenceRequestInit,
  MultiInferenceResponse,
  RegressResponse,
} from "./inference-types.js";
import { modelService, type NodeBuffer, predictionService } from "./service.js";
import type {
  InputValues,
  ModelMetadata,
  ModelSpec,
  ModelStatus,
  PredictRequestInit,
  PredictResponse,
  StoredModelSpec,
} from "./types.js";

/** The part of grpc-js's `Client` that is used, spelt so that its types need not be installed. */
export interface GrpcChannel {
  makeUnaryRequest: (...parameters: never[]) => { cancel(): void };
}

/** The options of each method of a {@link GrpcClient}. */
export interface GrpcCallOptions {
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** The time at which the call fails, as a date or as milliseconds since 1970. */
  deadline?: Date | number;
  /** A `Metadata` of grpc-js. */
  metadata?: object;
}

type Call<Request, Response> = (request: Request, options?: GrpcCallOptions) => Promise<Response>;

/** A client of TF Serving's gRPC port. Each request names its model. */
export interface GrpcClient {
  /** Runs a signature on tensors. */
  predict: Call<PredictRequestInit<InputValues>, PredictResponse>;
  /** Gives the scored classes of each example. */
  classify: Call<ExamplesRequestInit, ClassifyResponse>;
  /** Gives a number for each example. */
  regress: Call<ExamplesRequestInit, RegressResponse>;
  /** Classifies and regresses the same examples in one call. */
  multiInference: Call<MultiInferenceRequestInit, MultiInferenceResponse>;
  /** Gives the model's signatures. */
  metadata: Call<ModelSpec | StoredModelSpec, ModelMetadata>;
  /** Says which versions of the model are loaded. */
  status: Call<ModelSpec | StoredModelSpec, ModelStatus>;
}

interface ClientMethod<Request, Response> {
  path: string;
  requestSerialize: (request: Request) => NodeBuffer;
  responseDeserialize: (bytes: Bytes) => Response;
}

/** Sends bytes and receives bytes, as grpc-js would turn an error of the codec into `INTERNAL`. */
function exchange(
  channel: GrpcChannel,
  path: string,
  request: Bytes,
  { signal, deadline, metadata }: GrpcCallOptions,
): Promise<Bytes> {
  return new Promise((resolve, reject) => {
    const same = (bytes: Bytes): Bytes => bytes;
    const cancel = (): void => {
      call.cancel();
    };
    const settle = (error: Error | null, response: Bytes): void => {
      signal?.removeEventListener("abort", cancel);
      if (error) reject(signal?.aborted ? (signal.reason as Error) : error);
      else resolve(response);
    };
    const settings = metadata ? [metadata, { deadline }] : [{ deadline }];
    const parameters = [path, same, same, request, ...settings, settle];
    const call = channel.makeUnaryRequest(...(parameters as never[]));
    signal?.addEventListener("abort", cancel);
  });
}

/** Typed methods that return promises, on a `Client` of `@grpc/grpc-js`, which you close. */
export function createGrpcClient(channel: GrpcChannel): GrpcClient {
  const bind =
    <Request, Response>(method: ClientMethod<Request, Response>): Call<Request, Response> =>
    async (request, options = {}) => {
      checkOptions(options, { signal: true, deadline: true, metadata: true });
      options.signal?.throwIfAborted();
      const bytes = method.requestSerialize(request);
      return method.responseDeserialize(await exchange(channel, method.path, bytes, options));
    };
  return {
    predict: bind(predictionService.Predict),
    classify: bind(predictionService.Classify),
    regress: bind(predictionService.Regress),
    multiInference: bind(predictionService.MultiInference),
    metadata: bind(predictionService.GetModelMetadata),
    status: bind(modelService.GetModelStatus),
  };
}

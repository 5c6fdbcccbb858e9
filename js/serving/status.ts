// GetModelStatus.
import { unexpected } from "../base/errors.js";
import {
  GetModelStatusRequestSchema,
  type GetModelStatusResponse,
  GetModelStatusResponseSchema,
  ModelVersionStatus_State as State,
  StatusProto_Code as Code,
} from "../messages/generated/tensorflow/serving/model_service_pb.js";
import { checkList, checkObject, checkText } from "../base/check.js";
import type { Bytes } from "../base/types.js";
import { checkKeys, checkVersion } from "./parts.js";
import { read, specFromMessage, specToMessage, write } from "./small-messages.js";
import { toVersion } from "../signatures/model-spec.js";
import type { ModelSpec, ModelStatus, ModelStatusInit, StoredModelSpec } from "./types.js";

export function encodeStatusRequest(request: ModelSpec | StoredModelSpec): Uint8Array<ArrayBuffer> {
  checkKeys(checkObject(request, "a request as { model }"));
  return write(GetModelStatusRequestSchema, { modelSpec: specToMessage(request) });
}

export function decodeStatusRequest(bytes: Bytes): ModelSpec {
  return specFromMessage(read(GetModelStatusRequestSchema, bytes).modelSpec);
}

function numberOf<Value>(
  names: Record<string, Value | string>,
  name: unknown,
  what: string,
): Value {
  const value = names[checkText(name, what)];
  return typeof value === "number" ? value : unexpected(`a known ${what}`, name);
}

export function encodeStatus(status: ModelStatusInit): Uint8Array<ArrayBuffer> {
  const { versions } = checkObject(status, "a status as { versions }");
  const modelVersionStatus = checkList(versions, "versions", (item) => {
    const { version, state, errorCode = "OK", errorMessage = "" } = checkObject(item, "a version");
    return {
      version: BigInt(checkVersion(version)),
      state: numberOf<State>(State, state, "state"),
      status: {
        errorCode: numberOf<Code>(Code, errorCode, "errorCode"),
        errorMessage: checkText(errorMessage, "errorMessage"),
      },
    };
  });
  return write(GetModelStatusResponseSchema, { modelVersionStatus });
}

export function statusFromMessage(message: GetModelStatusResponse): ModelStatus {
  const versions = message.modelVersionStatus.map(({ version, state, status }) => ({
    version: toVersion(version),
    state: (State[state] ?? "UNKNOWN") as keyof typeof State,
    errorCode: Code[status?.errorCode ?? Code.OK] ?? "UNKNOWN",
    errorMessage: status?.errorMessage ?? "",
  }));
  return { versions };
}

export function decodeStatus(bytes: Bytes): ModelStatus {
  return statusFromMessage(read(GetModelStatusResponseSchema, bytes));
}

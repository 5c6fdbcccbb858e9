// How TF Serving's messages are recognised.
#pragma once

#include "formats/example/outline.h"
#include "formats/tensor/outline.h"

namespace tensorproto::outline {

inline constexpr std::array kInt64Value = {Varint(1, "value")};
inline constexpr std::array kModelSpec = {Text(1, "name").Telling(),
                                          Message(2, "version", kInt64Value),
                                          Text(3, "signature_name"), Text(4, "version_label")};

inline constexpr std::array kPredictRequest = {
    Message(1, "model_spec", kModelSpec),
    Message(2, "inputs", kTensorEntry),
    Text(3, "output_filter"),
    Bytes(5, "predict_streamed_options"),
    Bytes(6, "client_id"),
    Bytes(7, "request_options"),
};
inline constexpr std::array kPredictResponse = {Message(1, "outputs", kTensorEntry),
                                                Message(2, "model_spec", kModelSpec)};

inline constexpr std::array kAny = {Text(1, "type_url").Required(), Bytes(2, "value")};
inline constexpr std::array kMetadataEntry = MapOf(kAny);
inline constexpr std::array kModelMetadata = {Message(1, "model_spec", kModelSpec),
                                              Message(2, "metadata", kMetadataEntry)};

inline constexpr std::array kInput = {Message(1, "example_list", kExampleList),
                                      Message(2, "example_list_with_context", kExampleList)};
// A ClassificationRequest or a RegressionRequest.
inline constexpr std::array kExampleRequest = {Message(1, "model_spec", kModelSpec),
                                               Message(2, "input", kInput)};
inline constexpr std::array kInferenceTask = {Message(1, "model_spec", kModelSpec),
                                              Text(2, "method_name")};
inline constexpr std::array kMultiInferenceRequest = {Message(1, "tasks", kInferenceTask),
                                                      Message(2, "input", kInput)};
inline constexpr std::array kSessionRunRequest = {
    Message(1, "model_spec", kModelSpec),
    Message(2, "feed", kTensorEntry),
    Text(3, "fetch"),
    Text(4, "target"),
    Bytes(5, "options"),
    Varint(6, "tensor_name_is_alias"),
};

constexpr std::array<Field, 2> LogOf(Outline request) {
  return {Message(1, "request", request), Bytes(2, "response")};
}
inline constexpr std::array kExampleLog = LogOf(kExampleRequest);
inline constexpr std::array kMultiInferenceLog = LogOf(kMultiInferenceRequest);
inline constexpr std::array kSessionRunLog = LogOf(kSessionRunRequest);
inline constexpr std::array kPredictLog = {Message(1, "request", kPredictRequest),
                                           Message(2, "response", kPredictResponse)};
inline constexpr std::array kPredictionLog = {
    Bytes(1, "log_metadata"),
    Message(2, "classify_log", kExampleLog),
    Message(3, "regress_log", kExampleLog),
    Message(4, "multi_inference_log", kMultiInferenceLog),
    Message(5, "session_run_log", kSessionRunLog),
    Message(6, "predict_log", kPredictLog),
    Message(7, "predict_streamed_log", kPredictLog),
};

}  // namespace tensorproto::outline

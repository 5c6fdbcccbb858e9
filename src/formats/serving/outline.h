// How TF Serving's messages are recognised.
#pragma once

#include "formats/example/outline.h"
#include "formats/tensor/outline.h"
#include "tensorflow/serving/get_model_metadata.pb.h"
#include "tensorflow/serving/prediction_log.pb.h"

namespace tensorproto::outline {

namespace tfs = tensorflow::serving;

inline constexpr std::array kInt64Value = {Varint(google::protobuf::Int64Value::kValueFieldNumber)};
inline constexpr std::array kModelSpec = {Text(tfs::ModelSpec::kNameFieldNumber).Telling(),
                                          Message(tfs::ModelSpec::kVersionFieldNumber, kInt64Value),
                                          Text(tfs::ModelSpec::kSignatureNameFieldNumber),
                                          Text(tfs::ModelSpec::kVersionLabelFieldNumber)};

inline constexpr std::array kPredictRequest = {
    Message(tfs::PredictRequest::kModelSpecFieldNumber, kModelSpec),
    Message(tfs::PredictRequest::kInputsFieldNumber, kTensorEntry),
    Text(tfs::PredictRequest::kOutputFilterFieldNumber),
    Bytes(tfs::PredictRequest::kPredictStreamedOptionsFieldNumber),
    Bytes(tfs::PredictRequest::kClientIdFieldNumber),
    Bytes(tfs::PredictRequest::kRequestOptionsFieldNumber),
};
inline constexpr std::array kPredictResponse = {
    Message(tfs::PredictResponse::kOutputsFieldNumber, kTensorEntry),
    Message(tfs::PredictResponse::kModelSpecFieldNumber, kModelSpec)};

inline constexpr std::array kAny = {
    Text(tfs::GetModelMetadataResponse::Packed::kTypeUrlFieldNumber).Required(),
    Bytes(tfs::GetModelMetadataResponse::Packed::kValueFieldNumber)};
inline constexpr std::array kMetadataEntry = MapOf(kAny);
inline constexpr std::array kModelMetadata = {
    Message(tfs::GetModelMetadataResponse::kModelSpecFieldNumber, kModelSpec),
    Message(tfs::GetModelMetadataResponse::kMetadataFieldNumber, kMetadataEntry)};

inline constexpr std::array kInput = {
    Message(tfs::Input::kExampleListFieldNumber, kExampleList),
    Message(tfs::Input::kExampleListWithContextFieldNumber, kExampleList)};
// A ClassificationRequest or a RegressionRequest.
inline constexpr std::array kExampleRequest = {
    Message(tfs::ClassificationRequest::kModelSpecFieldNumber, kModelSpec),
    Message(tfs::ClassificationRequest::kInputFieldNumber, kInput)};
inline constexpr std::array kInferenceTask = {
    Message(tfs::InferenceTask::kModelSpecFieldNumber, kModelSpec),
    Text(tfs::InferenceTask::kMethodNameFieldNumber)};
inline constexpr std::array kMultiInferenceRequest = {
    Message(tfs::MultiInferenceRequest::kTasksFieldNumber, kInferenceTask),
    Message(tfs::MultiInferenceRequest::kInputFieldNumber, kInput)};
inline constexpr std::array kSessionRunRequest = {
    Message(tfs::SessionRunRequest::kModelSpecFieldNumber, kModelSpec),
    Message(tfs::SessionRunRequest::kFeedFieldNumber, kTensorEntry),
    Text(tfs::SessionRunRequest::kFetchFieldNumber),
    Text(tfs::SessionRunRequest::kTargetFieldNumber),
    Bytes(tfs::SessionRunRequest::kOptionsFieldNumber),
    Varint(tfs::SessionRunRequest::kTensorNameIsAliasFieldNumber),
};

template <typename Log>
constexpr std::array<Field, 2> LogOf(Outline request) {
  return {Message(Log::kRequestFieldNumber, request), Bytes(Log::kResponseFieldNumber)};
}
inline constexpr std::array kExampleLog = LogOf<tfs::ClassifyLog>(kExampleRequest);
inline constexpr std::array kMultiInferenceLog =
    LogOf<tfs::MultiInferenceLog>(kMultiInferenceRequest);
inline constexpr std::array kSessionRunLog = LogOf<tfs::SessionRunLog>(kSessionRunRequest);
inline constexpr std::array kPredictLog = {
    Message(tfs::PredictLog::kRequestFieldNumber, kPredictRequest),
    Message(tfs::PredictLog::kResponseFieldNumber, kPredictResponse)};
inline constexpr std::array kPredictionLog = {
    Bytes(tfs::PredictionLog::kLogMetadataFieldNumber),
    Message(tfs::PredictionLog::kClassifyLogFieldNumber, kExampleLog),
    Message(tfs::PredictionLog::kRegressLogFieldNumber, kExampleLog),
    Message(tfs::PredictionLog::kMultiInferenceLogFieldNumber, kMultiInferenceLog),
    Message(tfs::PredictionLog::kSessionRunLogFieldNumber, kSessionRunLog),
    Message(tfs::PredictionLog::kPredictLogFieldNumber, kPredictLog),
    Message(tfs::PredictionLog::kPredictStreamedLogFieldNumber, kPredictLog),
};

}  // namespace tensorproto::outline

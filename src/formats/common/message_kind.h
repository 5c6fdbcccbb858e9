#pragma once

#include <cstdint>

namespace tensorproto {

// What one message, or one record, can be. In the order of MESSAGES in js/files/module.ts.
enum class MessageKind : uint8_t {
  kUnknown,
  kTensor,
  kTensorInfo,
  kTensorSlice,
  kExample,
  kSequenceExample,
  kEvent,
  kPredictionLog,
  kGraph,
  kMetaGraph,
  kSavedModel,
  kPredictRequest,
  kPredictResponse,
  kModelMetadata,
};

}  // namespace tensorproto

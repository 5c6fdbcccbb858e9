// The kinds of protobuf message: how each is told from the others, and how it is listed.
#pragma once

#include "listing/listing.h"

namespace tensorproto {

// What one message, or one record, can be.
// @typescript MESSAGES kebab-case
enum class MessageKind : uint8_t {
  kUnknown,
  kTensor,
  kTensorSlice,
  kTensorInfo,
  kGraph,
  kPredictRequest,
  kPredictResponse,
  kModelMetadata,
  kExample,
  kSequenceExample,
  kExampleList,
  kMetaGraph,
  kSavedModel,
  kEvent,
  kPredictionLog,
  kExampleRequest,
  kFingerprint,
};
inline constexpr size_t kMessageKindCount = static_cast<size_t>(MessageKind::kFingerprint) + 1;

struct Guess {
  MessageKind kind = MessageKind::kUnknown;
  // No field that was looked at is unknown, mistyped or broken.
  bool is_clean = false;
};

// For a whole file, or the start of one.
Guess GuessFile(MessageView message);
// For one record.
Guess GuessRecord(MessageView message);

// A message of no known kind is listed as a scalar string.
Status ListMessage(MessageKind kind, MessageView message, Row place, Listing& listing);

// Restates the bytes of a row as a TensorProto, if they are not one.
Status RowToProto(Form form, Reader& stored, Handle* proto);

}  // namespace tensorproto

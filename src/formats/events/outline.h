// How TensorBoard's Event is recognised.
#pragma once

#include "formats/graph/outline.h"
#include "formats/tensor/outline.h"
#include "tensorflow/event.pb.h"

namespace tensorproto::outline {

inline constexpr std::array kSummaryValue = [] {
  using Value = tensorflow::Summary::Value;
  return std::array{
      Text(Value::kTagFieldNumber),
      Fixed32(Value::kSimpleValueFieldNumber).Telling(),
      Bytes(Value::kObsoleteOldStyleHistogramFieldNumber),
      Bytes(Value::kImageFieldNumber).Telling(),
      Bytes(Value::kHistoFieldNumber).Telling(),
      Bytes(Value::kAudioFieldNumber).Telling(),
      Text(Value::kNodeNameFieldNumber),
      Message(Value::kTensorFieldNumber, kInnerTensor),
      Bytes(Value::kMetadataFieldNumber).Telling(),
  };
}();
inline constexpr std::array kSummary = {
    Message(tensorflow::Summary::kValueFieldNumber, kSummaryValue)};

// A time, a number and a text could be anyone's message, so file_version is no evidence here. Its
// value is: see StartsEventFile.
inline constexpr std::array kEvent = [] {
  using tensorflow::Event;
  return std::array{
      Fixed64(Event::kWallTimeFieldNumber),
      Varint(Event::kStepFieldNumber),
      Text(Event::kFileVersionFieldNumber),
      Message(Event::kGraphDefFieldNumber, kGraph),
      Message(Event::kSummaryFieldNumber, kSummary),
      Bytes(Event::kLogMessageFieldNumber),
      Bytes(Event::kSessionLogFieldNumber),
      Bytes(Event::kTaggedRunMetadataFieldNumber),
      Message(Event::kMetaGraphDefFieldNumber, kMetaGraph),
      Bytes(Event::kSourceMetadataFieldNumber),
  };
}();

}  // namespace tensorproto::outline

#include "formats/protobuf/messages.h"

#include "formats/common/proto_builder.h"
#include "formats/events/list.h"
#include "formats/example/list.h"
#include "formats/graph/list.h"
#include "formats/serving/list.h"

namespace tensorproto {
namespace {

Status ListUnknown(MessageView message, Row place, Listing& listing) {
  return listing.Add(place.With(Source::kRecord, message.range()), tensorflow::DT_STRING, {});
}

Status ListTensor(MessageView message, Row place, Listing& listing) {
  return listing.AddProto(message.reader(), place.With(Source::kTensor, message.range()));
}

Status ListNothing(MessageView /*message*/, Row /*place*/, Listing& /*listing*/) { return {}; }

Lister ListerOf(MessageKind kind) {
  switch (kind) {
    case MessageKind::kTensor:
      return ListTensor;
    case MessageKind::kTensorInfo:
    case MessageKind::kTensorSlice:
      return ListNothing;
    case MessageKind::kExample:
    case MessageKind::kSequenceExample:
      return ListExample;
    case MessageKind::kEvent:
      return ListEvent;
    case MessageKind::kPredictionLog:
      return ListPredictionLog;
    case MessageKind::kGraph:
      return ListGraph;
    case MessageKind::kMetaGraph:
      return ListMetaGraph;
    case MessageKind::kSavedModel:
      return ListSavedModel;
    case MessageKind::kPredictRequest:
      return ListPredictRequest;
    case MessageKind::kPredictResponse:
      return ListPredictResponse;
    case MessageKind::kModelMetadata:
      return ListModelMetadata;
    default:
      return ListUnknown;
  }
}

}  // namespace

Status ListMessage(MessageKind kind, MessageView message, Row place, Listing& listing) {
  return ListerOf(kind)(message, place, listing);
}

Status RowToProto(Source source, Reader& stored, Handle* proto) {
  const MessageView message(stored);
  switch (source) {
    case Source::kFeature:
      return FeatureToProto(message, proto);
    case Source::kSimpleValue:
      return WrapAsProto(stored, tensorflow::DT_FLOAT, {}, kTensorContent, proto);
    case Source::kHistogram:
      return HistogramToProto(message, proto);
    case Source::kImage:
      return ImageToProto(message, proto);
    case Source::kAudio:
      return AudioToProto(message, proto);
    default:
      return WrapAsProto(stored, tensorflow::DT_STRING, {}, kStringVal, proto);
  }
}

}  // namespace tensorproto

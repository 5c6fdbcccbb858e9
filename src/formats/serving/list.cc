#include "formats/serving/list.h"

#include "formats/graph/list.h"
#include "serving/predict.h"
#include "wire/numbers.h"

namespace tensorproto {
namespace {

Status ListPredict(MessageView message, Direction direction, Row place, Listing& listing) {
  PredictOutline outline;
  TP_TRY(OutlinePredict(message.reader(), message.range(), direction, &outline));
  listing.model_spec = std::move(outline.spec);
  const Source source = direction == Direction::kRequest ? Source::kInput : Source::kOutput;
  return listing.AddProtos(message.reader(), outline.tensors, source, place);
}

// A list of NamedTensorProto is the same on the wire as a map of tensors.
Status ListTensors(MessageView message, uint32_t number, Source source, Row place,
                   Listing& listing) {
  NamedRanges tensors;
  TP_TRY(message.ReadMap(number, &tensors));
  return listing.AddProtos(message.reader(), tensors, source, place);
}

}  // namespace

Status ListPredictRequest(MessageView request, Row place, Listing& listing) {
  return ListPredict(request, Direction::kRequest, place, listing);
}

Status ListPredictResponse(MessageView response, Row place, Listing& listing) {
  return ListPredict(response, Direction::kResponse, place, listing);
}

Status ListModelMetadata(MessageView response, Row place, Listing& listing) {
  MetadataOutline outline;
  TP_TRY(OutlineMetadata(response.reader(), response.range(), &outline));
  listing.model_spec = std::move(outline.spec);
  return ListSignatures(response.reader(), std::move(outline.signatures), place, listing);
}

Status ListPredictionLog(MessageView log, Row place, Listing& listing) {
  constexpr uint32_t kSessionRunLog = 5, kPredictLog = 6, kPredictStreamedLog = 7;
  Fields field = log.fields();
  while (field.Next()) {
    if (field.type() != WireType::kDelimited) {
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected a PredictionLog, found field {} of another message",
                    {field.number()});
    }
    if (field.number() < kSessionRunLog || field.number() > kPredictStreamedLog) continue;
    // Both kinds of request have their tensors in field 2, and both responses in field 1.
    for (const Source source : {Source::kInput, Source::kOutput}) {
      const bool is_request = source == Source::kInput;
      Row row = place;
      if (field.number() > kPredictLog) row.index = -1;
      TP_TRY(log.At(field.payload()).Each(is_request ? 1 : 2, [&](MessageView message) {
        ++row.index;  // An absent one stays so.
        return ListTensors(message, is_request ? 2 : 1, source, row, listing);
      }));
    }
  }
  return field.Finish();
}

Status ReadFrame(Reader& reader, uint64_t offset, Frame* frame) {
  const uint64_t left = reader.size() - offset;
  if (left < Frame::kHeaderBytes) {
    return FailAt(Code::kTruncated, offset, "expected a gRPC frame's 5-byte header, found {}",
                  {Plural(left, "byte")});
  }
  const uint8_t flags = *reader.Peek(offset, 1);
  if ((flags & 0x7e) != 0) {
    return FailAt(Code::kMalformed, offset, "expected a gRPC frame's flag of 0 or 1, found {}",
                  {flags});
  }
  frame->is_compressed = (flags & 1) != 0;
  frame->is_trailer = (flags & 0x80) != 0;
  frame->message = {offset + Frame::kHeaderBytes,
                    __builtin_bswap32(ReadFixed<uint32_t>(reader, offset + 1))};
  if (frame->message.end() <= reader.size()) return {};
  return FailAt(Code::kTruncated, offset, "the gRPC frame is cut short: expected {}, found {}",
                {Plural(frame->message.size, "byte"), left - Frame::kHeaderBytes});
}

}  // namespace tensorproto

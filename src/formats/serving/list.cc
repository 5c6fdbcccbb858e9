#include "formats/serving/list.h"

#include "formats/example/list.h"
#include "formats/graph/list.h"
#include "formats/serving/results.h"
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

// The fields of PredictionLog.
enum LogKind : uint8_t {
  kClassifyLog = 2,
  kRegressLog,
  kMultiInferenceLog,
  kSessionRunLog,
  kPredictLog,
  kPredictStreamedLog,
};

// Every request has what the model is given in this field.
constexpr uint32_t kGiven = 2;

// Such as the model's name and the outputs that are wanted.
void AddSettings(MessageView request, uint32_t first_number, Listing& listing) {
  for (Fields field = request.fields(); field.Next();) {
    if (field.number() < first_number || field.number() == kGiven) continue;
    listing.AddUnlisted("request settings", Crc32c().Add(request.reader(), field.payload()));
  }
}

Status ListLoggedRequest(uint32_t kind, MessageView request, Row place, Listing& listing) {
  constexpr uint32_t kExampleList = 1, kExampleListWithContext = 2;
  AddSettings(request, 1, listing);
  if (kind >= kSessionRunLog) return ListTensors(request, kGiven, Source::kInput, place, listing);
  const auto list = [&](MessageView examples) { return ListExampleList(examples, place, listing); };
  return request.Each(kGiven, [&](MessageView input) -> Status {
    TP_TRY(input.Each(kExampleList, list));
    return input.Each(kExampleListWithContext, list);
  });
}

Status ListInferenceResult(MessageView result, Row place, Listing& listing) {
  constexpr uint32_t kModelSpec = 1, kClassification = 2, kRegression = 3, kSignatureName = 3;
  std::string signature;
  TP_TRY(result.Each(kModelSpec,
                     [&](MessageView spec) { return spec.Text(kSignatureName, &signature); }));
  place.signature = listing.Intern(signature);
  TP_TRY(result.Each(kClassification, [&](MessageView part) {
    return ListClassificationResult(part, place, listing);
  }));
  return result.Each(kRegression,
                     [&](MessageView part) { return ListRegressionResult(part, place, listing); });
}

Status ListLoggedResponse(uint32_t kind, MessageView response, Row place, Listing& listing) {
  constexpr uint32_t kResult = 1;
  if (kind >= kSessionRunLog)
    return ListTensors(response, kResult, Source::kOutput, place, listing);
  const Lister list = kind == kClassifyLog  ? ListClassificationResult
                      : kind == kRegressLog ? ListRegressionResult
                                            : ListInferenceResult;
  return response.Each(kResult, [&](MessageView result) { return list(result, place, listing); });
}

Status ListCall(uint32_t kind, MessageView call, Row place, Listing& listing) {
  constexpr uint32_t kRequest = 1, kResponse = 2;
  for (const uint32_t side : {kRequest, kResponse}) {
    const auto list = side == kRequest ? ListLoggedRequest : ListLoggedResponse;
    int position = 0;
    TP_TRY(call.Each(side, [&](MessageView message) {
      if (kind == kPredictStreamedLog) place.index = position++;
      return list(kind, message, place, listing);
    }));
  }
  return {};
}

}  // namespace

Status ListPredictRequest(MessageView request, Row place, Listing& listing) {
  AddSettings(request, kGiven, listing);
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
  Fields field = log.fields();
  while (field.Next()) {
    if (field.type() != WireType::kDelimited) {
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected a PredictionLog, found field {} of another message",
                    {field.number()});
    }
    if (field.number() < kClassifyLog || field.number() > kPredictStreamedLog) continue;
    TP_TRY(ListCall(field.number(), log.At(field.payload()), place, listing));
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

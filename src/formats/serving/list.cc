#include "formats/serving/list.h"

#include <algorithm>
#include <array>

#include "core/wire/numbers.h"
#include "formats/example/list.h"
#include "formats/graph/list.h"
#include "formats/serving/predict.h"
#include "formats/serving/results.h"
#include "tensorflow/serving/prediction_log.pb.h"

namespace tensorproto {
namespace {

namespace tfs = tensorflow::serving;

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

// Such as the outputs that are wanted: all but the fields that are `listed` in another way.
void AddSettings(MessageView request, std::initializer_list<uint32_t> listed, Listing& listing) {
  for (Fields field = request.fields(); field.Next();) {
    if (std::ranges::find(listed, field.number()) != listed.end()) continue;
    listing.AddUnlisted("request settings", Crc32c().Add(request.reader(), field.payload()));
  }
}

Status ListFeeds(MessageView request, uint32_t given, Row place, Listing& listing) {
  return ListTensors(request, given, Source::kInput, place, listing);
}

Status ListExampleInput(MessageView request, uint32_t given, Row place, Listing& listing) {
  const auto list = [&](MessageView examples) { return ListExampleList(examples, place, listing); };
  return request.Each(given, [&](MessageView input) -> Status {
    TP_TRY(input.Each(tfs::Input::kExampleListFieldNumber, list));
    return input.Each(tfs::Input::kExampleListWithContextFieldNumber, list);
  });
}

Status ListInferenceResult(MessageView result, Row place, Listing& listing) {
  using Result = tfs::InferenceResult;
  std::string signature;
  TP_TRY(result.Each(Result::kModelSpecFieldNumber, [&](MessageView spec) {
    return spec.Text(tfs::ModelSpec::kSignatureNameFieldNumber, &signature);
  }));
  place.signature = listing.Intern(signature);
  TP_TRY(result.Each(Result::kClassificationResultFieldNumber, [&](MessageView part) {
    return ListClassificationResult(part, place, listing);
  }));
  return result.Each(Result::kRegressionResultFieldNumber,
                     [&](MessageView part) { return ListRegressionResult(part, place, listing); });
}

// One kind of call that a PredictionLog can hold.
struct CallKind {
  uint32_t field;
  uint32_t given;  // The field of the request that has what the model is given.
  Status (*list_given)(MessageView request, uint32_t given, Row place, Listing& listing);
  uint32_t result;     // The field of the response that has the answer.
  Lister list_result;  // Null where that is a map of tensors.
};

using Log = tfs::PredictionLog;

constexpr auto kCallKinds = std::to_array<CallKind>({
    {Log::kClassifyLogFieldNumber, tfs::ClassificationRequest::kInputFieldNumber, ListExampleInput,
     tfs::ClassificationResponse::kResultFieldNumber, ListClassificationResult},
    {Log::kRegressLogFieldNumber, tfs::RegressionRequest::kInputFieldNumber, ListExampleInput,
     tfs::RegressionResponse::kResultFieldNumber, ListRegressionResult},
    {Log::kMultiInferenceLogFieldNumber, tfs::MultiInferenceRequest::kInputFieldNumber,
     ListExampleInput, tfs::MultiInferenceResponse::kResultsFieldNumber, ListInferenceResult},
    {Log::kSessionRunLogFieldNumber, tfs::SessionRunRequest::kFeedFieldNumber, ListFeeds,
     tfs::SessionRunResponse::kTensorFieldNumber, nullptr},
    {Log::kPredictLogFieldNumber, tfs::PredictRequest::kInputsFieldNumber, ListFeeds,
     tfs::PredictResponse::kOutputsFieldNumber, nullptr},
    {Log::kPredictStreamedLogFieldNumber, tfs::PredictRequest::kInputsFieldNumber, ListFeeds,
     tfs::PredictResponse::kOutputsFieldNumber, nullptr},
});

Status ListLoggedRequest(const CallKind& kind, MessageView request, Row place, Listing& listing) {
  AddSettings(request, {kind.given}, listing);
  return kind.list_given(request, kind.given, place, listing);
}

Status ListLoggedResponse(const CallKind& kind, MessageView response, Row place, Listing& listing) {
  if (kind.list_result == nullptr)
    return ListTensors(response, kind.result, Source::kOutput, place, listing);
  return response.Each(
      kind.result, [&](MessageView result) { return kind.list_result(result, place, listing); });
}

// Every kind of call has its request and its response in the same two fields.
Status ListCall(const CallKind& kind, MessageView call, Row place, Listing& listing) {
  for (const auto side :
       {tfs::PredictLog::kRequestFieldNumber, tfs::PredictLog::kResponseFieldNumber}) {
    const auto list =
        side == tfs::PredictLog::kRequestFieldNumber ? ListLoggedRequest : ListLoggedResponse;
    int position = 0;
    TP_TRY(call.Each(side, [&](MessageView message) {
      if (kind.field == Log::kPredictStreamedLogFieldNumber) place.index = position++;
      return list(kind, message, place, listing);
    }));
  }
  return {};
}

}  // namespace

Status ListPredictRequest(MessageView request, Row place, Listing& listing) {
  AddSettings(request,
              {tfs::PredictRequest::kModelSpecFieldNumber, tfs::PredictRequest::kInputsFieldNumber},
              listing);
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
    const auto kind = std::ranges::find(kCallKinds, field.number(), &CallKind::field);
    if (kind == kCallKinds.end()) {
      listing.AddUnlisted("request settings", Crc32c().Add(log.reader(), field.payload()));
    } else {
      TP_TRY(ListCall(*kind, log.At(field.payload()), place, listing));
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

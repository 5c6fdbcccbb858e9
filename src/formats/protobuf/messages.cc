#include "formats/protobuf/messages.h"

#include "formats/events/list.h"
#include "formats/events/outline.h"
#include "formats/example/list.h"
#include "formats/graph/list.h"
#include "formats/serving/list.h"
#include "formats/serving/outline.h"
#include "formats/serving/results.h"
#include "formats/tensor/list.h"
#include "listing/proto_builder.h"
#include "listing/scoring.h"

namespace tensorproto {
namespace {

// A broken file must fit in this many fields before its fault is blamed on damage.
constexpr int kFieldsToTrust = 3;

Status ListUnknown(MessageView message, Row place, Listing& listing) {
  const Row row = place.With(Source::kRecord, message.range(), Form::kString);
  return listing.Add(row, tensorflow::DT_STRING, {});
}

Status ListNothing(MessageView /*message*/, Row /*place*/, Listing& /*listing*/) { return {}; }

// Where a kind of message is met.
enum Home : uint8_t { kFile = 1, kRecord = 2, kEither = kFile | kRecord };

struct Candidate {
  MessageKind kind;
  Home home;
  outline::Outline fields;
  Lister list;
  int evidence_needed = 1;
};

// Of two that fit equally well, the earlier one wins.
constexpr auto kCandidates = std::to_array<Candidate>({
    {MessageKind::kTensor, kEither, outline::kTensor, ListTensor, outline::kEvidenceOfTensor},
    {MessageKind::kTensorSlice, kFile, outline::kTensorSlice, ListNothing},
    {MessageKind::kTensorInfo, kFile, outline::kTensorInfo, ListNothing},
    {MessageKind::kGraph, kFile, outline::kGraph, ListGraph},
    {MessageKind::kPredictRequest, kFile, outline::kPredictRequest, ListPredictRequest},
    {MessageKind::kPredictResponse, kFile, outline::kPredictResponse, ListPredictResponse},
    {MessageKind::kModelMetadata, kFile, outline::kModelMetadata, ListModelMetadata},
    {MessageKind::kExample, kEither, outline::kExample, ListExample},
    {MessageKind::kSequenceExample, kEither, outline::kSequenceExample, ListExample},
    {MessageKind::kExampleList, kEither, outline::kExampleList, ListExampleList},
    {MessageKind::kMetaGraph, kFile, outline::kMetaGraph, ListMetaGraph},
    {MessageKind::kSavedModel, kFile, outline::kSavedModel, ListSavedModel},
    {MessageKind::kEvent, kRecord, outline::kEvent, ListEvent},
    {MessageKind::kPredictionLog, kRecord, outline::kPredictionLog, ListPredictionLog},
    // These are told only to be refused by name.
    {MessageKind::kExampleRequest, kFile, outline::kExampleRequest, ListNothing},
    {MessageKind::kFingerprint, kFile, outline::kFingerprint, ListNothing},
});

bool IsPossible(const Candidate& candidate, const Score& score, Home home) {
  if (score.evidence < candidate.evidence_needed) return false;
  // A file may be cut short, but a record has a checksum.
  if (!score.is_whole && (home == kRecord || score.good < kFieldsToTrust)) return false;
  // The decoder has the last word on a tensor. Anything else would just seem to hold none.
  return candidate.kind == MessageKind::kTensor ? score.good > score.bad : score.total() > 0;
}

Guess Choose(MessageView message, Home home) {
  Guess guess;
  int best = INT32_MIN;
  for (const Candidate& candidate : kCandidates) {
    if ((candidate.home & home) == 0) continue;
    const Score score = ScoreMessage(candidate.fields, message);
    if (!IsPossible(candidate, score, home) || score.total() <= best) continue;
    best = score.total();
    guess = {candidate.kind, score.is_whole && score.bad == 0};
  }
  return guess;
}

}  // namespace

Guess GuessFile(MessageView message) { return Choose(message, kFile); }

Guess GuessRecord(MessageView message) {
  return StartsEventFile(message) ? Guess{MessageKind::kEvent, true} : Choose(message, kRecord);
}

Status ListMessage(MessageKind kind, MessageView message, Row place, Listing& listing) {
  for (const Candidate& candidate : kCandidates) {
    if (candidate.kind == kind) return candidate.list(message, place, listing);
  }
  return ListUnknown(message, place, listing);
}

Status RowToProto(Form form, Reader& stored, Handle* proto) {
  const MessageView message(stored);
  switch (form) {
    case Form::kProto:
      *proto = stored.array();
      return {};
    case Form::kString:
      return WrapAsProto(stored, tensorflow::DT_STRING, {}, kStringVal, proto);
    case Form::kFloat:
      return WrapAsProto(stored, tensorflow::DT_FLOAT, {}, kTensorContent, proto);
    case Form::kHparam:
      return HparamToProto(message, proto);
    case Form::kFeature:
      return FeatureToProto(message, proto);
    case Form::kHistogram:
      return HistogramToProto(message, proto);
    case Form::kImage:
      return ImageToProto(message, proto);
    case Form::kAudio:
      return AudioToProto(message, proto);
    case Form::kLabels:
    case Form::kScores:
    case Form::kRegressions:
      return ResultsToProto(form, message, proto);
  }
  return Fail(Code::kInvalidArgument, "expected the form of a row");
}

}  // namespace tensorproto

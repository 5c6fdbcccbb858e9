#include "formats/common/scoring.h"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <string_view>

#include "tensor/header.h"

namespace tensorproto {
namespace {

// An outline of a message has a letter for each field, from field 1 on:
//   v varint    4, 8 fixed-width    n a number, or a packed run    t text    b any bytes
//   . no such field    any other letter: the message with that letter below
// A map's entry is a message of a text and the value.
struct Outline {
  char letter;
  std::string_view fields;
};

constexpr auto kOutlines = std::to_array<Outline>({
    {'T', "vHvbnnnbnnnnnbbnnb"},  // TensorProto
    {'H', ".Dv"},                 // TensorShapeProto
    {'D', "vt"},                  // Dim
    {'K', "tT"},                  // map<TensorProto>
    {'I', "tvHOC"},               // TensorInfo
    {'C', "sb"},                  // CompositeTensor
    {'s', "vbtv"},                // TypeSpecProto
    {'O', "ttt"},                 // CooSparse
    {'S', "X"},                   // TensorSliceProto
    {'X', "vv"},                  // Extent
    {'E', "F"},                   // Example
    {'Q', "FL"},                  // SequenceExample
    {'F', "f"},                   // Features
    {'f', "tU"},                  // map<Feature>
    {'U', "bbb"},                 // Feature
    {'L', "l"},                   // FeatureLists
    {'l', "tu"},                  // map<FeatureList>
    {'u', "U"},                   // FeatureList
    {'V', "8vtbYbbbbb"},          // Event
    {'Y', "y"},                   // Summary
    {'y', "t4bbbbtTb"},           // Summary.Value
    {'W', "wcccccc"},             // PredictionLog
    {'w', "Pbtbbbbb"},            // LogMetadata
    {'c', "qb"},                  // Any one call's log
    {'q', "Pbbbbbb"},             // Any request
    {'G', "NBvjb"},               // GraphDef
    {'B', "ibb"},                 // FunctionDefLibrary
    {'i', "b.Nkkkbb"},            // FunctionDef
    {'j', "vvn"},                 // VersionDef
    {'k', "tb"},                  // Any map with text keys, and google.protobuf.Any
    {'N', "ttttkbb"},             // NodeDef
    {'M', "mGekkbb"},             // MetaGraphDef
    {'e', "tttvv4v"},             // SaverDef
    {'m', "tbbtttvb"},            // MetaInfoDef
    {'Z', "vM"},                  // SavedModel
    {'P', "tXtt"},                // ModelSpec
    {'R', "PKt.bbb"},             // PredictRequest
    {'r', "KP"},                  // PredictResponse
    {'A', "Pa"},                  // GetModelMetadataResponse
    {'a', "tk"},                  // map<Any>
});

// Enough to tell by, in each message.
constexpr int kFieldsSampled = 32;
constexpr size_t kTextSampled = 256;
// A broken file must fit in this many fields before its fault is blamed on damage.
constexpr int kFieldsToTrust = 3;

std::string_view FieldsOf(char letter) {
  for (const Outline& outline : kOutlines) {
    if (outline.letter == letter) return outline.fields;
  }
  return {};
}

bool IsText(MessageView bytes) {
  const size_t size = std::min<uint64_t>(kTextSampled, bytes.range().size);
  if (size == 0) return true;
  const uint8_t* text = bytes.reader().Peek(bytes.range().offset, size);
  return std::all_of(text, text + size, [](uint8_t byte) { return byte >= ' '; });
}

struct Score {
  int good = 0;
  int bad = 0;

  int total() const { return good - 2 * bad; }

  // Returns whether the message was whole.
  bool AddMessage(char letter, MessageView message) {
    const std::string_view outline = FieldsOf(letter);
    const auto letter_of = [outline](uint32_t number) {
      return number - 1 < outline.size() ? outline[number - 1] : '.';
    };
    Fields field = message.fields();
    // Almost any field fits a tensor, but none is one without a dtype.
    bool lacks_dtype = letter == 'T';
    for (int seen = 0; seen < kFieldsSampled && field.Next(); ++seen) {
      if (field.Is(kDTypeField, WireType::kVarint)) lacks_dtype = false;
      ++(Fits(letter_of(field.number()), field.type(), message.At(field.payload())) ? good : bad);
    }
    if (lacks_dtype) ++bad;
    const Status status = field.Finish();
    if (status.ok()) return true;
    // A file's one large field, cut short, can still show what it was.
    const char cut = letter_of(field.number());
    const bool in_payload = status.error().offset == field.start() && field.Is(field.number()) &&
                            field.payload().offset > field.start();
    if (status.error().code == Code::kTruncated && in_payload && !FieldsOf(cut).empty()) {
      const int before = good;
      AddMessage(cut, message.At(field.payload()));
      if (good > before) ++good;
    }
    return false;
  }

  bool Fits(char letter, WireType type, MessageView payload) {
    if (letter == '.' || type == WireType::kGroup) return false;
    if (letter == 'n') return true;
    if (letter == 'v') return type == WireType::kVarint;
    if (letter == '4') return type == WireType::kFixed32;
    if (letter == '8') return type == WireType::kFixed64;
    if (type != WireType::kDelimited) return false;
    if (letter == 'b') return true;
    return letter == 't' ? IsText(payload) : AddMessage(letter, payload);
  }
};

struct Candidate {
  MessageKind kind;
  char letter;
};

// Of two that fit equally well, the earlier one wins.
Guess Choose(MessageView message, std::initializer_list<Candidate> candidates, bool allow_broken) {
  Guess guess;
  int best = INT32_MIN;
  for (const auto [kind, letter] : candidates) {
    Score score;
    const bool whole = score.AddMessage(letter, message);
    if (!whole && (!allow_broken || score.good < kFieldsToTrust)) continue;
    // The decoder has the last word on a tensor. Anything else would just seem to hold none.
    const bool fits = kind == MessageKind::kTensor ? score.good > score.bad : score.total() > 0;
    if (!fits || score.total() <= best) continue;
    best = score.total();
    guess = {kind, whole && score.bad == 0};
  }
  return guess;
}

}  // namespace

Guess GuessFile(MessageView message) {
  using enum MessageKind;
  return Choose(message,
                {{kTensor, 'T'},
                 {kTensorSlice, 'S'},
                 {kTensorInfo, 'I'},
                 {kGraph, 'G'},
                 {kPredictRequest, 'R'},
                 {kPredictResponse, 'r'},
                 {kModelMetadata, 'A'},
                 {kExample, 'E'},
                 {kSequenceExample, 'Q'},
                 {kMetaGraph, 'M'},
                 {kSavedModel, 'Z'}},
                /*allow_broken=*/true);
}

Guess GuessRecord(MessageView message) {
  using enum MessageKind;
  return Choose(message,
                {{kTensor, 'T'},
                 {kExample, 'E'},
                 {kSequenceExample, 'Q'},
                 {kEvent, 'V'},
                 {kPredictionLog, 'W'}},
                /*allow_broken=*/false);
}

bool IsPlainlyTensor(MessageView message) {
  const Range range = message.range();
  if (range.size < 4 || *message.reader().Peek(range.offset, 1) != kDTypeField << 3) return false;
  Header header;
  Warnings warnings;
  return ReadHeader(message.reader(), {range}, &header, warnings).ok() &&
         !header.has_unknown_fields && warnings.list().empty() &&
         (header.source != 0 || header.count == 0);
}

}  // namespace tensorproto

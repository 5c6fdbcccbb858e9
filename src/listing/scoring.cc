#include "listing/scoring.h"

#include <algorithm>

namespace tensorproto {
namespace {

using outline::Holds;
using outline::Outline;

// This many fields of each message, and bytes of each text, are enough to tell by.
constexpr int kFieldsSampled = 32;
constexpr size_t kTextSampled = 256;

bool IsText(MessageView bytes) {
  const size_t size = std::min<uint64_t>(kTextSampled, bytes.range().size);
  if (size == 0) return true;
  const uint8_t* text = bytes.reader().Peek(bytes.range().offset, size);
  return std::all_of(text, text + size, [](uint8_t byte) { return byte >= ' '; });
}

const outline::Field* Find(Outline fields, uint32_t number) {
  const auto found = std::ranges::find(fields, number, &outline::Field::number);
  return found == fields.end() ? nullptr : &*found;
}

class Scorer {
 public:
  Scorer(Outline fields, MessageView message) : fields_(fields), message_(message) {}

  Score Run() {
    Fields field = message_.fields();
    for (int seen = 0; seen < kFieldsSampled && field.Next(); ++seen) {
      const outline::Field* expected = Find(fields_, field.number());
      if (expected != nullptr && Fits(*expected, field.type(), message_.At(field.payload()))) {
        Count(*expected);
      } else {
        ++score_.bad;
      }
    }
    const Status status = field.Finish();
    score_.is_whole = status.ok();
    if (!status.ok()) AddCutField(field, status.error());
    for (const outline::Field& expected : fields_) {
      if (!expected.is_required || (found_ >> expected.number & 1) != 0) continue;
      ++score_.bad;
      score_.evidence = 0;
    }
    return score_;
  }

 private:
  void Count(const outline::Field& field) {
    ++score_.good;
    if (field.is_telling && (found_ >> field.number & 1) == 0) ++score_.evidence;
    found_ |= uint64_t{1} << field.number;
  }

  Score AddNested(const outline::Field& field, MessageView payload) {
    const Score nested = ScoreMessage({field.nested, field.nested_count}, payload);
    score_.good += nested.good;
    score_.bad += nested.bad;
    // However much a part has, it counts once, so that no one field outweighs a missing other.
    if (nested.evidence > 0 && !field.is_telling) score_.evidence = std::max(score_.evidence, 1);
    return nested;
  }

  bool Fits(const outline::Field& field, WireType type, MessageView payload) {
    const bool is_delimited = type == WireType::kDelimited;
    switch (field.holds) {
      case Holds::kVarint:
        return type == WireType::kVarint;
      case Holds::kFixed32:
        return type == WireType::kFixed32;
      case Holds::kFixed64:
        return type == WireType::kFixed64;
      case Holds::kNumbers:
        return type != WireType::kGroup;
      case Holds::kText:
        return is_delimited && IsText(payload);
      case Holds::kBytes:
        return is_delimited;
      case Holds::kMessage:
        return is_delimited && AddNested(field, payload).is_whole;
    }
    return false;
  }

  // A file's one large field, cut short, can still show what it was.
  void AddCutField(const Fields& field, const Error& error) {
    const bool is_in_payload = error.offset == field.start() && field.Is(field.number()) &&
                               field.payload().offset > field.start();
    const outline::Field* expected = Find(fields_, field.number());
    if (error.code != Code::kTruncated || !is_in_payload || expected == nullptr) return;
    if (expected->holds != Holds::kMessage) return;
    if (AddNested(*expected, message_.At(field.payload())).good > 0) Count(*expected);
  }

  Outline fields_;
  MessageView message_;
  Score score_;
  uint64_t found_ = 0;  // A bit for each field number.
};

}  // namespace

Score ScoreMessage(Outline fields, MessageView message) { return Scorer(fields, message).Run(); }

}  // namespace tensorproto

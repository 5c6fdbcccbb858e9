#include "formats/example/reader.h"

#include <algorithm>
#include <array>

namespace tensorproto::example {
namespace {

constexpr uint32_t kKeyField = 1;
constexpr uint32_t kValueField = 2;
// The repeated field of Features, FeatureLists, FeatureList and the three lists.
constexpr uint32_t kItemField = 1;

}  // namespace

const char* Describe(ListKind kind) {
  constexpr std::array kNames = {"no list", "a bytes_list", "a float_list", "an int64_list"};
  return kNames[static_cast<size_t>(kind)];
}

template <typename Visit>
Status ExampleReader::EachField(Stored message, const Visit& visit) {
  Fields field = FieldsOf(message.range);
  while (field.Next()) {
    if (!message.is_in_parts) {
      TP_TRY(visit(field));
    } else if (field.Is(kValueField)) {
      TP_TRY(EachField({PayloadOf(field)}, visit));
    }
  }
  return field.Finish();
}

[[gnu::noinline]] Status ExampleReader::AddEntry(ShortRange entry) {
  Entry& found = NewEntry() = {};
  Fields field = FieldsOf(entry);
  while (field.Next()) {
    has_skipped_ |= !field.Is(kKeyField) && !field.Is(kValueField);
    if (field.Is(kKeyField)) found.key = PayloadOf(field);
    if (!field.Is(kValueField) || field.payload().size == 0) continue;
    found.value = found.value.range.size == 0 ? Stored{PayloadOf(field)} : Stored{entry, true};
  }
  return field.Finish();
}

Status ExampleReader::AddEntries(ShortRange map) {
  const uint8_t* bytes = bytes_;
  for (ShortRange key, value; bytes != nullptr && TakeEntry(bytes, map, &key, &value);) {
    NewEntry() = {key, {value}};
  }
  if (map.size == 0) return {};
  return EachField({map}, [this](const Fields& field) {
    return field.Is(kItemField) ? AddEntry(PayloadOf(field)) : Skip();
  });
}

Status ExampleReader::ReadMap(MapField wanted) {
  entry_count_ = 0;
  has_feature_lists_ = false;
  foreign_field_ = 0;
  ShortRange rest{0, record_.size};
  ShortRange map;
  if (bytes_ != nullptr && wanted == MapField::kFeatures &&
      TakeField(bytes_, rest, DelimitedTag(1), &map)) {
    TP_TRY(AddEntries(map));
  }
  if (rest.size == 0) return {};
  return EachField({rest}, [&](const Fields& field) {
    if (field.Is(2)) {
      has_feature_lists_ |= field.payload().size != 0;
    } else if (!field.Is(1)) {
      foreign_field_ = field.number();
    }
    return field.Is(static_cast<uint32_t>(wanted)) ? AddEntries(PayloadOf(field)) : Status();
  });
}

Status ExampleReader::CheckNothingElse(MapField last) const {
  if (foreign_field_ != 0) {
    return Fail(Code::kWrongFormat, "expected an Example, found field {} of another message",
                {foreign_field_});
  }
  if (!has_feature_lists_ || last == MapField::kFeatureLists) return {};
  return Fail(Code::kWrongFormat,
              "expected an Example, found the feature lists of a SequenceExample; "
              "decodeSequenceExample reads those");
}

Status ExampleReader::ReadSteps(Stored list, std::vector<Stored>* steps) {
  return EachField(list, [&](const Fields& field) {
    if (!field.Is(kItemField)) return Skip();
    steps->push_back({PayloadOf(field)});
    return Status();
  });
}

Status ExampleReader::AddPieces(ShortRange list) {
  for (ShortRange piece;
       bytes_ != nullptr && TakeField(bytes_, list, DelimitedTag(kItemField), &piece);) {
    many_pieces_.push_back(piece);
  }
  const WireType unpacked = kind_ == ListKind::kFloat   ? WireType::kFixed32
                            : kind_ == ListKind::kInt64 ? WireType::kVarint
                                                        : WireType::kDelimited;
  return EachField({list}, [&](const Fields& field) {
    if (!field.Is(kItemField) && !field.Is(kItemField, unpacked)) return Skip();
    many_pieces_.push_back(PayloadOf(field));
    return Status();
  });
}

[[gnu::noinline]] Status ExampleReader::ReadPieces(Stored feature) {
  kind_ = ListKind::kNone;
  many_pieces_.clear();
  // Lists of one kind add up, and one of another kind replaces them.
  const auto add_list = [this](uint32_t number, ShortRange list) {
    if (number != static_cast<uint32_t>(kind_)) many_pieces_.clear();
    kind_ = static_cast<ListKind>(number);
    return AddPieces(list);
  };
  constexpr auto kLastKind = static_cast<uint32_t>(ListKind::kInt64);
  for (uint32_t number = 1; bytes_ != nullptr && !feature.is_in_parts && number <= kLastKind;
       ++number) {
    if (ShortRange list; TakeField(bytes_, feature.range, DelimitedTag(number), &list)) {
      TP_TRY(add_list(number, list));
    }
  }
  TP_TRY(EachField(feature, [&](const Fields& field) {
    const bool is_list = field.type() == WireType::kDelimited && field.number() <= kLastKind;
    return is_list ? add_list(field.number(), PayloadOf(field)) : Skip();
  }));
  pieces_ = many_pieces_;
  return {};
}

uint64_t ExampleReader::CountValues() {
  if (kind_ == ListKind::kBytes) return pieces_.size();
  uint64_t count = 0;
  for (const ShortRange piece : pieces_) {
    if (kind_ == ListKind::kFloat) {
      count += piece.size / sizeof(float);
      continue;
    }
    for (uint32_t at = piece.offset; at < piece.end(); at += Reader::kWindow) {
      const size_t size = std::min<size_t>(Reader::kWindow, piece.end() - at);
      const uint8_t* bytes =
          bytes_ != nullptr ? bytes_ + at : reader_.Peek(record_.offset + at, size);
      count += std::count_if(bytes, bytes + size, [](uint8_t byte) { return byte < 0x80; });
    }
  }
  return count;
}

Status CheckKey(std::string_view key) {
  if (key.size() > kMaxKeyBytes) {
    return Fail(Code::kLimitExceeded, "the name {} is longer than the limit of {} bytes",
                {Quote(key), kMaxKeyBytes});
  }
  if (IsUtf8(key)) return {};
  return Fail(Code::kMalformed, "expected UTF-8 as a feature's name, found {}", {Quote(key)});
}

Status CheckFeatureCount(size_t count) {
  constexpr size_t kMaxFeatures = 100'000;
  if (count <= kMaxFeatures) return {};
  return Fail(Code::kLimitExceeded, "there are more features than the limit of {}", {kMaxFeatures});
}

Status WithFeatureName(std::string_view name, Status failure) {
  failure.error().message = Format("feature {}: {}", {Quote(name), failure.error().message});
  return failure;
}

}  // namespace tensorproto::example

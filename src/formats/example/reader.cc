#include "formats/example/reader.h"

#include <algorithm>
#include <array>

#include "core/base/limits.h"
#include "tensorflow/types.pb.h"

namespace tensorproto::example {

const char* Describe(ListKind kind) {
  constexpr std::array kNames = {"no list", "a bytes_list", "a float_list", "an int64_list"};
  return kNames[static_cast<size_t>(kind)];
}

const DType& DTypeOf(ListKind kind) {
  constexpr std::array kTypes = {tensorflow::DT_STRING, tensorflow::DT_FLOAT, tensorflow::DT_INT64};
  return *FindDType(kTypes[FieldOf(kind) - 1]);
}

Status LoneExample::Load(Range message) {
  if (message.size > kMaxEncodedBytes) {
    return FailAt(Code::kLimitExceeded, message.offset, "an Example is over the limit of 2 GiB");
  }
  const bool fits = message.size <= RecordWindow::kMaxRecord;
  if (fits) reader().Read(message, copy_.data());
  Start(message, fits ? copy_.data() : nullptr);
  return {};
}

template <typename Visit>
Status ExampleParser::EachField(Stored message, const Visit& visit) {
  Fields field = FieldsOf(message.range);
  while (field.Next()) {
    if (!message.is_in_parts) {
      TP_TRY(visit(field));
    } else if (field.Is(kMapValue)) {
      TP_TRY(EachField({PayloadOf(field)}, visit));
    }
  }
  return field.Finish();
}

[[gnu::noinline]] Status ExampleParser::AddEntry(ShortRange entry) {
  Entry& found = NewEntry() = {};
  Fields field = FieldsOf(entry);
  bool has_key = false;
  bool has_value = false;
  while (field.Next()) {
    has_skipped_ |= field.Is(kMapKey) ? has_key : !field.Is(kMapValue);
    has_key |= field.Is(kMapKey);
    has_value |= field.Is(kMapValue);
    if (field.Is(kMapKey)) found.key = PayloadOf(field);
    if (!field.Is(kMapValue) || field.payload().size == 0) continue;
    found.value = found.value.range.size == 0 ? Stored{PayloadOf(field)} : Stored{entry, true};
  }
  is_regular_ &= has_key && has_value;
  return field.Finish();
}

Status ExampleParser::AddEntries(ShortRange map) {
  const uint8_t* bytes = bytes_;
  for (ShortRange key, value; bytes != nullptr && TakeEntry(bytes, map, &key, &value);) {
    NewEntry() = {key, {value}};
  }
  if (map.size == 0) return {};
  return EachField({map}, [this](const Fields& field) {
    return field.Is(kEntryField) ? AddEntry(PayloadOf(field)) : Skip();
  });
}

Status ExampleParser::ReadMap(MapField wanted) {
  entry_count_ = 0;
  has_feature_lists_ = false;
  foreign_field_ = 0;
  constexpr std::array kMaps = {MapField::kFeatures, MapField::kFeatureLists};
  uint32_t seen = 0;
  const auto add_map = [&](MapField field, ShortRange map) {
    const uint32_t bit = 1U << FieldOf(field);
    is_regular_ &= (seen & bit) == 0;
    seen |= bit;
    has_feature_lists_ |= field == MapField::kFeatureLists && map.size != 0;
    return field == wanted ? AddEntries(map) : Status();
  };
  ShortRange rest{0, static_cast<uint32_t>(record_.size)};
  for (const MapField field : kMaps) {
    ShortRange map;
    if (bytes_ != nullptr && TakeField(bytes_, rest, DelimitedTag(FieldOf(field)), &map)) {
      TP_TRY(add_map(field, map));
    }
  }
  if (rest.size == 0) return {};
  return EachField({rest}, [&](const Fields& field) {
    for (const MapField map : kMaps) {
      if (field.Is(FieldOf(map))) return add_map(map, PayloadOf(field));
    }
    foreign_field_ = field.number();
    foreign_offset_ = field.start();
    return Status();
  });
}

Status ExampleParser::CheckNothingElse(MapField last) const {
  if (foreign_field_ != 0) {
    return FailAt(Code::kWrongFormat, foreign_offset_,
                  "expected an Example, found field {} of another message", {foreign_field_});
  }
  if (!has_feature_lists_ || last == MapField::kFeatureLists) return {};
  return Fail(Code::kWrongFormat,
              "expected an Example, found the feature lists of a SequenceExample; "
              "readSequenceExamples and decodeSequenceExample read those");
}

Status ExampleParser::ReadSteps(Stored list, std::vector<ShortRange>* steps) {
  const uint8_t* bytes = list.is_in_parts ? nullptr : bytes_;
  // Steps gather on the stack, since a push for each would cost more than finding it.
  std::array<ShortRange, 128> found;
  for (size_t count = found.size(); bytes != nullptr && count == found.size();) {
    ShortRange rest = list.range;
    for (count = 0;
         count < found.size() && TakeField(bytes, rest, DelimitedTag(kStepField), &found[count]);) {
      ++count;
    }
    list.range = rest;
    steps->insert(steps->end(), found.begin(), found.begin() + count);
  }
  if (list.range.size == 0) return {};
  return EachField(list, [&](const Fields& field) {
    if (!field.Is(kStepField)) return Skip();
    steps->push_back(PayloadOf(field));
    return Status();
  });
}

Status ExampleParser::AddPieces(ShortRange list) {
  for (ShortRange piece;
       bytes_ != nullptr && TakeField(bytes_, list, DelimitedTag(kItemField), &piece);) {
    many_pieces_.push_back(piece);
  }
  if (list.size == 0) return {};
  const WireType unpacked = kind_ == ListKind::kFloat   ? WireType::kFixed32
                            : kind_ == ListKind::kInt64 ? WireType::kVarint
                                                        : WireType::kDelimited;
  return EachField({list}, [&](const Fields& field) {
    if (!field.Is(kItemField) && !field.Is(kItemField, unpacked)) return Skip();
    many_pieces_.push_back(PayloadOf(field));
    return Status();
  });
}

[[gnu::noinline]] Status ExampleParser::ReadPieces(Stored feature) {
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

uint64_t ExampleParser::CountValues() {
  if (kind_ == ListKind::kBytes) return pieces_.size();
  uint64_t count = 0;
  for (const ShortRange piece : pieces_) {
    if (kind_ == ListKind::kFloat) {
      count += piece.size / sizeof(float);
      continue;
    }
    EachRun(piece, [&count](std::span<const uint8_t> bytes) {
      count += std::ranges::count_if(bytes, [](uint8_t byte) { return byte < 0x80; });
    });
  }
  return count;
}

Status ExampleParser::CheckPieces() {
  if (kind_ == ListKind::kBytes) return {};
  for (const ShortRange piece : pieces_) {
    bool is_whole = piece.size % sizeof(float) == 0;
    if (kind_ == ListKind::kInt64 && piece.size != 0) {
      EachRun({piece.end() - 1, 1},
              [&is_whole](std::span<const uint8_t> last) { is_whole = last[0] < 0x80; });
    }
    if (is_whole) continue;
    return FailAt(Code::kMalformed, RangeOf(piece).offset,
                  "expected whole {} values in the list, found {} that end inside one",
                  {DTypeOf(kind_).name, Plural(piece.size, "byte")});
  }
  return {};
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
  return Fail(Code::kLimitExceeded, "there are more features than the limit of {} names",
              {kMaxFeatures});
}

Status WithFeatureName(std::string_view name, Status failure) {
  failure.error().message = Format("feature {}: {}", {Quote(name), failure.error().message});
  return failure;
}

}  // namespace tensorproto::example

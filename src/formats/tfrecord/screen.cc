#include "formats/tfrecord/screen.h"

#include <algorithm>
#include <cmath>

#include "core/wire/varint.h"
#include "formats/events/event.h"
#include "formats/example/compare.h"
#include "formats/example/reader.h"
#include "formats/tensor/list.h"

namespace tensorproto {
namespace {

using example::ExampleReader;
using example::ListKind;
using example::MapField;
using example::Stored;

// An empty Example has this size. A longer record without a tensor is told of by the listing.
constexpr uint32_t kMaxEmptyRecord = 2;

struct Tally {
  uint32_t tensors = 0;
  uint32_t features_without_list = 0;
};

[[gnu::always_inline]] inline bool AreFinite(std::span<const uint8_t> floats) {
  constexpr uint32_t kExponent = 0x7f800000;
  uint32_t largest = 0;
  for (size_t at = 0; at < floats.size(); at += sizeof(float)) {
    largest = std::max(largest, Load<uint32_t>(&floats[at]) & kExponent);
  }
  return largest != kExponent;
}

// Whether the bytes are whole varints, none of which is too long.
[[gnu::always_inline]] inline bool AreVarints(ExampleReader& record, ShortRange piece) {
  size_t unfinished = 0;
  size_t longest = 0;
  record.EachRun(piece, [&](std::span<const uint8_t> bytes) {
    for (const uint8_t byte : bytes) {
      unfinished = (unfinished + 1) * (byte >> 7);
      longest = std::max(longest, unfinished);
    }
  });
  return unfinished == 0 && longest < kMaxVarintBytes;
}

[[gnu::always_inline]] inline bool IsSoundPiece(ExampleReader& record, ShortRange piece) {
  if (record.kind() == ListKind::kInt64) return AreVarints(record, piece);
  if (record.kind() == ListKind::kBytes) {
    // A serialized tensor has values of its own, and starts with its dtype.
    const bool may_be_tensor =
        record.bytes() == nullptr || record.bytes()[piece.offset] == kDTypeField << 3;
    return !may_be_tensor || !IsPlainlyTensor({record.reader(), record.RangeOf(piece)});
  }
  bool is_sound = piece.size % sizeof(float) == 0;
  record.EachRun(piece, [&](auto bytes) { is_sound = is_sound && AreFinite(bytes); });
  return is_sound;
}

bool IsSoundList(ExampleReader& record, Stored feature, Tally* tally) {
  if (feature.is_in_parts || !record.ReadList(feature).ok()) return false;
  ++(record.kind() == ListKind::kNone ? tally->features_without_list : tally->tensors);
  return std::ranges::all_of(record.pieces(),
                             [&](ShortRange piece) { return IsSoundPiece(record, piece); });
}

bool AreSoundSteps(ExampleReader& record, Stored list, Tally* tally) {
  std::vector<ShortRange> steps;
  if (!record.ReadSteps(list, &steps).ok()) return false;
  if (steps.empty()) ++tally->features_without_list;
  return std::ranges::all_of(steps,
                             [&](ShortRange step) { return IsSoundList(record, {step}, tally); });
}

[[gnu::always_inline]] inline bool IsSoundKey(std::string_view key) {
  uint8_t bits = 0;
  for (const char letter : key) bits |= letter;
  return (bits < 0x80 && key.size() <= example::kMaxKeyBytes) || example::CheckKey(key).ok();
}

bool IsSoundMap(ExampleReader& record, MapField map, Tally* tally) {
  if (!record.ReadMap(map).ok() || !record.is_regular()) return false;
  const auto is_sound = map == MapField::kFeatures ? IsSoundList : AreSoundSteps;
  return std::ranges::all_of(record.entries(), [&](const example::Entry& entry) {
    return IsSoundKey(record.Key(entry)) && is_sound(record, entry.value, tally);
  });
}

// `last` is the last map that the file's records are expected to have.
bool IsSoundExample(ExampleReader& record, MapField last, Tally* tally) {
  return IsSoundMap(record, MapField::kFeatures, tally) && record.CheckNothingElse(last).ok() &&
         (last == MapField::kFeatures || IsSoundMap(record, last, tally));
}

bool IsSoundEvent(const uint8_t* bytes, uint32_t size, Tally* tally) {
  const auto is_finite = [&](ShortRange /*tag*/, int64_t /*step*/, double /*time*/, float scalar) {
    ++tally->tensors;
    return std::isfinite(scalar);
  };
  return bytes != nullptr && events::EachPlainScalar(bytes, size, is_finite);
}

bool IsSound(ExampleReader& records, size_t row, MessageKind kind, Tally* tally) {
  records.Select(row);
  switch (kind) {
    case MessageKind::kExample:
      return IsSoundExample(records, MapField::kFeatures, tally);
    case MessageKind::kSequenceExample:
      return IsSoundExample(records, MapField::kFeatureLists, tally);
    case MessageKind::kEvent:
      return IsSoundEvent(records.bytes(), records.SizeOf(row), tally);
    case MessageKind::kUnknown:
      ++tally->tensors;
      return true;
    default:
      return false;
  }
}

// `is_wanted(row)` may keep a record from being cleared. That record is selected when it is called.
template <typename IsWanted>
Screened Screen(ExampleReader& records, MessageKind kind, const IsWanted& is_wanted) {
  Screened screened;
  for (uint32_t row = 0; row < records.count(); ++row) {
    Tally tally;
    if (IsSound(records, row, kind, &tally) &&
        (tally.tensors != 0 || records.SizeOf(row) <= kMaxEmptyRecord) && is_wanted(row)) {
      screened.tensors += tally.tensors;
      screened.features_without_list += tally.features_without_list;
    } else {
      screened.doubtful.push_back(row);
    }
  }
  return screened;
}

}  // namespace

[[gnu::noinline]] Screened ScreenRecords(const HostRecords& records, MessageKind kind) {
  ExampleReader reader(records.bytes, records.size, records.ranges);
  return Screen(reader, kind, [](uint32_t /*row*/) { return true; });
}

[[gnu::noinline]] Screened ScreenEqualRecords(const HostRecords& records, const HostRecords& others,
                                              MessageKind kind) {
  ExampleReader first(records.bytes, records.size, records.ranges);
  ExampleReader second(others.bytes, others.size, others.ranges);
  example::ExampleComparer comparer(first, second);
  const MapField last =
      kind == MessageKind::kExample ? MapField::kFeatures : MapField::kFeatureLists;
  return Screen(first, kind, [&](uint32_t row) {
    second.Select(row);
    return comparer.HaveSameBytes({0, first.SizeOf(row)}, {0, second.SizeOf(row)}) ||
           comparer.HaveSameFeatures(last);
  });
}

}  // namespace tensorproto

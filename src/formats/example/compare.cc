#include "formats/example/compare.h"

#include <algorithm>
#include <numeric>

namespace tensorproto::example {
namespace {

// The C library's memcmp goes byte by byte in a module that is built for size.
bool AreSame(const uint8_t* first, const uint8_t* second, size_t size) {
  uint64_t difference = 0;
  size_t at = 0;
  for (; at + sizeof difference <= size; at += sizeof difference) {
    difference |= Load<uint64_t>(first + at) ^ Load<uint64_t>(second + at);
  }
  for (; at < size; ++at) difference |= first[at] ^ second[at];
  return difference == 0;
}

}  // namespace

bool ExampleComparer::SortedMap::IsInOrder() const {
  for (size_t rank = 1; rank < size(); ++rank) {
    if (NameAt(rank - 1) >= NameAt(rank)) return false;
  }
  return true;
}

bool ExampleComparer::SortedMap::Read(MapField map, MapField last) {
  if (!record_.ReadMap(map).ok() || !record_.CheckNothingElse(last).ok() || !record_.is_regular() ||
      record_.has_skipped()) {
    return false;
  }
  const std::span<const Entry> entries = record_.entries();
  names_.resize(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].key.size > kMaxKeyBytes || entries[i].value.is_in_parts) return false;
    names_[i] = record_.Key(entries[i]);
  }
  if (size() == entries.size() && IsInOrder()) return true;
  order_.resize(entries.size());
  std::iota(order_.begin(), order_.end(), 0);
  const auto name_of = [this](uint32_t index) -> const std::string& { return names_[index]; };
  std::ranges::make_heap(order_, {}, name_of);
  std::ranges::sort_heap(order_, {}, name_of);
  return IsInOrder();
}

bool ExampleComparer::HaveSameBytes(ShortRange first, ShortRange second) {
  bool is_same = first.size == second.size;
  if (!is_same) return false;
  uint32_t at = second.offset;
  first_.record().EachRun(first, [&](std::span<const uint8_t> run) {
    const auto size = static_cast<uint32_t>(run.size());
    second_.record().EachRun({at, size}, [&](std::span<const uint8_t> other) {
      is_same = is_same && AreSame(run.data(), other.data(), size);
    });
    at += size;
  });
  return is_same;
}

bool ExampleComparer::HaveSameMap(MapField map, MapField last) {
  if (!first_.Read(map, last) || !second_.Read(map, last) || first_.size() != second_.size()) {
    return false;
  }
  for (size_t rank = 0; rank < first_.size(); ++rank) {
    if (first_.NameAt(rank) != second_.NameAt(rank) ||
        !HaveSameBytes(first_.ValueAt(rank).range, second_.ValueAt(rank).range)) {
      return false;
    }
  }
  return true;
}

bool ExampleComparer::HaveSameFeatures(MapField last) {
  return HaveSameMap(MapField::kFeatures, last) &&
         (last == MapField::kFeatures || HaveSameMap(last, last));
}

}  // namespace tensorproto::example

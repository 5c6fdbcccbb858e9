// The inner loops of a Column. They go down one column at a time, so that all that they need stays
// in registers and their branches go the same way for every row.
#include <cstring>

#include "formats/example/column.h"

namespace tensorproto::example {
namespace {

// A Feature starts with the tag and length of its list, and then those of the list's first piece.
constexpr uint32_t kHeaderBytes = 4;
// Above this, a length takes two bytes.
constexpr uint32_t kMaxPiece = 0x7f - 2;

[[gnu::always_inline]] inline bool IsOneShortPiece(const uint8_t* feature, uint32_t piece_size,
                                                   ListKind kind) {
  const uint32_t tags = DelimitedTag(FieldOf(kind)) | DelimitedTag(kItemField) << 16;
  return piece_size <= kMaxPiece &&
         Load<uint32_t>(feature) == (tags | (piece_size + 2) << 8 | piece_size << 24);
}

// A step is such a Feature behind a tag and a length of its own.
constexpr uint32_t kStepHeaderBytes = kHeaderBytes + 2;
constexpr uint32_t kMaxStepPiece = kMaxPiece - 2;

[[gnu::always_inline]] inline bool IsOneShortStep(const uint8_t* step, uint32_t piece_size,
                                                  ListKind kind) {
  const uint64_t empty = DelimitedTag(kStepField) | kHeaderBytes << 8 |
                         DelimitedTag(FieldOf(kind)) << 16 | 2 << 24 |
                         uint64_t{DelimitedTag(kItemField)} << 32;
  constexpr uint64_t kEachLength = 0x010001000100;
  return Load<uint64_t>(step) << 16 == (empty + piece_size * kEachLength) << 16;
}

}  // namespace

template <ListKind kKind>
[[gnu::noinline]] size_t Column::AddShortLists(const uint8_t* bytes, const ShortRange* features,
                                               size_t stride, size_t rows) {
  constexpr bool kIsText = kKind == ListKind::kBytes;
  const IntegerDecoder integers = integers_;
  const auto width = static_cast<uint32_t>(element_amount_);
  const auto wanted = static_cast<uint32_t>(spec_.form == Form::kFixed ? step_elements_ : 0);
  const size_t row_bytes = kKind == ListKind::kInt64 ? width
                           : kIsText || wanted == 0  ? kMaxPiece
                                                     : wanted * width;
  uint8_t* const start = pile_.Reserve(rows * row_bytes);
  uint8_t* to = start;
  const auto bytes_before = static_cast<uint32_t>(pile_.size());

  // A fixed feature of one number can take its default here.
  const bool has_default = !kIsText && wanted == 1 && !spec_.fallback.empty();
  uint64_t fallback = 0;
  if (has_default) std::memcpy(&fallback, spec_.fallback[0].data(), width);

  size_t row = 0;
  for (; row < rows; ++row, features += stride) {
    const uint8_t* feature = bytes + features->offset;
    const uint32_t size = features->size - kHeaderBytes;
    uint32_t count = 1;
    if (features->size == 0) {
      if (wanted != 0 && !has_default) break;
      if (wanted == 0) MarkMissing();
      count = wanted;
      Store(fallback, to);
      to += count * width;
    } else if (!IsOneShortPiece(feature, size, kKind)) {
      break;
    } else if constexpr (kKind == ListKind::kInt64) {
      uint64_t value = 0;
      if (!integers.ReadOne(feature + kHeaderBytes, size, &value)) break;
      Store(value, to);
      to += width;
    } else {
      if (!kIsText) count = size / sizeof(float);
      if (!kIsText && size != (wanted != 0 ? wanted : count) * sizeof(float)) break;
      for (uint32_t at = 0; at < size; at += 16) {
        std::memcpy(to + at, feature + kHeaderBytes + at, 16);
      }
      to += size;
      if (kIsText) offsets_.push_back(static_cast<int32_t>(bytes_before + (to - start)));
    }
    if (wanted == 0) row_splits_.push_back(static_cast<int32_t>(row_splits_.back() + count));
  }
  pile_.Commit(to - start);
  return row;
}

[[gnu::noinline]] size_t Column::AddShortSteps(const uint8_t* bytes, ShortRange* list) {
  if (spec_.form != Form::kFixed || spec_.encoding != Encoding::kList) return 0;
  // A step of at least seven bytes gives at most eight, or else fewer than it has.
  uint8_t* const start = pile_.Reserve(is_text_ ? 0 : list->size + list->size / 7);
  uint8_t* to = start;
  const uint8_t* step = bytes + list->offset;
  const uint8_t* const end = step + list->size;
  size_t count = 0;
  if (kind_ == ListKind::kInt64 && step_elements_ == 1) {
    const IntegerDecoder integers = integers_;
    const auto width = static_cast<uint32_t>(element_amount_);
    for (uint64_t value = 0;; ++count, to += width) {
      const uint32_t size = step[kStepHeaderBytes - 1];
      const uint8_t* piece = step + kStepHeaderBytes;
      if (piece + size > end || !IsOneShortStep(step, size, ListKind::kInt64) ||
          !integers.ReadOne(piece, size, &value)) {
        break;
      }
      Store(value, to);
      step = piece + size;
    }
  } else if (kind_ == ListKind::kFloat && fixed_amount_ <= kMaxStepPiece) {
    const auto size = static_cast<uint32_t>(fixed_amount_);
    for (;; ++count, to += size) {
      const uint8_t* piece = step + kStepHeaderBytes;
      if (piece + size > end || !IsOneShortStep(step, size, ListKind::kFloat)) break;
      std::memcpy(to, piece, 32);
      for (uint32_t at = 32; at < size; at += 32) std::memcpy(to + at, piece + at, 32);
      step = piece + size;
    }
  }
  pile_.Commit(to - start);
  *list = {static_cast<uint32_t>(step - bytes), static_cast<uint32_t>(end - step)};
  return count;
}

size_t Column::AddShortRows(const uint8_t* bytes, const ShortRange* features, size_t stride,
                            size_t rows) {
  // Setting a loop up is wasted on a column of long lists.
  if (features->size > kHeaderBytes + kMaxPiece) return 0;
  if (spec_.encoding != Encoding::kList || spec_.is_viewed) return 0;
  const bool is_single = step_elements_ == 1;
  if (kind_ == ListKind::kFloat) {
    const bool is_short = spec_.form == Form::kFixed && step_elements_ - 1 < kMaxPiece;
    return is_single || is_short ? AddShortLists<ListKind::kFloat>(bytes, features, stride, rows)
                                 : 0;
  }
  if (!is_single) return 0;
  return is_text_ ? AddShortLists<ListKind::kBytes>(bytes, features, stride, rows)
                  : AddShortLists<ListKind::kInt64>(bytes, features, stride, rows);
}

}  // namespace tensorproto::example

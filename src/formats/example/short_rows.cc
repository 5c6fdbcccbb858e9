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

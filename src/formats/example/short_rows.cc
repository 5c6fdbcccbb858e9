// The inner loops of a Column. They go down one column at a time, so that all that they need stays
// in registers and their branches go the same way for every row.
//
// The loops load and store whole words, even where a value is shorter. That is safe because the
// window of records and the pile both have spare bytes at their ends. What is stored beyond a value
// is overwritten by the next value, or is never committed.
#include <cstring>

#include "formats/example/column.h"

namespace tensorproto::example {
namespace {

// A Feature whose list is one short piece of n bytes starts with four bytes that follow from n:
//
//   the list's tag | n + 2 | the piece's tag | n | the piece
constexpr uint32_t kHeaderBytes = 4;
// A varint holds at most 0x7f in one byte, and the list is two bytes longer than its piece.
constexpr uint32_t kMaxPiece = 0x7f - 2;

// Builds the four bytes that the Feature must start with as one little-endian word, the first byte
// lowest. One comparison then checks both tags and both lengths.
[[gnu::always_inline]] inline bool IsOneShortPiece(const uint8_t* feature, uint32_t piece_size,
                                                   ListKind kind) {
  const uint32_t tags = DelimitedTag(FieldOf(kind)) | DelimitedTag(kItemField) << 16;
  return piece_size <= kMaxPiece &&
         Load<uint32_t>(feature) == (tags | (piece_size + 2) << 8 | piece_size << 24);
}

// A step of a feature list is such a Feature behind a tag and a length of its own:
//
//   the step's tag | n + 4 | the list's tag | n + 2 | the piece's tag | n | the piece
constexpr uint32_t kStepHeaderBytes = kHeaderBytes + 2;
constexpr uint32_t kMaxStepPiece = kMaxPiece - 2;

// Checks all six bytes with one comparison. The callers refuse a piece above kMaxStepPiece.
[[gnu::always_inline]] inline bool IsOneShortStep(const uint8_t* step, uint32_t piece_size,
                                                  ListKind kind) {
  // These are the six bytes for n = 0.
  const uint64_t empty = DelimitedTag(kStepField) | kHeaderBytes << 8 |
                         DelimitedTag(FieldOf(kind)) << 16 | 2 << 24 |
                         uint64_t{DelimitedTag(kItemField)} << 32;
  // This has a 1 in bytes 1, 3 and 5, so n times it adds n to each of the three lengths. No sum
  // carries into the next byte, as each is below 0x80.
  constexpr uint64_t kEachLength = 0x010001000100;
  // The load takes eight bytes. Shifting left drops its top two, which belong to the piece.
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

  int32_t steps = row_splits_.back();
  size_t row = 0;
  for (; row < rows; ++row, features += stride) {
    const uint8_t* feature = bytes + features->offset;
    // For a Feature that is shorter than the header this wraps around, far above kMaxPiece.
    const uint32_t size = features->size - kHeaderBytes;
    uint32_t count = 1;
    if (features->size == 0) {
      if (wanted != 0 && !has_default) break;
      if (wanted == 0) MarkMissing();
      count = wanted;
      // A ragged row gets no value: the store is harmless, as `to` does not move.
      Store(fallback, to);
      to += count * width;
    } else if (!IsOneShortPiece(feature, size, kKind)) {
      break;
    } else if constexpr (kKind == ListKind::kInt64) {
      uint64_t value = 0;
      if (!integers.ReadOne(feature + kHeaderBytes, size, &value)) break;
      // The low bytes come first, so moving on by `width` narrows the value to its dtype.
      Store(value, to);
      to += width;
    } else {
      if (!kIsText) count = size / sizeof(float);
      if (!kIsText && size != (wanted != 0 ? wanted : count) * sizeof(float)) break;
      // A copy of a constant 16 bytes is one instruction, whereas one of `size` bytes is a call.
      for (uint32_t at = 0; at < size; at += 16) {
        std::memcpy(to + at, feature + kHeaderBytes + at, 16);
      }
      to += size;
      if (kIsText) offsets_.push_back(static_cast<int32_t>(bytes_before + (to - start)));
    }
    if (wanted == 0) row_splits_.push_back(steps += static_cast<int32_t>(count));
  }
  pile_.Commit(to - start);
  return row;
}

[[gnu::noinline]] size_t Column::AddShortSteps(const uint8_t* bytes, ShortRange* list) {
  if (spec_.form != Form::kFixed || spec_.encoding != Encoding::kList) return 0;
  // Values grow the most where a step of seven bytes holds a one-byte varint, which becomes eight.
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
    // A row of no elements makes the subtraction wrap around, and so is not short.
    const bool is_short = spec_.form == Form::kFixed && step_elements_ - 1 < kMaxPiece;
    return is_single || is_short ? AddShortLists<ListKind::kFloat>(bytes, features, stride, rows)
                                 : 0;
  }
  if (!is_single) return 0;
  return is_text_ ? AddShortLists<ListKind::kBytes>(bytes, features, stride, rows)
                  : AddShortLists<ListKind::kInt64>(bytes, features, stride, rows);
}

}  // namespace tensorproto::example

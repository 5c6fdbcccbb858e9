#include "core/tensor/packed_strings.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "core/tensor/encode.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

constexpr uint8_t kStringTag = kStringVal << 3 | static_cast<int>(WireType::kDelimited);
// A string below this size has a length of one byte.
constexpr uint32_t kShort = 0x80;

// The offsets, a batch at a time. Each batch starts with the last offset of the one before.
class OffsetBatches {
 public:
  explicit OffsetBatches(const PackedStrings& strings) : strings_(strings) {}

  bool Next() {
    first_ += count_;
    count_ = static_cast<size_t>(std::min<uint64_t>(batch_.size() - 1, strings_.count - first_));
    if (count_ == 0) return false;
    host::Read(strings_.offsets, {first_ * sizeof(int32_t), (count_ + 1) * sizeof(int32_t)},
               reinterpret_cast<uint8_t*>(batch_.data()));
    return true;
  }

  uint64_t first() const { return first_; }
  size_t count() const { return count_; }
  const int32_t* offsets() const { return batch_.data(); }

  Status Check() const {
    for (size_t i = 0; i < count_; ++i) {
      if (batch_[i] >= 0 && batch_[i] <= batch_[i + 1] &&
          static_cast<uint64_t>(batch_[i + 1]) <= strings_.size)
        continue;
      return Fail(Code::kInvalidValue,
                  "expected offsets that rise within {}, found {} and {} at index {}",
                  {Plural(strings_.size, "byte"), batch_[i], batch_[i + 1], first_ + i});
    }
    return {};
  }

 private:
  const PackedStrings& strings_;
  uint64_t first_ = 0;
  size_t count_ = 0;
  std::array<int32_t, 4096> batch_;
};

// The bytes that a batch takes as string_val fields.
[[gnu::noinline]] uint64_t Measure(const int32_t* offsets, size_t count) {
  uint64_t size = 2 * count + static_cast<uint32_t>(offsets[count] - offsets[0]);
  for (size_t i = 0; i < count; ++i) {
    const uint32_t length = offsets[i + 1] - offsets[i];
    if (length >= kShort) size += VarintSize(length) - 1;
  }
  return size;
}

// Writes the leading strings that are short and end within `loaded`, and returns their number.
[[gnu::noinline]] size_t WriteShort(const int32_t* offsets, size_t count,
                                    std::span<const uint8_t> loaded, Output& out) {
  // Even empty strings take two bytes each, so the window must have room for that as well.
  count = std::min(count, (Output::kWindow - Reader::kWindow) / 2);
  uint8_t* const start = out.Reserve(loaded.size() + 2 * count);
  uint8_t* to = start;
  size_t from = 0;
  size_t i = 0;
  for (; i < count; ++i) {
    const uint32_t length = offsets[i + 1] - offsets[i];
    if (length >= kShort || from + length > loaded.size()) break;
    to[0] = kStringTag;
    to[1] = length;
    std::memcpy(to + 2, &loaded.data()[from], 32);
    for (size_t at = 32; at < length; at += 32) std::memcpy(to + 2 + at, &loaded[from + at], 32);
    to += 2 + length;
    from += length;
  }
  out.Commit(to - start);
  return i;
}

void Write(const OffsetBatches& batch, Reader& bytes, Output& out) {
  const int32_t* offsets = batch.offsets();
  for (size_t i = 0; i < batch.count();) {
    // The general path takes one string, which also moves the reader's window to it.
    const Range string{static_cast<uint64_t>(offsets[i]),
                       static_cast<uint64_t>(offsets[i + 1] - offsets[i])};
    out.BeginField(kStringVal, string.size);
    out.Append(bytes, string);
    ++i;
    const size_t loaded = bytes.LoadedFrom(string.end());
    if (loaded != 0)
      i += WriteShort(offsets + i, batch.count() - i, {bytes.Peek(string.end(), loaded), loaded},
                      out);
  }
}

}  // namespace

Status EncodePackedStrings(const Shape& shape, const PackedStrings& strings, Handle* proto) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  if (count != strings.count) {
    return Fail(Code::kSizeMismatch, "expected {} for shape {}, found {}",
                {Plural(count + 1, "offset"), ShapeText(shape), strings.count + 1});
  }
  uint64_t size = TensorHeadSize(shape);
  for (OffsetBatches batch(strings); batch.Next();) {
    TP_TRY(batch.Check());
    size += Measure(batch.offsets(), batch.count());
  }
  TP_TRY(CheckEncodedSize(size));
  Output out(ArrayType::kUint8, size);
  WriteTensorHead(*FindDType(tensorflow::DT_STRING), shape, out);
  Reader bytes(strings.bytes, strings.size);
  for (OffsetBatches batch(strings); batch.Next();) Write(batch, bytes, out);
  return out.Finish(proto);
}

}  // namespace tensorproto

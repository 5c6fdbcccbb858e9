#pragma once

#include <cstdint>
#include <memory>

#include "core/kernels/varint_decode.h"
#include "core/tensor/layout.h"

namespace tensorproto {

// Feeds a varint field, packed or not and in any number of pieces, through the kernel, one window
// at a time.
class VarintStream {
 public:
  VarintStream(Reader& reader, const Layout& layout, uint32_t field, IntegerFormat format);

  // Decodes the next batch of values. At the end it returns false and keeps the last batch.
  bool Next();

  // The batch holds the values numbered from begin() to just before end().
  uint64_t begin() const { return begin_; }
  uint64_t end() const { return end_; }
  const uint8_t* at(uint64_t index) const { return values_ + (index - begin_) * format_.width(); }

  // Goes through the rest. Then end() is the number of values in the field.
  Status Finish();
  bool out_of_range() const { return out_of_range_; }

 private:
  Reader& reader_;
  Pieces pieces_;
  Range piece_;
  uint32_t field_;
  uint64_t field_offset_;
  IntegerFormat format_;
  size_t capacity_;
  std::unique_ptr<uint8_t[]> memory_;  // NOLINT(*-avoid-c-arrays): a vector would zero it.
  uint8_t* values_;
  uint8_t* bytes_;
  size_t pending_ = 0;  // Bytes of an unfinished value.
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
  bool out_of_range_ = false;
  bool overlong_ = false;
};

}  // namespace tensorproto

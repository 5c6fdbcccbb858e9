// Decodes the pieces of an int64_list into a pile, at their final width.
#pragma once

#include "core/kernels/varint_decode.h"
#include "core/tensor/dtype.h"
#include "core/wire/varint.h"
#include "formats/example/pile.h"
#include "formats/example/reader.h"

namespace tensorproto::example {

// As DecodeVarints to 64 bits, but one value at a time, and with no need of spare bytes.
DecodedVarints DecodeFewVarints(const uint8_t* bytes, size_t size, uint8_t* out);

class IntegerDecoder {
 public:
  // `dtype` is an integer type or bool. A value that it cannot hold is a fault.
  explicit IntegerDecoder(const DType& dtype);

  Status Add(ExampleParser& example, ShortRange piece, Pile& pile) const;

  // Whether `size` bytes are one value that fits. A value below 2^56 takes no branch on its length.
  [[gnu::always_inline]] bool ReadOne(const uint8_t* bytes, uint32_t size, uint64_t* value) const {
    if (size - 1 >= sizeof(uint64_t)) {
      return size - 1 < kMaxVarintBytes && ReadVarint(bytes, size, value) == size && Fits(*value);
    }
    // This mask keeps the first `size` bytes of a word.
    const uint64_t used = UINT64_MAX >> (64 - 8 * size);
    const uint64_t word = Load<uint64_t>(bytes) & used;
    *value = JoinGroups(word);
    // In one varint, every byte but the last has its top bit set.
    return (word & kTopBits) == (used >> 8 & kTopBits) && Fits(*value);
  }

 private:
  static constexpr uint64_t kTopBits = 0x8080808080808080;

  // Closes the gaps that the top bits leave: between bytes, then pairs of bytes, then fours.
  [[gnu::always_inline]] static uint64_t JoinGroups(uint64_t word) {
    word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
    word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
    return (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
  }

  bool Fits(uint64_t value) const { return ((value + bias_) & excess_) == 0; }

  // Decodes the values that end within `size` bytes, and gives the bytes that they took.
  Status AddRun(uint8_t* bytes, size_t size, Pile& pile, size_t* consumed) const;
  Status Narrow(uint8_t* values, size_t count) const;

  const DType& dtype_;
  size_t width_;
  // With the bias added, the dtype's values are those that have none of the excess bits.
  uint64_t bias_;
  uint64_t excess_;
};

}  // namespace tensorproto::example

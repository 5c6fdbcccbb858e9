// ONNX, TFLite and safetensors pack elements of 2 or 4 bits into bytes, the first in the low bits.
#pragma once

#include <cstdint>

#include "core/tensor/tensor.h"
#include "core/wire/output.h"
#include "core/wire/reader.h"

namespace tensorproto {

// The bytes that such a format has for `count` elements of any numeric dtype.
inline uint64_t PackedSize(const DType& dtype, uint64_t count) {
  if (!dtype.is_sub_byte()) return SaturatingProduct(count, dtype.width());
  const uint64_t per_byte = 8 / dtype.bits;
  return count / per_byte + (count % per_byte != 0 ? 1 : 0);
}

// Gives a byte for each of `count` elements. `range` has at least their packed size.
Status Unpack(Reader& packed, Range range, const DType& dtype, uint64_t count, Handle* data);

// The caller has checked that the tensor's spare bits are right.
void WritePacked(const Tensor& tensor, Output& out);

Status Pack(const Tensor& tensor, Handle* packed);

}  // namespace tensorproto

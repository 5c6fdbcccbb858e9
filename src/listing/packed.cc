#include "listing/packed.h"

#include <algorithm>

#include "core/tensor/windows.h"

namespace tensorproto {

Status Unpack(Reader& packed, Range range, const DType& dtype, uint64_t count, Handle* data) {
  const int mask = (1 << dtype.bits) - 1;
  const int sign = dtype.kind == Kind::kSigned ? 1 << (dtype.bits - 1) : 0;
  Output out(dtype.array, count);
  for (uint64_t first = 0; first < count && !out.failed(); first += Reader::kWindow) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(Reader::kWindow, count - first));
    const uint8_t* from =
        packed.Peek(range.offset + PackedSize(dtype, first), PackedSize(dtype, size));
    uint8_t* to = out.Reserve(size);
    for (size_t i = 0, bit = 0; i < size; ++i, bit += dtype.bits) {
      const int value = (from[bit / 8] >> (bit % 8)) & mask;
      to[i] = static_cast<uint8_t>((value ^ sign) - sign);
    }
    out.Commit(size);
  }
  return out.Finish(data);
}

void WritePacked(const Tensor& tensor, Output& out) {
  const DType& dtype = *tensor.dtype;
  const int mask = (1 << dtype.bits) - 1;
  for (Windows windows(tensor, tensor.count); windows.Next();) {
    const uint8_t* elements = windows.bytes();
    const auto size = static_cast<size_t>(PackedSize(dtype, windows.count()));
    uint8_t* to = out.Reserve(size);
    std::fill_n(to, size, 0);
    for (size_t i = 0, bit = 0; i < windows.count(); ++i, bit += dtype.bits)
      to[bit / 8] |= static_cast<uint8_t>((elements[i] & mask) << (bit % 8));
    out.Commit(size);
  }
}

Status Pack(const Tensor& tensor, Handle* packed) {
  TP_TRY(CheckSpareBits(tensor));
  Output out(ArrayType::kUint8, PackedSize(*tensor.dtype, tensor.count));
  WritePacked(tensor, out);
  return out.Finish(packed);
}

}  // namespace tensorproto

#include "listing/byte_order.h"

#include <algorithm>

#include "core/wire/output.h"

namespace tensorproto {

Status SwapBytes(uint64_t size, size_t width, Handle* items) {
  Reader reader(*items, size);
  Output out(ArrayType::kUint8, size);
  for (uint64_t at = 0; at < size; at += Reader::kWindow) {
    const size_t step = std::min<uint64_t>(Reader::kWindow, size - at);
    const uint8_t* from = reader.Peek(at, step);
    uint8_t* to = out.Reserve(step);
    for (size_t i = 0; i < step; ++i) to[i] = from[i ^ (width - 1)];
    out.Commit(step);
  }
  return out.Finish(items);
}

}  // namespace tensorproto

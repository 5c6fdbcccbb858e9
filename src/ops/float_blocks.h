// The elements of a float32, float16 or bfloat16 tensor as float32, a block at a time.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/tensor/tensor.h"
#include "ops/kernels/direct_cast.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {

class FloatBlocks {
 public:
  // A block and its halves stay in the first-level cache.
  static constexpr size_t kBlock = 4096;

  static bool Takes(const DType& dtype) {
    return dtype.number == tensorflow::DT_FLOAT || WidenerOf(dtype) != nullptr;
  }

  explicit FloatBlocks(const Tensor& tensor) : tensor_(tensor), widen_(WidenerOf(*tensor.dtype)) {}

  bool Next() {
    first_ += count_;
    count_ = static_cast<size_t>(std::min<uint64_t>(kBlock, tensor_.count - first_));
    if (count_ == 0) return false;
    const size_t width = tensor_.dtype->width();
    auto* floats = reinterpret_cast<uint8_t*>(values_.data());
    host::Read(tensor_.data, {first_ * width, count_ * width},
               widen_ == nullptr ? floats : halves_.data());
    if (widen_ != nullptr) widen_(halves_.data(), count_, floats);
    return true;
  }

  float* values() { return values_.data(); }
  uint64_t first() const { return first_; }
  size_t count() const { return count_; }

 private:
  static DirectCast WidenerOf(const DType& dtype) {
    if (dtype.number == tensorflow::DT_HALF) return Float16ToFloat32;
    return dtype.number == tensorflow::DT_BFLOAT16 ? Bfloat16ToFloat32 : nullptr;
  }

  const Tensor& tensor_;
  DirectCast widen_;
  uint64_t first_ = 0;
  size_t count_ = 0;
  alignas(16) std::array<float, kBlock> values_;
  alignas(16) std::array<uint8_t, kBlock * sizeof(uint16_t)> halves_;
};

}  // namespace tensorproto

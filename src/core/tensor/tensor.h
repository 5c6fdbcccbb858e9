#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/host.h"
#include "core/base/status.h"
#include "core/tensor/dtype.h"
#include "core/tensor/resource.h"
#include "core/tensor/shape.h"

namespace tensorproto {

struct Variant;

struct Tensor {
  const DType* dtype = nullptr;
  Shape shape;
  uint64_t count = 0;
  // The host's array of numbers or list of strings.
  Handle data = kNoHandle;
  // These may hold only the leading elements; the rest, up to `count`, are empty.
  std::vector<Variant> variants;
  std::vector<Resource> resources;

  // These give any element below `count`.
  const Variant& variant(uint64_t index) const;
  const Resource& resource(uint64_t index) const;

  // Of a numeric tensor.
  uint64_t byte_size() const { return SaturatingProduct(count, dtype->width()); }
};

struct Variant {
  std::string type_name;
  Handle metadata = kNoHandle;
  uint64_t metadata_size = 0;
  std::vector<Tensor> tensors;
};

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

// Sets `count` for a tensor that came from outside, whose data has `length` entries.
Status CheckLength(Tensor& tensor, uint64_t length);

// Checks that every byte of a tensor with spare bits is a value of its dtype.
Status CheckSpareBits(const Tensor& tensor);

// Refuses strings, variants and resources. `operation` is for the message.
Status RequireNumeric(const Tensor& tensor, const char* operation);
// Refuses complex numbers too.
Status RequireReal(const Tensor& tensor, const char* operation);

}  // namespace tensorproto

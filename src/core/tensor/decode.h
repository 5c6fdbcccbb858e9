// Decodes a TensorProto to what TensorFlow's Tensor::FromProto gives.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/limits.h"
#include "core/tensor/header.h"
#include "core/tensor/packed_strings.h"
#include "core/tensor/slice.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

// A caller's array for the elements.
struct IntoArray {
  Handle array = kNoHandle;
  ArrayType type = ArrayType::kUint8;
  uint64_t length = 0;
};

struct DecodeOptions {
  const DType* dtype = nullptr;  // Refuse any other.
  const Slice* slice = nullptr;
  bool copy = true;
  bool strict = false;
  uint64_t max_bytes = kDefaultMaxBytes;
  std::string_view numpy_slice;  // In place of `slice`.
  IntoArray into;
  PackedStrings* packed = nullptr;  // Takes the elements of a string tensor, in place of a list.
};

// What one message may still decode to.
class Budget {
 public:
  explicit Budget(uint64_t max_bytes) : max_bytes_(max_bytes), left_(max_bytes) {}

  Status Spend(uint64_t count, uint64_t bytes_each);

 private:
  uint64_t max_bytes_;
  uint64_t left_;
};

// Nothing is allocated until the whole message is known to fit `max_bytes`.
Status DecodeTensor(Reader& reader, Range message, const DecodeOptions& options, Tensor* tensor,
                    Warnings& warnings);

// The same, drawing on a budget that several tensors of one message share.
Status DecodeTensor(Reader& reader, Range message, const DecodeOptions& options, Budget& budget,
                    Tensor* tensor, Warnings& warnings);

// Finds the faults and warnings that decoding would, and the number of elements that are stored,
// extra ones included. It expands nothing.
Status AuditTensor(Reader& reader, Range message, Header* header, uint64_t* stored,
                   Warnings& warnings);

}  // namespace tensorproto

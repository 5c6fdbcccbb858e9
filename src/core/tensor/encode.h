// Encodes a tensor as a TensorProto. Sizes come first, so the result is allocated once.
#pragma once

#include <cstdint>
#include <vector>

#include "core/tensor/tensor.h"
#include "core/wire/output.h"

namespace tensorproto {

// @typescript STORAGES
enum class Storage : uint8_t {
  kAuto,     // As tf.io.serialize_tensor.
  kContent,  // As Tensor::AsProtoTensorContent.
  kFields,   // As Tensor::AsProtoField.
  kCompact,  // The shorter of the content and the typed field without its trailing repeats.
};

// How a tensor's elements are to be written.
struct DataPlan {
  uint32_t field = 0;    // 0 if there is nothing to write.
  uint64_t count = 0;    // Leading elements.
  uint64_t payload = 0;  // Bytes in the field, if it is a single one.
  uint64_t size = 0;     // Bytes, tags and lengths included.
};

class TensorWriter {
 public:
  // Checks the tensor's values and works out its size. It must outlive the writer.
  Status Plan(const Tensor& tensor, Storage storage, int depth = 0);

  // Pads a planned message so that its numbers start at a multiple of 8 bytes, when it is written
  // at `start`, after its length if it `is_delimited`.
  Status Align(uint64_t start, bool is_delimited);

  uint64_t size() const { return size_; }

  void Write(Output& out) const;

 private:
  Status PlanObjects(Storage storage, int depth);
  void WriteObjects(Output& out) const;

  const Tensor* tensor_ = nullptr;
  uint64_t size_ = 0;
  uint32_t padding_ = 0;
  DataPlan data_;
  std::vector<uint64_t> object_sizes_;  // Without the empty elements at the end.
  std::vector<TensorWriter> nested_;    // The tensors of all the variants, in order.
};

// The dtype and shape that every TensorProto starts with.
uint64_t TensorHeadSize(const Shape& shape);
void WriteTensorHead(const DType& dtype, const Shape& shape, Output& out);

Status CheckEncodedSize(uint64_t size);

}  // namespace tensorproto

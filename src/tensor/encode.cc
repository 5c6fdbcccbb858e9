#include "tensor/encode.h"

#include "base/limits.h"
#include "tensor/encode_numbers.h"
#include "tensor/encode_strings.h"
#include "wire/message.h"

namespace tensorproto {
namespace {

// A size of 0 is a default value, so it is left out.
uint64_t DimSize(int64_t size) { return size == 0 ? 0 : 1 + VarintSize(size); }

uint64_t ShapeSize(const Shape& shape) {
  uint64_t bytes = 0;
  for (const int64_t size : shape) bytes += 2 + DimSize(size);
  return bytes;
}

uint64_t OptionalSize(uint32_t number, uint64_t payload) {
  return payload == 0 ? 0 : DelimitedSize(number, payload);
}

// The number of messages inside one another in a handle.
int NestingOf(const tensorflow::ResourceHandleProto& handle) {
  return handle.dtypes_and_shapes().empty() ? 1 : 4;
}

}  // namespace

Status CheckEncodedSize(uint64_t size) {
  if (size <= kMaxEncodedBytes) return {};
  return Fail(Code::kLimitExceeded, "expected an encoded size below 2 GiB, found {} bytes", {size});
}

Status TensorWriter::Plan(const Tensor& tensor, Storage storage, int depth) {
  TP_TRY(CheckNesting(depth + (tensor.shape.empty() ? 1 : 2)));
  tensor_ = &tensor;
  if (tensor.count == 0) {
    data_ = {};
  } else if (tensor.dtype->is_numeric()) {
    TP_TRY(PlanNumbers(tensor, storage, &data_));
  } else if (tensor.dtype->kind == Kind::kString) {
    data_ = PlanStrings(tensor, storage);
  } else {
    TP_TRY(PlanObjects(storage, depth));
  }
  size_ = 2 + DelimitedSize(kTensorShape, ShapeSize(tensor.shape)) + data_.size;
  return CheckEncodedSize(size_);
}

[[gnu::noinline]] Status TensorWriter::PlanObjects(Storage storage, int depth) {
  for (const auto& handle : tensor_->resources) {
    TP_TRY(CheckNesting(depth + NestingOf(handle)));
    object_sizes_.push_back(handle.ByteSizeLong());
  }
  const Storage inner = storage == Storage::kCompact ? storage : Storage::kFields;
  for (const Variant& variant : tensor_->variants) {
    uint64_t size =
        OptionalSize(1, variant.type_name.size()) + OptionalSize(2, variant.metadata_size);
    for (const Tensor& tensor : variant.tensors) {
      TP_TRY(nested_.emplace_back().Plan(tensor, inner, depth + 2));
      size += DelimitedSize(3, nested_.back().size());
    }
    object_sizes_.push_back(size);
  }
  // A reader pads with empty elements, so the compact form can leave off those at the end.
  size_t kept = object_sizes_.size();
  while (storage == Storage::kCompact && kept > 0 && object_sizes_[kept - 1] == 0) --kept;
  DataPlan typed{kept == 0 ? 0U : tensor_->dtype->field, kept};
  DataPlan content{kTensorContent, object_sizes_.size()};
  for (size_t i = 0; i < object_sizes_.size(); ++i) {
    if (i < kept) typed.size += DelimitedSize(typed.field, object_sizes_[i]);
    content.payload += VarintSize(object_sizes_[i]) + object_sizes_[i];
  }
  content.size = DelimitedSize(kTensorContent, content.payload);
  const bool is_typed =
      storage == Storage::kFields || (storage == Storage::kCompact && typed.size <= content.size);
  data_ = is_typed ? typed : content;
  return {};
}

void TensorWriter::Write(Output& out) const {
  out.VarintField(kDTypeField, tensor_->dtype->number);
  out.BeginField(kTensorShape, ShapeSize(tensor_->shape));
  for (const int64_t size : tensor_->shape) {
    out.BeginField(2, DimSize(size));
    if (size != 0) out.VarintField(1, size);
  }
  if (data_.field == 0) return;
  if (tensor_->dtype->is_numeric()) {
    WriteNumbers(*tensor_, data_, out);
  } else if (tensor_->dtype->kind == Kind::kString) {
    WriteStrings(*tensor_, data_, out);
  } else {
    WriteObjects(out);
  }
}

[[gnu::noinline]] void TensorWriter::WriteObjects(Output& out) const {
  const bool in_content = data_.field == kTensorContent;
  if (in_content) {
    out.BeginField(kTensorContent, data_.payload);
    for (const uint64_t size : object_sizes_) out.Varint(size);
  }
  auto nested = nested_.begin();
  for (size_t i = 0; i < data_.count; ++i) {
    if (!in_content) out.BeginField(data_.field, object_sizes_[i]);
    if (tensor_->dtype->kind == Kind::kResource) {
      out.Append(SerializeMessage(tensor_->resources[i]));
      continue;
    }
    const Variant& variant = tensor_->variants[i];
    if (!variant.type_name.empty()) out.BeginField(1, variant.type_name.size());
    out.Append(variant.type_name);
    if (variant.metadata_size != 0) {
      out.BeginField(2, variant.metadata_size);
      out.AppendArray(variant.metadata, variant.metadata_size);
    }
    for (size_t left = variant.tensors.size(); left > 0; --left, ++nested) {
      out.BeginField(3, nested->size());
      nested->Write(out);
    }
  }
}

}  // namespace tensorproto

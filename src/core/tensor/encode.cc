#include "core/tensor/encode.h"

#include "core/base/limits.h"
#include "core/tensor/encode_numbers.h"
#include "core/tensor/encode_strings.h"
#include "core/tensor/field_numbers.h"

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
int NestingOf(const Resource& resource) { return resource.parts.empty() ? 1 : 4; }

// The widest element of any typed array.
constexpr uint32_t kAlignment = 8;

// Padding is version_number, whose value is 0 in any case, written as often as needed. It takes two
// bytes, or three with a longer varint.
void WritePadding(uint32_t size, Output& out) {
  if (size % 2 != 0) {
    out.Varint(kVersionNumber << 3);
    out.Append(std::string_view("\x80\x00", 2));
    size -= 3;
  }
  for (; size > 0; size -= 2) out.VarintField(kVersionNumber, 0);
}

}  // namespace

uint64_t TensorHeadSize(const Shape& shape) {
  return 2 + DelimitedSize(kTensorShape, ShapeSize(shape));
}

void WriteTensorHead(const DType& dtype, const Shape& shape, Output& out) {
  out.VarintField(kDTypeField, dtype.number);
  out.BeginField(kTensorShape, ShapeSize(shape));
  for (const int64_t size : shape) {
    out.BeginField(kShapeDim, DimSize(size));
    if (size != 0) out.VarintField(kDimSize, size);
  }
}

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
  size_ = TensorHeadSize(tensor.shape) + data_.size;
  return CheckEncodedSize(size_);
}

Status TensorWriter::Align(uint64_t start, bool is_delimited) {
  if (data_.field == 0 || !tensor_->dtype->is_numeric()) return {};
  if (InfoOf(data_.field).type == WireType::kVarint) {
    return Fail(Code::kInvalidArgument, "{} holds varints, which cannot be aligned",
                {InfoOf(data_.field).name});
  }
  const auto is_aligned = [&] {
    const uint64_t size = size_ + padding_;
    return (start + (is_delimited ? VarintSize(size) : 0) + size - data_.payload) % kAlignment == 0;
  };
  while (padding_ == 1 || !is_aligned()) ++padding_;  // No field is one byte long.
  size_ += padding_;
  return CheckEncodedSize(size_);
}

[[gnu::noinline]] Status TensorWriter::PlanObjects(Storage storage, int depth) {
  for (const Resource& resource : tensor_->resources) {
    TP_TRY(CheckNesting(depth + NestingOf(resource)));
    object_sizes_.push_back(EncodeResource(resource).size());
  }
  const Storage inner = storage == Storage::kCompact ? storage : Storage::kFields;
  for (const Variant& variant : tensor_->variants) {
    uint64_t size = OptionalSize(kVariantTypeName, variant.type_name.size()) +
                    OptionalSize(kVariantMetadata, variant.metadata_size);
    for (const Tensor& tensor : variant.tensors) {
      TP_TRY(nested_.emplace_back().Plan(tensor, inner, depth + 2));
      size += DelimitedSize(kVariantTensors, nested_.back().size());
    }
    object_sizes_.push_back(size);
  }
  while (!object_sizes_.empty() && object_sizes_.back() == 0) object_sizes_.pop_back();
  // A reader pads with empty elements, so the compact form can leave off those at the end.
  const uint64_t empties = tensor_->count - object_sizes_.size();
  const uint64_t typed_empties = storage == Storage::kCompact ? 0 : empties;
  const uint64_t kept = object_sizes_.size() + typed_empties;
  DataPlan typed{kept == 0 ? 0U : tensor_->dtype->field, kept, 0, 2 * typed_empties};
  DataPlan content{kTensorContent, tensor_->count, empties};
  for (const uint64_t size : object_sizes_) {
    typed.size += DelimitedSize(typed.field, size);
    content.payload += VarintSize(size) + size;
  }
  content.size = DelimitedSize(kTensorContent, content.payload);
  const bool is_typed =
      storage == Storage::kFields || (storage == Storage::kCompact && typed.size <= content.size);
  data_ = is_typed ? typed : content;
  return {};
}

void TensorWriter::Write(Output& out) const {
  WriteTensorHead(*tensor_->dtype, tensor_->shape, out);
  WritePadding(padding_, out);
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
  const auto size_of = [this](size_t i) { return i < object_sizes_.size() ? object_sizes_[i] : 0; };
  if (in_content) {
    out.BeginField(kTensorContent, data_.payload);
    for (size_t i = 0; i < data_.count; ++i) out.Varint(size_of(i));
  }
  auto nested = nested_.begin();
  for (size_t i = 0; i < data_.count; ++i) {
    if (!in_content) out.BeginField(data_.field, size_of(i));
    if (size_of(i) == 0) continue;
    if (tensor_->dtype->kind == Kind::kResource) {
      out.Append(EncodeResource(tensor_->resources[i]));
      continue;
    }
    const Variant& variant = tensor_->variants[i];
    if (!variant.type_name.empty()) out.BytesField(kVariantTypeName, variant.type_name);
    if (variant.metadata_size != 0) {
      out.BeginField(kVariantMetadata, variant.metadata_size);
      out.AppendArray(variant.metadata, variant.metadata_size);
    }
    for (size_t left = variant.tensors.size(); left > 0; --left, ++nested) {
      out.BeginField(kVariantTensors, nested->size());
      nested->Write(out);
    }
  }
}

}  // namespace tensorproto

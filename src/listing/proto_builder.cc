#include "listing/proto_builder.h"

#include "tensorflow/tensor_shape.pb.h"

namespace tensorproto {

void ProtoBuilder::Header(int32_t dtype, const Shape& shape) {
  constexpr uint32_t kDim = tensorflow::TensorShapeProto::kDimFieldNumber;
  constexpr uint32_t kSize = tensorflow::TensorShapeProto::Dim::kSizeFieldNumber;
  Varint(kDTypeField << 3);
  Varint(dtype);
  uint64_t shape_size = 0;
  for (const int64_t size : shape) shape_size += DelimitedSize(kDim, 1 + VarintSize(size));
  Begin(kTensorShape, shape_size);
  for (const int64_t size : shape) {
    Begin(kDim, 1 + VarintSize(size));
    Varint(kSize << 3);
    Varint(size);
  }
}

void ProtoBuilder::Begin(uint32_t number, uint64_t size) {
  Varint(number << 3 | static_cast<uint32_t>(WireType::kDelimited));
  Varint(size);
}

void ProtoBuilder::Varint(uint64_t value) {
  size_ += VarintSize(value);
  if (out_ != nullptr) out_->Varint(value);
}

void ProtoBuilder::Append(Range bytes) {
  size_ += bytes.size;
  if (out_ != nullptr && bytes.size != 0) out_->Append(reader_, bytes);
}

void ProtoBuilder::Append(std::string_view bytes) {
  size_ += bytes.size();
  if (out_ != nullptr) out_->Append(bytes);
}

void ProtoBuilder::Field(uint32_t number, Range bytes) {
  Begin(number, bytes.size);
  Append(bytes);
}

void ProtoBuilder::Field(uint32_t number, std::string_view bytes) {
  Begin(number, bytes.size());
  Append(bytes);
}

Status WrapAsProto(Reader& reader, int32_t dtype, const Shape& shape, TensorField number,
                   Handle* proto) {
  const auto write = [&](ProtoBuilder& out) {
    out.Header(dtype, shape);
    out.Field(number, Range{0, reader.size()});
    return Status();
  };
  return BuildProto(reader, write, proto);
}

}  // namespace tensorproto

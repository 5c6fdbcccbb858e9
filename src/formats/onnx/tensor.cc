#include "formats/onnx/tensor.h"

#include "core/tensor/strings.h"
#include "listing/proto_builder.h"

namespace tensorproto {
namespace {

// A typed field holds the bits of small floats, and bytes of packed elements, as integers.
const DType& StoredAs(const OnnxHeader& header) {
  const DType& dtype = *header.dtype;
  if (dtype.kind != Kind::kSmallFloat && !dtype.is_sub_byte()) return dtype;
  return *FindDType(dtype.width() == 2 ? tensorflow::DT_UINT16 : tensorflow::DT_UINT8);
}

// Restates the typed field as TensorFlow's, so that the one decoder and its kernels read it.
Status DecodeTyped(MessageView message, const OnnxHeader& header, const DecodeOptions& options,
                   Tensor* tensor, Warnings& warnings) {
  const DType& dtype = StoredAs(header);
  const uint64_t count = header.dtype->is_sub_byte() ? header.raw_size() : header.count;
  uint64_t size = 0;
  const auto write = [&](ProtoBuilder& out) {
    out.Header(dtype.number, {static_cast<int64_t>(count)});
    Fields field = message.fields();
    while (field.Next()) {
      if (field.Is(header.typed_field) || field.Is(header.typed_field, InfoOf(dtype.field).type))
        out.Field(dtype.field, field.payload());
    }
    size = out.size();
    return field.Finish();
  };
  Handle proto = kNoHandle;
  TP_TRY(BuildProto(message.reader(), write, &proto));
  Reader restated(proto, size);
  Header audited;
  uint64_t stored = 0;
  Warnings ignored;
  Status status = AuditTensor(restated, {0, size}, &audited, &stored, ignored);
  // Unlike TensorFlow, ONNX does not repeat the last value.
  if (status.ok() && stored != count) {
    return Fail(
        Code::kSizeMismatch, "expected {} for {} {}, found {}",
        {Plural(count, "stored value"), header.dtype->name, ShapeText(header.shape), stored});
  }
  if (status.ok()) {
    // Writers differ on whether bits are signed, so only a real integer can be out of range.
    const bool is_bits = &dtype != header.dtype;
    status = DecodeTensor(restated, {0, size},
                          {.strict = options.strict && !is_bits, .max_bytes = options.max_bytes},
                          tensor, is_bits ? ignored : warnings);
  }
  if (!status.ok()) status.error().offset = kNoOffset;  // It would be one in the restated bytes.
  return status;
}

Status DecodeRaw(Reader& reader, Range raw, bool copy, Tensor* tensor) {
  const ArrayType type = tensor->dtype->array;
  if (!copy) tensor->data = host::View(type, reader.array(), raw);
  if (tensor->data == kNoHandle) tensor->data = host::Clone(type, reader.array(), raw);
  if (tensor->data == kNoHandle) return OutOfMemory(raw.size);
  return tensor->dtype->has_spare_bits() ? CheckSpareBits(*tensor) : Status();
}

void WriteStrings(const Tensor& tensor, Output& out) {
  StringSizeStream sizes(tensor.data, tensor.count);
  for (uint64_t i = 0; i < tensor.count && !out.failed(); ++i) {
    const uint32_t size = sizes.Next();
    out.BeginField(OnnxTensor::kStringDataFieldNumber, size);
    if (size != 0) out.AppendArray(host::StringAt(tensor.data, i), size);
  }
}

}  // namespace

Status DecodeOnnx(MessageView message, const OnnxHeader& header, const DecodeOptions& options,
                  Tensor* tensor, Warnings& warnings) {
  const DType& dtype = *header.dtype;
  if (header.external) {
    return Fail(Code::kUnsupported,
                "the values are in the file {}; open() in tensorproto/files reads them from there",
                {Quote(header.external->location)});
  }
  if (options.dtype != nullptr && options.dtype != &dtype)
    return Fail(Code::kDTypeMismatch, "expected {}, found {}", {options.dtype->name, dtype.name});
  TP_TRY(Budget(options.max_bytes).Spend(header.count, dtype.width()));
  if (!header.raw) TP_TRY(DecodeTyped(message, header, options, tensor, warnings));
  tensor->dtype = &dtype;
  tensor->shape = header.shape;
  tensor->count = header.count;
  if (!dtype.is_sub_byte())
    return header.raw ? DecodeRaw(message.reader(), *header.raw, options.copy, tensor) : Status();
  if (header.raw) return Unpack(message.reader(), *header.raw, dtype, header.count, &tensor->data);
  Reader packed(tensor->data, header.raw_size());
  return Unpack(packed, {0, packed.size()}, dtype, header.count, &tensor->data);
}

Status EncodeOnnx(const Tensor& tensor, const std::string& name, Handle* bytes) {
  const DType& dtype = *tensor.dtype;
  const int32_t type = OnnxTypeOf(dtype);
  if (type == 0)
    return Fail(Code::kUnsupported, "expected a dtype that ONNX has, found {}", {dtype.name});
  if (tensor.dtype->has_spare_bits()) TP_TRY(CheckSpareBits(tensor));
  const bool is_string = dtype.kind == Kind::kString;
  const uint64_t raw_size = OnnxHeader{.dtype = &dtype, .count = tensor.count}.raw_size();

  uint64_t size = 1 + VarintSize(type);
  for (const int64_t dim : tensor.shape) size += 1 + VarintSize(dim);
  if (!name.empty()) size += DelimitedSize(OnnxTensor::kNameFieldNumber, name.size());
  if (is_string) {
    StringSizeStream sizes(tensor.data, tensor.count);
    for (uint64_t i = 0; i < tensor.count; ++i)
      size += DelimitedSize(OnnxTensor::kStringDataFieldNumber, sizes.Next());
  } else {
    size += DelimitedSize(OnnxTensor::kRawDataFieldNumber, raw_size);
  }
  TP_TRY(CheckEncodedSize(size));

  Output out(ArrayType::kUint8, size);
  for (const int64_t dim : tensor.shape) out.VarintField(OnnxTensor::kDimsFieldNumber, dim);
  out.VarintField(OnnxTensor::kDataTypeFieldNumber, type);
  if (is_string) WriteStrings(tensor, out);
  if (!name.empty()) {
    out.BeginField(OnnxTensor::kNameFieldNumber, name.size());
    out.Append(name);
  }
  if (!is_string) out.BeginField(OnnxTensor::kRawDataFieldNumber, raw_size);
  if (dtype.is_sub_byte()) {
    WritePacked(tensor, out);
  } else if (!is_string && raw_size != 0) {
    out.AppendArray(tensor.data, raw_size);
  }
  return out.Finish(bytes);
}

}  // namespace tensorproto

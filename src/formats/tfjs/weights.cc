#include "formats/tfjs/weights.h"

#include <cmath>

#include "core/tensor/strings.h"
#include "core/wire/numbers.h"
#include "listing/proto_builder.h"
#include "ops/numbers.h"

namespace tensorproto {
namespace {

constexpr uint64_t kLengthBytes = 4;

}  // namespace

Status Dequantize(const Tensor& stored, double scale, double min, const DType& dtype,
                  Tensor* result) {
  *result = {.dtype = &dtype, .shape = stored.shape, .count = stored.count};
  Output out(dtype.array, result->byte_size());
  for (DoubleBlocks blocks(stored); !out.failed() && blocks.Next();) {
    Doubles& values = blocks.values();
    for (size_t i = 0; i < blocks.count(); ++i) {
      const double value = values[i] * scale + min;
      // As Math.round does, a half goes up.
      values[i] = dtype.is_integer() ? std::floor(value + 0.5) : value;
    }
    const size_t size = blocks.count() * dtype.width();
    StoreDoubles(dtype, values.data(), blocks.count(), out.Reserve(size));
    out.Commit(size);
  }
  return out.Finish(&result->data);
}

uint64_t PassTfjsStrings(Reader& stored, uint64_t* count) {
  uint64_t at = 0;
  for (; *count != 0 && at + kLengthBytes <= stored.size(); --*count)
    at += kLengthBytes + ReadFixed<uint32_t>(stored, at);
  return at;
}

Status TfjsStringsToProto(Reader& stored, const Shape& shape, Handle* proto) {
  uint64_t count = 0;
  TP_TRY(CountElements(shape, &count));
  if (PassTfjsStrings(stored, &count) != stored.size() || count != 0)
    return Fail(Code::kSizeMismatch, "the lengths of its strings do not add up to its size");
  const auto write = [&](ProtoBuilder& out) {
    out.Header(tensorflow::DT_STRING, shape);
    for (Range string; string.end() < stored.size();) {
      string = {string.end() + kLengthBytes, ReadFixed<uint32_t>(stored, string.end())};
      out.Field(kStringVal, string);
    }
    return Status();
  };
  return BuildProto(stored, write, proto);
}

Status WriteTfjsStrings(const Tensor& tensor, Handle* stored) {
  uint64_t size = 0;
  StringSizeStream measured(tensor.data, tensor.count);
  for (uint64_t i = 0; i < tensor.count; ++i) size += kLengthBytes + measured.Next();
  TP_TRY(CheckEncodedSize(size));
  Output out(ArrayType::kUint8, size);
  StringSizeStream sizes(tensor.data, tensor.count);
  for (uint64_t i = 0; i < tensor.count && !out.failed(); ++i) {
    const uint32_t length = sizes.Next();
    out.Append(reinterpret_cast<const uint8_t*>(&length), kLengthBytes);
    if (length != 0) out.AppendArray(host::StringAt(tensor.data, i), length);
  }
  return out.Finish(stored);
}

}  // namespace tensorproto

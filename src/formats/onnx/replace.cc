#include "core/wire/output.h"
#include "formats/onnx/tensor.h"

namespace tensorproto {
namespace {

// The tag, and any length, that the new values get.
Status ChooseField(const OnnxHeader& header, bool is_attribute, uint32_t* number, WireType* type) {
  // A packed list of floats has the layout of raw data, so only its values need change.
  const bool has_fixed_width = InfoOf(header.dtype->field).type != WireType::kVarint &&
                               header.dtype->kind != Kind::kSmallFloat;
  if (!header.dtype->is_numeric() || (is_attribute && !has_fixed_width)) {
    return Fail(Code::kUnsupported, "its values are strings, or the integers of an attribute");
  }
  *number = has_fixed_width ? header.typed_field : uint32_t{OnnxTensor::kRawDataFieldNumber};
  *type = is_attribute && header.shape.empty() ? WireType::kFixed32 : WireType::kDelimited;
  return {};
}

}  // namespace

Status ReplaceOnnxValues(MessageView message, const OnnxHeader& header, bool is_attribute,
                         Handle raw, Handle* replaced) {
  uint32_t number = 0;
  WireType type{};
  TP_TRY(ChooseField(header, is_attribute, &number, &type));
  const uint32_t tag = number << 3 | static_cast<uint32_t>(type);
  const bool has_length = type == WireType::kDelimited;
  const uint64_t raw_size = header.raw_size();

  uint64_t size = VarintSize(tag) + (has_length ? VarintSize(raw_size) : 0) + raw_size;
  Fields measured = message.fields();
  while (measured.Next()) {
    if (measured.number() != header.typed_field) size += WholeField(measured).size;
  }
  TP_TRY(measured.Finish());

  Output out(ArrayType::kUint8, size);
  bool has_values = false;
  const auto write_values = [&] {
    if (std::exchange(has_values, true)) return;
    out.Varint(tag);
    if (has_length) out.Varint(raw_size);
    if (raw_size != 0) out.AppendArray(raw, raw_size);
  };
  for (Fields field = message.fields(); field.Next();) {
    if (field.number() == header.typed_field) {
      write_values();
    } else {
      out.Append(message.reader(), WholeField(field));
    }
  }
  write_values();
  return out.Finish(replaced);
}

}  // namespace tensorproto

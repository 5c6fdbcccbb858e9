#include <algorithm>
#include <array>

#include "core/wire/numbers.h"
#include "formats/onnx/tensor.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

namespace tf = tensorflow;
using Attribute = onnx::AttributeProto;

struct OnnxType {
  tf::DataType dtype;
  uint8_t field;
};

// By their numbers in ONNX, which start at 1.
constexpr std::array<OnnxType, 26> kTypes = {{
    {tf::DT_FLOAT, OnnxTensor::kFloatDataFieldNumber},
    {tf::DT_UINT8, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_INT8, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_UINT16, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_INT16, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_INT32, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_INT64, OnnxTensor::kInt64DataFieldNumber},
    {tf::DT_STRING, OnnxTensor::kStringDataFieldNumber},
    {tf::DT_BOOL, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_HALF, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_DOUBLE, OnnxTensor::kDoubleDataFieldNumber},
    {tf::DT_UINT32, OnnxTensor::kUint64DataFieldNumber},
    {tf::DT_UINT64, OnnxTensor::kUint64DataFieldNumber},
    {tf::DT_COMPLEX64, OnnxTensor::kFloatDataFieldNumber},
    {tf::DT_COMPLEX128, OnnxTensor::kDoubleDataFieldNumber},
    {tf::DT_BFLOAT16, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_FLOAT8_E4M3FN, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_FLOAT8_E4M3FNUZ, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_FLOAT8_E5M2, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_FLOAT8_E5M2FNUZ, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_UINT4, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_INT4, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_FLOAT4_E2M1FN, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_INVALID, 0},
    {tf::DT_UINT2, OnnxTensor::kInt32DataFieldNumber},
    {tf::DT_INT2, OnnxTensor::kInt32DataFieldNumber},
}};
// The one among those that TensorFlow lacks.
constexpr uint64_t kFloat8E8M0 = 24;

struct AttributeForm {
  uint64_t type;
  std::string_view constant_name;  // The attribute of a Constant node that has this type.
  tf::DataType dtype;
  uint8_t field;
};

constexpr std::array<AttributeForm, 6> kAttributeForms = {{
    {Attribute::FLOAT, "value_float", tf::DT_FLOAT, Attribute::kFFieldNumber},
    {Attribute::INT, "value_int", tf::DT_INT64, Attribute::kIFieldNumber},
    {Attribute::STRING, "value_string", tf::DT_STRING, Attribute::kSFieldNumber},
    {Attribute::FLOATS, "value_floats", tf::DT_FLOAT, Attribute::kFloatsFieldNumber},
    {Attribute::INTS, "value_ints", tf::DT_INT64, Attribute::kIntsFieldNumber},
    {Attribute::STRINGS, "value_strings", tf::DT_STRING, Attribute::kStringsFieldNumber},
}};

Status SetType(uint64_t type, OnnxHeader* header) {
  if (type == 0)
    return Fail(Code::kInvalidDType, "expected an ONNX tensor, found a message with no data_type");
  if (type > kTypes.size() || type == kFloat8E8M0) {
    return Fail(Code::kUnsupported, "expected a dtype that TensorFlow has, found ONNX's type {}",
                {type == kFloat8E8M0 ? Arg("FLOAT8E8M0") : Arg(type)});
  }
  header->dtype = DTypeOfOnnx(static_cast<int64_t>(type));
  header->typed_field = kTypes[type - 1].field;
  return {};
}

// The payload of a field of varints, packed or not.
Status ReadDims(Reader& reader, Range rest, Shape* shape) {
  for (uint64_t size = 0; rest.size != 0;) {
    if (!TakeVarint(reader, rest, &size))
      return FailAt(Code::kMalformed, rest.offset, "expected a size in dims, found a broken one");
    if (shape->size() <= kMaxRank) shape->push_back(static_cast<int64_t>(size));
  }
  return {};
}

Status ReadExternalEntry(MessageView entry, OnnxExternal* external) {
  std::string key;
  std::string value;
  TP_TRY(entry.Text(onnx::StringStringEntryProto::kKeyFieldNumber, &key));
  TP_TRY(entry.Text(onnx::StringStringEntryProto::kValueFieldNumber, &value));
  if (key == "location") external->location = value;
  if (key != "offset" && key != "length") return {};
  int64_t& number = key == "offset" ? external->offset : external->length.emplace();
  if (ParseInteger(value, &number) && number >= 0 && number <= kMaxSafeInteger) return {};
  return Fail(Code::kMalformed, "expected the {} of external data, found {}", {key, Quote(value)});
}

Status CheckRawSize(const OnnxHeader& header, uint64_t size) {
  if (header.dtype->kind == Kind::kString)
    return Fail(Code::kMalformed, "expected strings in string_data, found raw bytes");
  // ONNX's own reader lets packed tensors have bytes to spare.
  if (size == header.raw_size() || (header.dtype->is_sub_byte() && size > header.raw_size()))
    return {};
  return Fail(
      Code::kSizeMismatch, "expected {} for {} {}, found {}",
      {Plural(header.raw_size(), "byte"), header.dtype->name, ShapeText(header.shape), size});
}

// The numbers in one occurrence of a field: varints if `width` is 0.
uint64_t CountNumbers(Reader& reader, Range payload, uint64_t width) {
  if (width != 0) return payload.size / width;
  uint64_t count = 0;
  for (uint64_t value = 0; TakeVarint(reader, payload, &value);) ++count;
  return count;
}

}  // namespace

int32_t OnnxTypeOf(const DType& dtype) {
  const auto found = std::ranges::find(kTypes, dtype.number, &OnnxType::dtype);
  return found == kTypes.end() ? 0 : static_cast<int32_t>(found - kTypes.begin()) + 1;
}

const DType* DTypeOfOnnx(int64_t type) {
  return type < 1 || type > std::ssize(kTypes) ? nullptr : FindDType(kTypes[type - 1].dtype);
}

Status ReadOnnxHeader(MessageView tensor, OnnxHeader* header) {
  uint64_t type = 0;
  bool is_segment = false;
  bool is_external = false;
  OnnxExternal external;
  Fields field = tensor.fields();
  while (field.Next()) {
    if (field.Is(OnnxTensor::kDimsFieldNumber) ||
        field.Is(OnnxTensor::kDimsFieldNumber, WireType::kVarint))
      TP_TRY(ReadDims(tensor.reader(), field.payload(), &header->shape));
    if (field.Is(OnnxTensor::kDataTypeFieldNumber, WireType::kVarint)) type = field.value();
    if (field.Is(OnnxTensor::kDataTypeFieldNumber)) {
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected an ONNX tensor, found another message; decode reads TensorFlow's "
                    "TensorProto, and open an ONNX model");
    }
    if (field.Is(OnnxTensor::kSegmentFieldNumber)) is_segment = true;
    if (field.Is(OnnxTensor::kNameFieldNumber))
      TP_TRY(tensor.At(field.payload()).AsText(&header->name));
    if (field.Is(OnnxTensor::kRawDataFieldNumber)) header->raw = field.payload();
    if (field.Is(OnnxTensor::kExternalDataFieldNumber))
      TP_TRY(ReadExternalEntry(tensor.At(field.payload()), &external));
    if (field.Is(OnnxTensor::kDataLocationFieldNumber, WireType::kVarint))
      is_external = field.value() == OnnxTensor::EXTERNAL;
  }
  TP_TRY(field.Finish());
  if (Status counted = CountElements(header->shape, &header->count); !counted.ok()) {
    header->shape.clear();
    return counted;
  }
  if (is_segment) {
    return Fail(Code::kUnsupported,
                "expected a whole ONNX tensor, found a segment of one, or a sequence or optional");
  }
  TP_TRY(SetType(type, header));
  if (is_external) {
    header->external = external;
    return CheckRawSize(*header, external.length.value_or(header->raw_size()));
  }
  if (header->dtype->kind == Kind::kString) header->raw.reset();
  return header->raw ? CheckRawSize(*header, header->raw->size) : Status();
}

Status ReadOnnxAttribute(MessageView attribute, OnnxHeader* header) {
  std::string name;
  uint64_t type = 0;
  TP_TRY(attribute.Text(Attribute::kNameFieldNumber, &name));
  TP_TRY(attribute.Varint(Attribute::kTypeFieldNumber, &type));
  const auto form = type == Attribute::UNDEFINED
                        ? std::ranges::find(kAttributeForms, name, &AttributeForm::constant_name)
                        : std::ranges::find(kAttributeForms, type, &AttributeForm::type);
  if (form == kAttributeForms.end())
    return Fail(Code::kUnsupported, "expected a constant's value, found {}", {Quote(name)});
  header->dtype = FindDType(form->dtype);
  header->typed_field = form->field;
  const uint64_t width = form->dtype == tf::DT_FLOAT ? sizeof(float) : 0;
  Fields field = attribute.fields();
  while (field.Next()) {
    if (field.number() != form->field) continue;
    const bool is_string = form->dtype == tf::DT_STRING;
    header->count += is_string ? 1 : CountNumbers(attribute.reader(), field.payload(), width);
  }
  if (form->constant_name.ends_with('s')) header->shape = {static_cast<int64_t>(header->count)};
  TP_TRY(field.Finish());
  return CountElements(header->shape, &header->count);
}

}  // namespace tensorproto

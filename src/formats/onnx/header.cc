#include <algorithm>
#include <array>

#include "formats/onnx/tensor.h"
#include "tensorflow/types.pb.h"
#include "wire/numbers.h"

namespace tensorproto {
namespace {

namespace tf = tensorflow;

struct OnnxType {
  tf::DataType dtype;
  OnnxField field;
};

// By their numbers in ONNX, which start at 1.
constexpr std::array<OnnxType, 22> kTypes = {{
    {tf::DT_FLOAT, kOnnxFloatData},         {tf::DT_UINT8, kOnnxInt32Data},
    {tf::DT_INT8, kOnnxInt32Data},          {tf::DT_UINT16, kOnnxInt32Data},
    {tf::DT_INT16, kOnnxInt32Data},         {tf::DT_INT32, kOnnxInt32Data},
    {tf::DT_INT64, kOnnxInt64Data},         {tf::DT_STRING, kOnnxStringData},
    {tf::DT_BOOL, kOnnxInt32Data},          {tf::DT_HALF, kOnnxInt32Data},
    {tf::DT_DOUBLE, kOnnxDoubleData},       {tf::DT_UINT32, kOnnxUint64Data},
    {tf::DT_UINT64, kOnnxUint64Data},       {tf::DT_COMPLEX64, kOnnxFloatData},
    {tf::DT_COMPLEX128, kOnnxDoubleData},   {tf::DT_BFLOAT16, kOnnxInt32Data},
    {tf::DT_FLOAT8_E4M3FN, kOnnxInt32Data}, {tf::DT_FLOAT8_E4M3FNUZ, kOnnxInt32Data},
    {tf::DT_FLOAT8_E5M2, kOnnxInt32Data},   {tf::DT_FLOAT8_E5M2FNUZ, kOnnxInt32Data},
    {tf::DT_UINT4, kOnnxInt32Data},         {tf::DT_INT4, kOnnxInt32Data},
}};
// The types that follow those.
constexpr std::array kLackedTypes = {"FLOAT4E2M1", "FLOAT8E8M0", "UINT2", "INT2"};

Status SetType(uint64_t type, OnnxHeader* header) {
  if (type == 0)
    return Fail(Code::kInvalidDType, "expected an ONNX tensor, found a message with no data_type");
  if (type > kTypes.size()) {
    const uint64_t lacked = type - kTypes.size() - 1;
    return Fail(Code::kUnsupported, "expected a dtype that TensorFlow has, found ONNX's type {}",
                {lacked < kLackedTypes.size() ? Arg(kLackedTypes[lacked]) : Arg(type)});
  }
  header->dtype = FindDType(kTypes[type - 1].dtype);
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
  TP_TRY(entry.Text(1, &key));
  TP_TRY(entry.Text(2, &value));
  if (key == "location") external->location = value;
  if (key != "offset" && key != "length") return {};
  int64_t& number = key == "offset" ? external->offset : external->length.emplace();
  if (ParseInteger(value, &number) && number >= 0 && number <= kMaxSafeInteger) return {};
  return Fail(Code::kMalformed, "expected the {} of external data, found {}", {key, Quote(value)});
}

Status CheckRawSize(const OnnxHeader& header, uint64_t size) {
  if (header.dtype->kind == Kind::kString)
    return Fail(Code::kMalformed, "expected strings in string_data, found raw bytes");
  // ONNX's own reader lets 4-bit tensors have bytes to spare.
  if (size == header.raw_size() || (header.dtype->bits == 4 && size > header.raw_size())) return {};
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

Status ReadOnnxHeader(MessageView tensor, OnnxHeader* header) {
  uint64_t type = 0;
  bool is_segment = false;
  bool is_external = false;
  OnnxExternal external;
  Fields field = tensor.fields();
  while (field.Next()) {
    if (field.Is(kOnnxDims) || field.Is(kOnnxDims, WireType::kVarint))
      TP_TRY(ReadDims(tensor.reader(), field.payload(), &header->shape));
    if (field.Is(kOnnxDataType, WireType::kVarint)) type = field.value();
    if (field.Is(kOnnxDataType)) {
      return FailAt(Code::kWrongFormat, field.start(),
                    "expected an ONNX tensor, found another message; decode reads TensorFlow's "
                    "TensorProto, and open an ONNX model");
    }
    if (field.Is(kOnnxSegment)) is_segment = true;
    if (field.Is(kOnnxName)) TP_TRY(tensor.At(field.payload()).AsText(&header->name));
    if (field.Is(kOnnxRawData)) header->raw = field.payload();
    if (field.Is(kOnnxExternalData))
      TP_TRY(ReadExternalEntry(tensor.At(field.payload()), &external));
    if (field.Is(kOnnxDataLocation, WireType::kVarint)) is_external = field.value() == 1;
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
  struct Form {
    std::string_view name;
    tf::DataType dtype;
    uint8_t field;
  };
  static constexpr std::array<Form, 6> kForms = {{{"value_float", tf::DT_FLOAT, 2},
                                                  {"value_int", tf::DT_INT64, 3},
                                                  {"value_string", tf::DT_STRING, 4},
                                                  {"value_floats", tf::DT_FLOAT, 7},
                                                  {"value_ints", tf::DT_INT64, 8},
                                                  {"value_strings", tf::DT_STRING, 9}}};
  std::string name;
  TP_TRY(attribute.Text(1, &name));
  const auto form = std::ranges::find(kForms, name, &Form::name);
  if (form == kForms.end())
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
  if (name.ends_with('s')) header->shape = {static_cast<int64_t>(header->count)};
  TP_TRY(field.Finish());
  return CountElements(header->shape, &header->count);
}

}  // namespace tensorproto

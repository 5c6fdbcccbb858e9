#include "formats/npy/descr.h"

#include <string>
#include <utility>

#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

constexpr int kMaxFieldDepth = 32;

const DType* FindNumeric(char kind, int64_t size) {
  // Of ml_dtypes' types, only this one calls itself a float.
  if (kind == 'f' && size == 1) return FindDType(tensorflow::DT_FLOAT8_E5M2);
  // NumPy's integers are the plain ones, not the quantized.
  for (int32_t number = 1; const DType* dtype = FindDType(number); ++number) {
    if (dtype->is_numeric() && NpyKind(*dtype) == kind && dtype->name[0] != 'q' &&
        static_cast<int64_t>(dtype->width()) == size) {
      return dtype;
    }
  }
  return nullptr;
}

Status Malformed() { return Fail(Code::kMalformed, "expected a NumPy dtype"); }

std::string RefusalOf(char kind, std::string_view code) {
  if (kind == 'M' || kind == 'm') {
    return Format(
        "expected numbers or strings, found NumPy's {} ({}): save them with astype('int64')",
        {kind == 'M' ? "datetime64 dates" : "timedelta64 durations", Quote(code)});
  }
  if (kind == 'V') {
    return Format(
        "expected a stated dtype, found bare bytes ({}), as which NumPy saves bfloat16 and "
        "float8: name the dtype when you read it, or save it with astype('float32')",
        {Quote(code)});
  }
  return Format(
      "expected a NumPy dtype that TensorFlow has, found {}: convert the array with astype()",
      {Quote(code)});
}

Status ReadCode(std::string_view code, NpyField* field) {
  std::string_view rest = code;
  field->is_big_endian = rest.starts_with('>');
  if (rest.find_first_of("<>|=") == 0) rest.remove_prefix(1);
  const char kind = rest.empty() ? '?' : rest[0];
  if (kind == 'O') {
    return Fail(Code::kUnsupported,
                "expected an array of numbers or strings, found one of Python objects, which is "
                "stored as a pickle and is not safe to load: convert it with astype() and save it "
                "with allow_pickle=False");
  }
  Literal digits(rest.substr(rest.empty() ? 0 : 1));
  int64_t size = 0;
  if (!digits.TakeNumber(&size)) return Fail(Code::kUnsupported, "{}", {RefusalOf('?', code)});
  field->is_void = kind == 'V';
  field->is_unicode = kind == 'U';
  field->element_size = size * (field->is_unicode ? 4 : 1);
  if (kind != '\0' && digits.AtEnd()) {
    field->dtype =
        kind == 'S' || kind == 'U' ? FindDType(tensorflow::DT_STRING) : FindNumeric(kind, size);
  }
  if (field->dtype == nullptr) field->refusal = RefusalOf(kind, code);
  return {};
}

// Gives the field the next `size` bytes of an item.
Status Place(NpyField field, uint64_t size, NpyHeader* header) {
  if (size > kMaxSafeInteger - header->item_size) {
    return Fail(Code::kLimitExceeded, "expected an item below 2^53 bytes, found a larger one");
  }
  field.place = {header->item_size, size};
  header->item_size += size;
  header->fields.push_back(std::move(field));
  return {};
}

Status ReadFields(Literal& literal, const std::string& prefix, int depth, NpyHeader* header);

// A field is (name, dtype) or (name, dtype, shape), and its name may be (title, name).
Status ReadField(Literal& literal, const std::string& prefix, int depth, NpyHeader* header) {
  std::string_view name;
  const bool has_title = literal.Take("(");
  if (has_title && !(literal.TakeString(&name) && literal.Take(","))) return Malformed();
  if (!literal.TakeString(&name) || (has_title && !literal.Take(")")) || !literal.Take(","))
    return Malformed();

  NpyField field{.name = prefix + std::string(name)};
  const size_t first_nested = header->fields.size();
  const uint64_t start = header->item_size;
  const bool is_nested = literal.Take("[");
  if (is_nested) {
    TP_TRY(ReadFields(literal, field.name + ".", depth + 1, header));
  } else {
    std::string_view code;
    if (!literal.TakeString(&code)) return Malformed();
    TP_TRY(ReadCode(code, &field));
  }
  if (literal.Take(",") && !literal.TakeShape(&field.shape)) return Malformed();
  if (!literal.Take(")")) return Malformed();
  if (is_nested && field.shape.empty()) return {};

  if (is_nested) {
    field.refusal =
        "expected a field of one dtype, found an array of structures: save its fields apart";
    field.element_size = std::exchange(header->item_size, start) - start;
    header->fields.resize(first_nested);
  }
  uint64_t count = 0;
  TP_TRY(CountElements(field.shape, &count));
  const bool is_padding = name.empty() && field.is_void;
  const uint64_t size = SaturatingProduct(count, field.element_size);
  TP_TRY(Place(std::move(field), size, header));
  if (is_padding) header->fields.pop_back();
  return {};
}

// The opening bracket has been taken.
Status ReadFields(Literal& literal, const std::string& prefix, int depth, NpyHeader* header) {
  if (depth > kMaxFieldDepth) {
    return Fail(Code::kLimitExceeded, "its fields nest deeper than the limit of {}",
                {kMaxFieldDepth});
  }
  while (literal.Take("(")) {
    TP_TRY(ReadField(literal, prefix, depth, header));
    if (!literal.Take(",")) break;
  }
  return literal.Take("]") ? Status() : Malformed();
}

}  // namespace

char NpyKind(const DType& dtype) {
  switch (dtype.kind) {
    case Kind::kBool:
      return 'b';
    case Kind::kSigned:
      return 'i';
    case Kind::kUnsigned:
      return 'u';
    case Kind::kComplex:
      return 'c';
    default:
      return dtype.kind == Kind::kFloat || dtype.number == tensorflow::DT_HALF ? 'f' : '\0';
  }
}

Status ReadNpyDescr(Literal& literal, NpyHeader* header) {
  if (literal.Take("[")) return ReadFields(literal, "", 0, header);
  std::string_view code;
  NpyField field;
  if (!literal.TakeString(&code)) return Malformed();
  TP_TRY(ReadCode(code, &field));
  // There is no other field to save by going on.
  if (field.dtype == nullptr && !field.is_void)
    return Fail(Code::kUnsupported, "{}", {field.refusal});
  const uint64_t size = field.element_size;
  return Place(std::move(field), size, header);
}

}  // namespace tensorproto

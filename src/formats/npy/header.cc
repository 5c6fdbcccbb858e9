// The header of an .npy file, which is a Python dictionary literal.
#include <algorithm>
#include <string>

#include "base/limits.h"
#include "formats/npy/npy.h"
#include "tensorflow/types.pb.h"
#include "wire/numbers.h"

namespace tensorproto {
namespace {

// What a version 1 file can have. Only record types, which are not tensors, need more.
constexpr uint64_t kMaxHeaderEnd = uint64_t{1} << 16;

class Literal {
 public:
  explicit Literal(std::string_view text) : rest_(text) {}

  bool Take(std::string_view token) {
    SkipSpace();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool TakeString(std::string_view* text) {
    Take("u");  // Python 2.
    const char quote = Take("'") ? '\'' : Take("\"") ? '"' : '\0';
    const size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) return false;
    *text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return true;
  }

  bool TakeNumber(int64_t* number) {
    SkipSpace();
    const size_t before = rest_.size();
    for (*number = 0; !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9';
         rest_.remove_prefix(1)) {
      *number = std::min(*number * 10 + (rest_[0] - '0'), kMaxSafeInteger + 1);
    }
    return rest_.size() != before;
  }

  bool TakeShape(Shape* shape) {
    shape->clear();
    if (!Take("(")) return false;
    for (int64_t size = 0; TakeNumber(&size);) {
      shape->push_back(size);
      Take("L");  // Python 2.
      if (!Take(",")) break;
    }
    return Take(")");
  }

  bool AtEnd() {
    SkipSpace();
    return rest_.empty();
  }

 private:
  void SkipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  std::string_view rest_;
};

const DType* FindNumeric(char kind, int64_t size) {
  // NumPy's integers are the plain ones, not the quantized.
  for (int32_t number = 1; const DType* dtype = FindDType(number); ++number) {
    if (dtype->is_numeric() && NpyKind(*dtype) == kind && dtype->name[0] != 'q' &&
        static_cast<int64_t>(dtype->width()) == size) {
      return dtype;
    }
  }
  return nullptr;
}

Status ReadDescr(std::string_view descr, NpyHeader* header) {
  std::string_view rest = descr;
  header->is_big_endian = rest.starts_with('>');
  if (rest.find_first_of("<>|=") == 0) rest.remove_prefix(1);
  const char kind = rest.empty() ? '?' : rest[0];
  if (kind == 'O') {
    return Fail(Code::kUnsupported,
                "expected an array of numbers or strings, found one of Python objects, which is "
                "stored as a pickle and is not safe to load: convert it with astype() and save it "
                "with allow_pickle=False");
  }
  Literal digits(rest.substr(rest.empty() ? 0 : 1));
  if (int64_t size = 0; kind != '\0' && digits.TakeNumber(&size) && digits.AtEnd()) {
    header->is_unicode = kind == 'U';
    header->item_size = size * (header->is_unicode ? 4 : 1);
    header->dtype =
        kind == 'S' || kind == 'U' ? FindDType(tensorflow::DT_STRING) : FindNumeric(kind, size);
  }
  if (header->dtype != nullptr) return {};
  return Fail(
      Code::kUnsupported,
      "expected a NumPy dtype that TensorFlow has, found {}: convert the array with astype()",
      {Quote(descr)});
}

Status ReadDictionary(std::string_view text, NpyHeader* header) {
  Literal literal(text);
  std::string_view descr;
  uint32_t seen = 0;
  bool good = literal.Take("{");
  for (std::string_view key; good && literal.TakeString(&key);) {
    good = literal.Take(":");
    if (key == "descr") {
      if (literal.Take("[")) {
        return Fail(Code::kUnsupported,
                    "expected an array of one dtype, found a structured one: save each field as "
                    "an array of its own");
      }
      good = good && literal.TakeString(&descr);
      seen |= 1;
    } else if (key == "fortran_order") {
      header->is_fortran = literal.Take("True");
      good = good && (header->is_fortran || literal.Take("False"));
      seen |= 2;
    } else {
      good = good && key == "shape" && literal.TakeShape(&header->shape);
      seen |= 4;
    }
    if (!literal.Take(",")) break;
  }
  if (good && seen == 7 && literal.Take("}") && literal.AtEnd()) return ReadDescr(descr, header);
  return Fail(Code::kMalformed,
              "expected an .npy header with descr, fortran_order and shape, found {}",
              {Quote(text, 100)});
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

Status ReadNpyHeader(Reader& head, uint64_t file_size, NpyHeader* header) {
  const std::string start = head.ReadString({0, std::min<uint64_t>(head.size(), 12)});
  if (!start.starts_with(kNpyMagic)) {
    return Fail(Code::kWrongFormat, "expected the magic number of an .npy file, found {}",
                {Quote(start)});
  }
  const auto cut = [file_size](const char* part, uint64_t size) {
    return Fail(Code::kTruncated,
                "the .npy file is cut short: expected {} bytes up to the end of its {}, found {}; "
                "copy or save it again",
                {std::min<uint64_t>(size, INT64_MAX), part, file_size});
  };
  if (start.size() < 12) return cut("header", 12);
  const auto version = static_cast<uint8_t>(start[6]);
  if (version < 1 || version > 3) {
    return Fail(Code::kUnsupported, "expected .npy version 1, 2 or 3, found {}", {version});
  }
  const Range text = version == 1 ? Range{10, ReadFixed<uint16_t>(head, 8)}
                                  : Range{12, ReadFixed<uint32_t>(head, 8)};
  if (text.end() > file_size) return cut("header", text.end());
  if (text.end() > std::min(head.size(), kMaxHeaderEnd)) {
    return Fail(Code::kLimitExceeded, "the .npy header has {} bytes; the limit is {}",
                {text.end(), kMaxHeaderEnd});
  }
  TP_TRY(ReadDictionary(head.ReadString(text), header));
  header->data_offset = text.end();
  uint64_t count = 0;
  TP_TRY(CountElements(header->shape, &count));
  const uint64_t size = SaturatingProduct(count, header->item_size);
  if (size > file_size - text.end()) return cut("data", std::max(size, size + text.end()));
  header->data_size = size;
  return {};
}

}  // namespace tensorproto

#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <deque>
#include <span>
#include <utility>

#include "core/kernels/integers.h"
#include "core/tensor/strings.h"
#include "core/tensor/windows.h"
#include "formats/serving/rest.h"
#include "text/decimal.h"

namespace tensorproto {
namespace {

// The longest string that V8 can make, rounded down.
constexpr size_t kMaxJsonBytes = 500 << 20;

// The most numbers in a row that is written at once, such as a pixel.
constexpr size_t kShortRow = 16;

Status CheckJsonSize(uint64_t size) {
  if (size <= kMaxJsonBytes) return {};
  return Fail(Code::kLimitExceeded, "the JSON would pass the limit of {} bytes; use gRPC",
              {kMaxJsonBytes});
}

// Gathers short pieces before they go into the string, whose own appends cost more than a number.
class JsonWriter {
 public:
  explicit JsonWriter(std::string* json) : json_(*json) {}

  // Room for a short row.
  char* Reserve() {
    if (used_ > kPiece) [[unlikely]]
      Flush();
    return piece_.data() + used_;
  }
  void Commit(const char* end) { used_ = end - piece_.data(); }
  void Put(char mark) {
    *Reserve() = mark;
    ++used_;
  }
  void Append(std::string_view text) {
    Flush();
    json_.append(text);
  }
  void String(std::string_view text);
  void Flush() {
    json_.append(piece_.data(), used_);
    used_ = 0;
  }
  size_t size() const { return json_.size() + used_; }

 private:
  static constexpr size_t kPiece = 16384;

  std::string& json_;
  size_t used_ = 0;
  std::array<char, kPiece + (kShortRow + 1) * kMaxNumberText> piece_;
};

[[clang::minsize]] void JsonWriter::String(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  Put('"');
  for (const char letter : text) {
    const auto byte = static_cast<uint8_t>(letter);
    if (byte < ' ') {
      for (const char part : {'\\', 'u', '0', '0', kHex[byte >> 4], kHex[byte & 15]}) Put(part);
      continue;
    }
    if (letter == '"' || letter == '\\') Put('\\');
    Put(letter);
  }
  Put('"');
}

// Writes one tensor's elements in order, over one call or, by rows, several.
class ValueWriter {
 public:
  ValueWriter(const NamedTensor& named, JsonWriter& out)
      : tensor_(named.tensor),
        out_(out),
        // Text under the name "b64" would be taken for base64.
        is_binary_(named.name.ends_with("_bytes") || named.name == "b64") {
    if (tensor_.dtype->is_numeric()) windows_.emplace(tensor_, tensor_.count, kWindow);
  }

  // Writes the next array that spans the axes from `axis` on.
  [[gnu::noinline]] Status Write(size_t axis) {
    if (axis == tensor_.shape.size()) return Element();
    if (axis + 1 == tensor_.shape.size()) return Row();
    const bool holds_rows = axis + 2 == tensor_.shape.size();
    out_.Put('[');
    for (int64_t i = 0; i < tensor_.shape[axis]; ++i) {
      if (i != 0) out_.Put(',');
      if (holds_rows && TryShortRow()) continue;
      TP_TRY(Write(axis + 1));
    }
    out_.Put(']');
    return CheckJsonSize(out_.size());
  }

 private:
  static constexpr size_t kWindow = 1024;

  Status Row() {
    out_.Put('[');
    for (int64_t i = 0; i < tensor_.shape.back(); ++i) {
      if (i != 0) out_.Put(',');
      TP_TRY(Element());
    }
    out_.Put(']');
    return CheckJsonSize(out_.size());
  }

  // Writes a row of floats that lies inside the window, without a call for each.
  [[gnu::always_inline]] bool TryShortRow() {
    const auto length = static_cast<uint64_t>(tensor_.shape.back());
    if (length == 0 || length > kShortRow || next_ + length > floats_.size()) return false;
    char* to = out_.Reserve();
    char mark = '[';
    for (const FloatDigits& number : std::span(floats_).subspan(next_, length)) {
      *to = std::exchange(mark, ',');
      to = PrintFloat(number, to + 1);
    }
    next_ += length;
    *to = ']';
    out_.Commit(to + 1);
    return true;
  }

  [[gnu::always_inline]] Status Element() {
    if (!windows_) return String();
    Windows& windows = *windows_;
    if (next_ == windows.count()) TP_TRY(NextWindow(windows));
    out_.Commit(Number(windows.bytes(), next_++, out_.Reserve()));
    return {};
  }

  [[gnu::noinline]] Status NextWindow(Windows& windows) {
    windows.Next();
    next_ = 0;
    if (tensor_.dtype->array == ArrayType::kFloat32) {
      floats_.resize(windows.count());
      FindDigits(windows.bytes(), floats_.size(), floats_.data());
    }
    return CheckJsonSize(out_.size());
  }

  [[gnu::always_inline]] char* Number(const uint8_t* window, size_t index, char* to) const {
    if (!floats_.empty()) return PrintFloat(floats_[index], to);
    const DType& dtype = *tensor_.dtype;
    const uint8_t* const element = window + index * dtype.width();
    if (dtype.array == ArrayType::kFloat64) return PrintDouble(Load<double>(element), to);
    if (dtype.kind == Kind::kBool)
      return std::ranges::copy(std::string_view(*element != 0 ? "true" : "false"), to).out;
    int64_t value = 0;
    LoadIntegers(dtype.array, element, 1, &value);
    const bool is_negative = dtype.kind == Kind::kSigned && value < 0;
    const auto bits = static_cast<uint64_t>(value);
    return PrintInteger(is_negative ? 0 - bits : bits, is_negative, to);
  }

  template <typename Value>
  static Value Load(const uint8_t* element) {
    Value value;
    std::memcpy(&value, element, sizeof value);
    return value;
  }

  [[gnu::noinline, clang::minsize]] Status String() {
    const uint64_t size = StringSize(tensor_.data, next_);
    TP_TRY(CheckJsonSize(out_.size() + size));
    const std::string bytes =
        Reader(host::StringAt(tensor_.data, next_++), size).ReadString({0, size});
    if (!is_binary_ && IsUtf8(bytes)) {
      out_.String(bytes);
    } else {
      std::string base64;
      google::protobuf::Base64Escape(bytes, &base64);
      out_.Append(R"({"b64":")" + base64 + R"("})");
    }
    return CheckJsonSize(out_.size());
  }

  const Tensor& tensor_;
  JsonWriter& out_;
  bool is_binary_;
  std::optional<Windows> windows_;
  std::vector<FloatDigits> floats_;  // The window's, if the tensor is of float32.
  size_t next_ = 0;                  // In the window, or among the strings.
};

// `first` is the request's first tensor.
[[clang::minsize]] Status CheckWritable(const Tensor& tensor, const Tensor& first,
                                        RestLayout layout) {
  const Shape& shape = tensor.shape;
  TP_TRY(CheckRestDType(*tensor.dtype));
  if (tensor.dtype->has_spare_bits()) TP_TRY(CheckSpareBits(tensor));
  TP_TRY(CheckJsonSize(SaturatingProduct(tensor.count, 2)));
  if (!shape.empty() && std::find(shape.begin(), shape.end() - 1, 0) != shape.end() - 1) {
    return Fail(Code::kInvalidShape,
                "expected a shape that JSON can hold, found {}, whose sizes after the 0 would be "
                "lost; use gRPC",
                {ShapeText(shape)});
  }
  if (!layout.by_row || (!shape.empty() && shape[0] != 0 && shape[0] == first.shape[0])) return {};
  return Fail(Code::kInvalidShape,
              "expected the same number of rows in every input, and at least one, found the shape "
              "{}; use the columnar layout",
              {ShapeText(shape)});
}

}  // namespace

[[clang::minsize]] Status CheckRestDType(const DType& dtype) {
  constexpr std::array<std::string_view, 11> kCarried = {"float32", "float64", "int8",  "int16",
                                                         "int32",   "int64",   "uint8", "uint32",
                                                         "uint64",  "bool",    "string"};
  if (std::ranges::find(kCarried, dtype.name) != kCarried.end()) return {};
  return Fail(Code::kUnsupported, "TF Serving's REST API cannot carry {}; use gRPC", {dtype.name});
}

[[clang::minsize]] Status WriteRestTensors(const std::vector<NamedTensor>& tensors,
                                           RestLayout layout, std::string* json) {
  JsonWriter out(json);
  std::deque<ValueWriter> writers;
  for (const NamedTensor& named : tensors) {
    TP_TRY(InEntry("input", named.name, CheckWritable(named.tensor, tensors[0].tensor, layout)));
    writers.emplace_back(named, out);
  }
  const auto write_all = [&](size_t axis) -> Status {
    if (layout.is_named) out.Put('{');
    for (size_t i = 0; i < tensors.size(); ++i) {
      if (i != 0) out.Put(',');
      if (layout.is_named) {
        out.String(tensors[i].name);
        out.Put(':');
      }
      TP_TRY(writers[i].Write(axis));
    }
    if (layout.is_named) out.Put('}');
    return {};
  };
  if (layout.by_row) {
    if (tensors.empty()) return Fail(Code::kInvalidArgument, "expected an input, found none");
    for (int64_t row = 0; row < tensors[0].tensor.shape[0]; ++row) {
      out.Put(row == 0 ? '[' : ',');
      TP_TRY(write_all(1));
    }
    out.Put(']');
  } else {
    TP_TRY(write_all(0));
  }
  out.Flush();
  return {};
}

}  // namespace tensorproto

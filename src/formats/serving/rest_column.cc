#include "formats/serving/rest_column.h"

#include <google/protobuf/stubs/strutil.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "core/wire/output.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {
namespace {

// What a string's place in the list and its view are taken to cost.
constexpr uint64_t kBytesPerString = 128;
constexpr size_t kLeastRoom = 64;

Status Ragged(JsonCursor& json, size_t axis) {
  return FailAt(Code::kInvalidShape, json.offset(), "the arrays are ragged at depth {}", {axis});
}

Status Adopt(ArrayType type, const void* from, size_t size, Handle* array) {
  *array = host::Adopt(type, static_cast<const uint8_t*>(from), size);
  return *array == kNoHandle ? OutOfMemory(size) : Status();
}

bool TakeBase64Key(JsonCursor& json) {
  return json.Take('{') && json.Take("\"b64\"") && json.Take(':') && json.Peek() == '"';
}

}  // namespace

bool IsAtBase64(JsonCursor& json) {
  const uint64_t start = json.offset();
  const bool is_base64 = TakeBase64Key(json) && json.SkipValue().ok() && json.Take('}');
  json.Rewind(start);
  return is_base64;
}

[[gnu::noinline]] Status RestColumn::Read(JsonCursor& json, size_t axis) {
  const char next = json.Peek();
  if (next == '[') return ReadArray(json, axis);
  if (rank_ == kUnknownRank) rank_ = axis;
  if (axis != rank_ && next != 0) return Ragged(json, axis);
  if (dtype_ == nullptr) {
    const bool is_string = next == '"' || next == '{';
    const bool is_bool = next == 't' || next == 'f';
    dtype_ = FindDType(is_bool ? tensorflow::DT_BOOL : tensorflow::DT_INT64);
    if (is_string) dtype_ = FindDType(tensorflow::DT_STRING);
  }
  if (dtype_->kind == Kind::kString) return ReadString(json);
  if (dtype_->kind != Kind::kBool) return ReadNumber(json);
  if (json.Take("true")) return Store(1);
  return json.Take("false") ? Store(0) : json.Unexpected("true or false", Code::kDTypeMismatch);
}

Status RestColumn::ReadArray(JsonCursor& json, size_t axis) {
  if (axis >= rank_) return Ragged(json, axis);
  if (axis == kMaxRank) {
    return FailAt(Code::kInvalidShape, json.offset(), "expected arrays nested at most {} deep",
                  {kMaxRank});
  }
  if (shape_.size() <= axis) shape_.resize(axis + 1, kUnknownSize);
  int64_t size = 0;
  TP_TRY(json.EachItem([&] {
    ++size;
    TP_TRY(Read(json, axis + 1));
    return rank_ == axis + 1 && dtype_ != nullptr && dtype_->kind == Kind::kFloat
               ? ReadMoreFloats(json, &size)
               : Status();
  }));
  if (rank_ == kUnknownRank) rank_ = axis + 1;
  if (shape_[axis] == kUnknownSize) shape_[axis] = size;
  return shape_[axis] == size ? Status() : Ragged(json, axis);
}

Status RestColumn::ReadMoreFloats(JsonCursor& json, int64_t* size) {
  const size_t width = dtype_->width();
  const size_t before = count_;
  json.PassMoreNumbers([&](const Decimal& number) {
    uint64_t bits = 0;
    if (!ToBits(number, &bits)) return false;
    Append(bits, width);
    return true;
  });
  *size += static_cast<int64_t>(count_ - before);
  return budget_.Spend(count_ - before, width);
}

[[clang::minsize]] Status RestColumn::ReadString(JsonCursor& json) {
  const uint64_t start = json.offset();
  const size_t offset = bytes_.size();
  if (json.Peek() == '"') {
    TP_TRY(json.ReadString(&bytes_));
  } else {
    std::string base64;
    std::string decoded;
    const bool has_key = TakeBase64Key(json);
    if (has_key) TP_TRY(json.ReadString(&base64));
    if (!has_key || !json.Take('}') || !google::protobuf::Base64Unescape(base64, &decoded)) {
      json.Rewind(start);
      return json.Unexpected(R"(a string or {"b64": base64})", Code::kDTypeMismatch);
    }
    bytes_ += decoded;
  }
  ++count_;
  spans_.push_back(static_cast<uint32_t>(offset));
  spans_.push_back(static_cast<uint32_t>(bytes_.size() - offset));
  return budget_.Spend(1, kBytesPerString + spans_.back());
}

Status RestColumn::ReadNumber(JsonCursor& json) {
  const uint64_t start = json.offset();
  const Decimal number = json.TakeNumber();
  if (number.text.empty()) return json.Unexpected("a number", Code::kDTypeMismatch);
  if (is_inferred_) Widen(number);
  uint64_t bits = 0;
  if (ToBits(number, &bits)) return Store(bits);
  return FailAt(Code::kInvalidValue, start, "expected a value that {} can hold, found {}",
                {dtype_->name, number.text.substr(0, kMaxNumberText)});
}

[[clang::minsize]] void RestColumn::Widen(const Decimal& number) {
  if (dtype_->kind == Kind::kFloat) return;
  if (number.is_integer) {
    has_negative_ = has_negative_ || number.is_negative;
    if (number.digits > INT64_MAX && !has_negative_) dtype_ = FindDType(tensorflow::DT_UINT64);
    return;
  }
  for (size_t i = 0; i < count_; ++i) {
    char* const cell = numbers_.get() + i * sizeof(double);
    int64_t integer = 0;
    std::memcpy(&integer, cell, sizeof integer);
    const double value = dtype_->kind == Kind::kSigned
                             ? static_cast<double>(integer)
                             : static_cast<double>(static_cast<uint64_t>(integer));
    std::memcpy(cell, &value, sizeof value);
  }
  dtype_ = FindDType(tensorflow::DT_DOUBLE);
}

bool RestColumn::ToBits(const Decimal& number, uint64_t* bits) const {
  if (dtype_->array == ArrayType::kFloat32) {
    const float value = ToFloat(number);
    *bits = std::bit_cast<uint32_t>(value);
    return std::isfinite(value) == number.is_finite;
  }
  if (dtype_->array == ArrayType::kFloat64) {
    const double value = ToDouble(number);
    *bits = std::bit_cast<uint64_t>(value);
    return std::isfinite(value) == number.is_finite;
  }
  const bool is_signed = dtype_->kind == Kind::kSigned;
  uint64_t largest = UINT64_MAX >> (64 - dtype_->bits + (is_signed ? 1 : 0));
  if (number.is_negative) largest = is_signed ? largest + 1 : 0;
  *bits = number.is_negative ? 0 - number.digits : number.digits;
  return number.is_integer && number.is_exact && number.digits <= largest;
}

[[gnu::always_inline]] inline void RestColumn::Append(uint64_t bits, size_t width) {
  const size_t offset = count_++ * width;
  if (offset + sizeof bits > room_) [[unlikely]] {
    room_ = 2 * offset + kLeastRoom;
    // Unlike a vector's, this memory is not zeroed, and often grows where it is.
    numbers_.reset(static_cast<char*>(std::realloc(numbers_.release(), room_)));
    if (!numbers_) std::abort();
  }
  std::memcpy(numbers_.get() + offset, &bits, sizeof bits);
}

Status RestColumn::Store(uint64_t bits) {
  Append(bits, dtype_->width());
  return budget_.Spend(1, dtype_->width());
}

void RestColumn::SetRows(int64_t rows) {
  if (shape_.empty()) shape_.resize(1);
  shape_[0] = rows;
}

[[clang::minsize]] Status RestColumn::Finish(Tensor* tensor) {
  tensor->dtype = dtype_ != nullptr ? dtype_ : FindDType(tensorflow::DT_DOUBLE);
  tensor->shape = shape_;
  tensor->count = count_;
  if (tensor->dtype->is_numeric())
    return Adopt(tensor->dtype->array, numbers_.get(), tensor->byte_size(), &tensor->data);
  Handle bytes = kNoHandle;
  Handle spans = kNoHandle;
  TP_TRY(Adopt(ArrayType::kUint8, bytes_.data(), bytes_.size(), &bytes));
  TP_TRY(Adopt(ArrayType::kUint32, spans_.data(), spans_.size() * sizeof(uint32_t), &spans));
  tensor->data = host::MakeStrings(bytes, spans, count_);
  return tensor->data == kNoHandle ? OutOfMemory(count_ * kBytesPerString) : Status();
}

}  // namespace tensorproto

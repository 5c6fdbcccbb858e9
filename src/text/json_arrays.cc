#include "text/json_arrays.h"

#include <google/protobuf/stubs/strutil.h>

#include <algorithm>
#include <cstring>

#include "core/base/limits.h"
#include "core/wire/output.h"
#include "text/json_cursor.h"

namespace tensorproto {
namespace {

uint64_t CountCommas(Reader& reader) {
  uint64_t commas = 0;
  for (uint64_t at = 0; at < reader.size(); at += Reader::kWindow) {
    const auto size = static_cast<size_t>(std::min<uint64_t>(Reader::kWindow, reader.size() - at));
    const uint8_t* bytes = reader.Peek(at, size);
    uint16_t in_window = 0;
    for (size_t i = 0; i < size; ++i) in_window += bytes[i] == ',' ? 1 : 0;
    commas += in_window;
  }
  return commas;
}

// ScanDecimal also takes NaN, Infinity and leading zeros, which JSON lacks.
bool IsPlain(const Decimal& number) {
  if (number.text.empty() || !number.is_finite) return false;
  const std::string_view digits = number.text.substr(number.is_negative ? 1 : 0);
  if (digits.size() > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9') return false;
  return !number.is_integer || (number.is_exact && number.digits <= kMaxSafeInteger);
}

}  // namespace

Handle ReadNumberList(Reader& reader) {
  Output out(ArrayType::kFloat64, (CountCommas(reader) + 1) * sizeof(double));
  const auto take = [&out](const Decimal& number) {
    if (!IsPlain(number)) return false;
    const double value = ToDouble(number);
    std::memcpy(out.Reserve(sizeof value), &value, sizeof value);
    out.Commit(sizeof value);
    return true;
  };
  JsonCursor json(reader);
  if (!json.Take('[')) return kNoHandle;
  do {
    const bool is_quoted = json.Take('"');
    const uint64_t start = json.offset();
    const Decimal number = json.TakeNumber();
    if (!take(number)) return kNoHandle;
    const uint64_t quote_end = start + number.text.size() + 1;
    if (is_quoted && !(number.is_integer && json.Take('"') && json.offset() == quote_end))
      return kNoHandle;
    json.PassMoreNumbers(take);
  } while (json.Take(','));
  Handle numbers = kNoHandle;
  return json.Take(']') && out.Finish(&numbers).ok() ? numbers : kNoHandle;
}

[[clang::minsize]] Handle ReadBase64(Reader& reader) {
  const uint64_t size = reader.size();
  if (size == 0 || size % 4 != 0) return kNoHandle;
  const uint8_t* last = reader.Peek(size - 2, 2);
  Output out(ArrayType::kUint8, size / 4 * 3 - (last[0] == '=' ? 1 : 0) - (last[1] == '=' ? 1 : 0));
  std::string piece;
  for (uint64_t at = 0; at < size; at += Reader::kWindow) {
    const auto length = static_cast<size_t>(std::min<uint64_t>(Reader::kWindow, size - at));
    const auto* digits = reinterpret_cast<const char*>(reader.Peek(at, length));
    if (!google::protobuf::Base64Unescape({digits, length}, &piece)) return kNoHandle;
    out.Append(piece);
  }
  // White space, which the decoder passes over, leaves the array short.
  Handle bytes = kNoHandle;
  return out.Finish(&bytes).ok() ? bytes : kNoHandle;
}

}  // namespace tensorproto

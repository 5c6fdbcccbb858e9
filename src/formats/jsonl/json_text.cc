#include "formats/jsonl/json_text.h"

#include <google/protobuf/stubs/strutil.h>

#include <array>
#include <bit>
#include <cmath>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "text/decimal.h"

namespace tensorproto::jsonl {
namespace {

FloatDigits DigitsOf(uint32_t bits) {
  FloatDigits found;
  FindDigits(reinterpret_cast<const uint8_t*>(&bits), 1, &found);
  return found;
}

void AppendHex(uint32_t number, int digits, std::string& out) {
  while (digits-- > 0) out.push_back("0123456789abcdef"[number >> (4 * digits) & 15]);
}

// Lays the digits out as JavaScript does: 1, 0.000001, 1e-7 and 3e+38.
void AppendAsJavaScript(const FloatDigits& number, std::string& out) {
  constexpr int kMaxPlainPoint = 21;
  constexpr int kMinPlainPoint = -5;
  std::array<char, kMaxNumberText> buffer;
  std::string_view digits(buffer.data(), PrintInteger(number.digits, false, buffer.data()));
  const int point = static_cast<int>(digits.size()) + number.exponent;
  digits = digits.substr(0, digits.find_last_not_of('0') + 1);
  const auto length = static_cast<int>(digits.size());
  if (number.value < 0) out.push_back('-');
  if (point > kMaxPlainPoint || point < kMinPlainPoint) {
    out.push_back(digits[0]);
    if (length > 1) out.append(".").append(digits.substr(1));
    out.append(point > 0 ? "e+" : "e");
    AppendPlainInteger(point - 1, out);
  } else if (point <= 0) {
    out.append("0.").append(-point, '0').append(digits);
  } else if (point >= length) {
    out.append(digits).append(point - length, '0');
  } else {
    out.append(digits.substr(0, point)).append(".").append(digits.substr(point));
  }
}

// Control characters, and those that reorder or break a line, as in js/base/errors.ts.
bool IsUnsafe(uint32_t point) {
  return point < 0x20 || (point >= 0x7f && point < 0xa0) || point == 0x61c || point == 0x200e ||
         point == 0x200f || (point >= 0x2028 && point <= 0x202e) ||
         (point >= 0x2066 && point <= 0x2069);
}

// The character that valid UTF-8 starts with, and its bytes.
uint32_t FirstCharacter(std::string_view text, size_t* size) {
  const auto lead = static_cast<uint8_t>(text[0]);
  *size = lead < 0x80 ? 1 : std::countl_one(lead);
  uint32_t point = lead < 0x80 ? lead : lead & (0x7f >> *size);
  for (size_t i = 1; i < *size; ++i) point = point << 6 | (text[i] & 0x3f);
  return point;
}

void AppendEscape(uint32_t point, std::string& out) {
  constexpr std::string_view kMeanings = "\"\\\b\f\n\r\t";
  constexpr std::string_view kLetters = "\"\\bfnrt";
  const size_t index =
      point < 0x80 ? kMeanings.find(static_cast<char>(point)) : std::string_view::npos;
  out.push_back('\\');
  out.push_back(index == std::string_view::npos ? 'u' : kLetters[index]);
  if (index == std::string_view::npos) AppendHex(point, 4, out);
}

}  // namespace

void AppendPlainFloat(uint32_t bits, std::string& out) {
  std::array<char, kMaxNumberText> text;
  out.append(text.data(), PrintFloat(DigitsOf(bits), text.data()) - text.data());
}

void AppendPlainInteger(int64_t value, std::string& out) {
  std::array<char, kMaxNumberText> text;
  const auto bits = static_cast<uint64_t>(value);
  const char* end = PrintInteger(value < 0 ? 0 - bits : bits, value < 0, text.data());
  out.append(text.data(), end - text.data());
}

void AppendSafeFloat(uint32_t bits, std::string& out) {
  const auto value = std::bit_cast<float>(bits);
  if (value == 0) {
    // Many readers take -0 for the integer 0.
    out.append(bits == 0 ? "0" : "-0.0");
  } else if (std::isfinite(value)) {
    AppendAsJavaScript(DigitsOf(bits), out);
  } else if (std::isinf(value) || bits == kUsualNan) {
    out.push_back('"');
    AppendPlainFloat(bits, out);
    out.push_back('"');
  } else {
    out.append("\"").append(kNanPrefix);
    AppendHex(bits, 8, out);
    out.push_back('"');
  }
}

void AppendSafeInteger(int64_t value, std::string& out) {
  const bool is_quoted = value > kMaxSafeInteger || value < -kMaxSafeInteger;
  if (is_quoted) out.push_back('"');
  AppendPlainInteger(value, out);
  if (is_quoted) out.push_back('"');
}

void AppendBase64(std::string_view bytes, std::string& out) {
  std::string text;
  google::protobuf::Base64Escape({bytes.data(), bytes.size()}, &text);
  out.append("\"").append(text).append("\"");
}

void AppendString(std::string_view bytes, std::string& out) {
  if (!IsUtf8(bytes)) {
    out.append(R"({"b64":)");
    AppendBase64(bytes, out);
    out.push_back('}');
    return;
  }
  out.push_back('"');
  size_t copied = 0;
  for (size_t at = 0, size = 0; at < bytes.size(); at += size) {
    const uint32_t point = FirstCharacter(bytes.substr(at), &size);
    if (point != '"' && point != '\\' && !IsUnsafe(point)) continue;
    out.append(bytes.substr(copied, at - copied));
    AppendEscape(point, out);
    copied = at + size;
  }
  out.append(bytes.substr(copied)).push_back('"');
}

}  // namespace tensorproto::jsonl

#include "core/base/text.h"

#include <array>
#include <bit>

#include "core/base/limits.h"

namespace tensorproto {
namespace {

// Reads the character that `bytes` starts with, and returns its length, or 0 if it is not UTF-8.
// protobuf's own check is private, and its tables would add a kilobyte to each module.
size_t ReadCharacter(std::string_view bytes, uint32_t* code) {
  const auto lead = static_cast<uint8_t>(bytes[0]);
  const auto length = static_cast<size_t>(std::countl_one(lead));
  *code = lead & (0x7fU >> length);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > bytes.size()) return 0;
  for (size_t i = 1; i < length; ++i) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    *code = *code << 6 | (bytes[i] & 0x3f);
  }
  constexpr std::array<uint32_t, 5> kSmallestOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code >= kSmallestOfLength[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

// The length of the printable character that `bytes` starts with, or 0.
size_t PrintableLength(std::string_view bytes) {
  uint32_t code = 0;
  const size_t length = ReadCharacter(bytes, &code);
  // These are the characters that escapeControls escapes in JavaScript.
  const bool control = code < ' ' || (code >= 0x7f && code < 0xa0);
  const bool reorders_text = code == 0x061c || code == 0x200e || code == 0x200f ||
                             (code >= 0x2028 && code <= 0x202e) ||
                             (code >= 0x2066 && code <= 0x2069);
  return control || reorders_text ? 0 : length;
}

}  // namespace

void Arg::AppendTo(std::string& out) const {
  if (kind_ != Kind::kNumber) {
    out += kind_ == Kind::kView     ? view_
           : kind_ == Kind::kString ? std::string_view(*string_)
                                    : characters_;
    return;
  }
  if (number_ < 0) out += '-';
  auto rest = static_cast<uint64_t>(number_);
  if (number_ < 0) rest = 0 - rest;
  std::array<char, 20> digits;
  size_t first = digits.size();
  do {
    digits[--first] = static_cast<char>('0' + rest % 10);
    rest /= 10;
  } while (rest != 0);
  out.append(&digits[first], digits.size() - first);
}

std::string Format(const char* pattern, Args args) {
  std::string out;
  const Arg* next = args.begin();
  for (const char* at = pattern; *at != '\0'; ++at) {
    if (at[0] == '{' && at[1] == '}' && next != args.end()) {
      (next++)->AppendTo(out);
      ++at;
    } else {
      out += *at;
    }
  }
  return out;
}

std::string Plural(uint64_t count, const char* noun) {
  return Format(count == 1 ? "{} {}" : "{} {}s", {count, noun});
}

std::string Quote(std::string_view bytes, size_t limit) {
  constexpr std::string_view kEscaped = "\"\\\n\r\t";
  constexpr std::string_view kEscapes = "\"\\nrt";
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string out = "\"";
  size_t at = 0;
  while (at < bytes.size() && at < limit) {
    size_t length = 1;
    if (const size_t escape = kEscaped.find(bytes[at]); escape != std::string_view::npos) {
      out += '\\';
      out += kEscapes[escape];
    } else if (const size_t printable = PrintableLength(bytes.substr(at)); printable != 0) {
      length = printable;
      out += bytes.substr(at, length);
    } else {
      const auto byte = static_cast<uint8_t>(bytes[at]);
      out += "\\x";
      out += kHex[byte >> 4];
      out += kHex[byte & 15];
    }
    at += length;
  }
  out += at < bytes.size() ? "\"..." : "\"";
  return out;
}

std::string_view TrimSpace(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

bool ParseInteger(std::string_view text, int64_t* number) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  *number = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9' || *number > kMaxSafeInteger) return false;
    *number = *number * 10 + (digit - '0');
  }
  if (negative) *number = -*number;
  return !text.empty();
}

bool IsUtf8(std::string_view bytes) {
  uint32_t unused = 0;
  for (size_t at = 0, length = 0; at < bytes.size(); at += length) {
    length = static_cast<uint8_t>(bytes[at]) < 0x80 ? 1 : ReadCharacter(bytes.substr(at), &unused);
    if (length == 0) return false;
  }
  return true;
}

}  // namespace tensorproto

// Single values as JSON. These add to the end of `out`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tensorproto::jsonl {

inline constexpr uint32_t kUsualNan = 0x7fc00000;
// The bits of any other NaN follow this, in hexadecimal.
inline constexpr std::string_view kNanPrefix = "NaN:";

// What no JSON tool changes: a number that JSON or a double cannot hold is in quotes.
void AppendSafeFloat(uint32_t bits, std::string& out);
void AppendSafeInteger(int64_t value, std::string& out);

// As Python writes them: a float has a point or an exponent, or is NaN or Infinity.
void AppendPlainFloat(uint32_t bits, std::string& out);
void AppendPlainInteger(int64_t value, std::string& out);

// UTF-8 in quotes, with nothing in it that a terminal would act on. Other bytes are {"b64":"…"}.
void AppendString(std::string_view bytes, std::string& out);
void AppendBase64(std::string_view bytes, std::string& out);

}  // namespace tensorproto::jsonl

#include "formats/jsonl/number_runs.h"

#include <array>
#include <cmath>

#include "core/wire/varint.h"
#include "listing/window.h"
#include "text/decimal.h"

namespace tensorproto::jsonl {
namespace {

using ByteSet = std::array<bool, 256>;

consteval ByteSet SetOf(std::string_view bytes) {
  ByteSet set{};
  for (const char byte : bytes) set[static_cast<uint8_t>(byte)] = true;
  return set;
}

[[gnu::always_inline]] inline NumberRun Pass(std::string_view text, const ByteSet& set) {
  size_t end = 0;
  while (end < text.size() && set[static_cast<uint8_t>(text[end])]) ++end;
  while (end > 0 && text[end - 1] != ',') --end;
  return {end};
}

// Gives where the next value starts if a comma is at `at`, and otherwise null.
[[gnu::always_inline]] inline const char* PastComma(const char* at, const char* end) {
  if (end - at < 2 || *at != ',') return nullptr;
  return at + (at[1] == ' ' ? 2 : 1);
}

}  // namespace

NumberRun PassIntegers(std::string_view text) {
  static constexpr ByteSet kSet = SetOf("0123456789-, ");
  return Pass(text, kSet);
}

NumberRun PassNumbers(std::string_view text) {
  static constexpr ByteSet kSet = SetOf("0123456789-, .+eE");
  return Pass(text, kSet);
}

NumberRun AddIntegers(std::string_view text, example::Pile& out) {
  // Any number of this many digits fits.
  constexpr ptrdiff_t kMaxDigits = 18;
  const char* const end = text.data() + text.size();
  const char* at = text.data();
  size_t count = 0;
  while (at != end) {
    const bool is_negative = *at == '-';
    const char* const first = at + (is_negative ? 1 : 0);
    const char* digit = first;
    uint64_t value = 0;
    for (; digit != end && *digit >= '0' && *digit <= '9'; ++digit)
      value = 10 * value + (*digit - '0');
    const ptrdiff_t digits = digit - first;
    const char* const next = PastComma(digit, end);
    if (next == nullptr || digits == 0 || digits > kMaxDigits || (digits > 1 && *first == '0'))
      break;
    out.Commit(WriteVarint(is_negative ? 0 - value : value, out.Reserve(kMaxVarintBytes)));
    at = next;
    ++count;
  }
  return {static_cast<size_t>(at - text.data()), count};
}

NumberRun AddFloats(std::string_view text, example::Pile& out) {
  // From here on, float32 lacks some integers.
  constexpr float kFirstGap = 0x1p24;
  const char* const end = text.data() + text.size();
  const char* at = text.data();
  size_t count = 0;
  for (;; ++count) {
    const Decimal number = ScanDecimal({at, static_cast<size_t>(end - at)});
    const char* const next = PastComma(at + number.text.size(), end);
    if (next == nullptr || number.text.empty() || HasLeadingZero(number.text)) break;
    const float value = ToFloatThroughDouble(number);
    if (!std::isfinite(value) || (number.is_integer && std::fabs(value) >= kFirstGap)) break;
    Store(value, out.Reserve(sizeof value));
    out.Commit(sizeof value);
    at = next;
  }
  return {static_cast<size_t>(at - text.data()), count};
}

}  // namespace tensorproto::jsonl

#include "formats/jsonl/number_runs.h"

#include <array>
#include <cfloat>
#include <cmath>

#include "core/wire/varint.h"
#include "listing/window.h"

namespace tensorproto::jsonl {
namespace {

constexpr std::array<double, 64> kPowersOfTen = [] {
  std::array<double, 64> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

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

[[gnu::always_inline]] bool IsRounded(const Decimal& number, float value) {
  // Every normal float32 has this many digits.
  constexpr uint64_t kKeptDigits = 10'000'000;
  if (number.is_exact && number.digits < kKeptDigits && number.exponent >= FLT_MIN_10_EXP)
    return false;
  const auto places = static_cast<size_t>(std::abs(number.exponent));
  if (!number.is_exact || places >= kPowersOfTen.size()) return ToDouble(number) != value;
  const double magnitude = std::fabs(value);
  const double kept =
      number.exponent < 0 ? magnitude * kPowersOfTen[places] : magnitude / kPowersOfTen[places];
  const auto written = static_cast<double>(number.digits);
  // The second term allows for the error of this arithmetic in a number of 16 digits or more.
  return std::fabs(kept - written) > 0.9 + written * 8 * DBL_EPSILON;
}

namespace {

template <bool kMayRound>
[[gnu::always_inline]] inline NumberRun AddSomeFloats(std::string_view text, example::Pile& out) {
  const char* const end = text.data() + text.size();
  const char* at = text.data();
  size_t count = 0;
  for (;; ++count) {
    const Decimal number = ScanDecimal({at, static_cast<size_t>(end - at)});
    const char* const next = PastComma(at + number.text.size(), end);
    if (next == nullptr || number.text.empty() || HasLeadingZero(number.text)) break;
    const float value = ToFloatThroughDouble(number);
    if (!std::isfinite(value) || ((number.is_integer || !kMayRound) && IsRounded(number, value)))
      break;
    Store(value, out.Reserve(sizeof value));
    out.Commit(sizeof value);
    at = next;
  }
  return {static_cast<size_t>(at - text.data()), count};
}

}  // namespace

NumberRun AddFloats(std::string_view text, example::Pile& out) {
  return AddSomeFloats<true>(text, out);
}

NumberRun AddUnroundedFloats(std::string_view text, example::Pile& out) {
  return AddSomeFloats<false>(text, out);
}

}  // namespace tensorproto::jsonl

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

template <typename Add>
[[gnu::always_inline]] inline NumberRun AddRun(std::string_view text, example::Pile& out,
                                               const Add& add) {
  const char* const end = text.data() + text.size();
  const char* at = text.data();
  size_t count = 0;
  for (; at != end; ++count) {
    uint8_t* const start = out.Reserve(kMaxVarintBytes);
    uint8_t* to = start;
    const char* const comma = add(at, to);
    if (comma == nullptr || end - comma < 2 || *comma != ',') break;
    out.Commit(to - start);
    at = comma + (comma[1] == ' ' ? 2 : 1);
  }
  return {static_cast<size_t>(at - text.data()), count};
}

}  // namespace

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

[[gnu::noinline]] const char* AddLongInteger(const char* at, uint8_t*& to) {
  // Any number of this many digits fits.
  constexpr ptrdiff_t kMaxDigits = 18;
  const bool is_negative = *at == '-';
  const char* const first = at + (is_negative ? 1 : 0);
  uint64_t value = 0;
  for (at = first; at - first <= kMaxDigits && *at >= '0' && *at <= '9'; ++at)
    value = 10 * value + (*at - '0');
  const ptrdiff_t digits = at - first;
  if (digits == 0 || digits > kMaxDigits || (digits > 1 && *first == '0')) return nullptr;
  to += WriteVarint(is_negative ? 0 - value : value, to);
  return at;
}

NumberRun PassNumbers(std::string_view text, uint8_t role) {
  size_t end = 0;
  while (end < text.size() &&
         (kByteRoles[static_cast<uint8_t>(text[end])] & (role | kOfSeparator)) != 0)
    ++end;
  while (end > 0 && text[end - 1] != ',') --end;
  return {end};
}

NumberRun AddIntegers(std::string_view text, example::Pile& out) {
  return AddRun(text, out, [](const char* at, uint8_t*& to) { return AddInteger(at, to); });
}

NumberRun AddFloats(std::string_view text, bool may_round, example::Pile& out) {
  const char* const end = text.data() + text.size();
  return AddRun(text, out,
                [=](const char* at, uint8_t*& to) { return AddFloat(at, end, may_round, to); });
}

}  // namespace tensorproto::jsonl

#include "values/number_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <string_view>

#include "values/numbers.h"

namespace tensorproto {
namespace {

// No real number's text is longer. Copies have this fixed size too, so that they need no call.
constexpr size_t kLongest = 32;

// The fewest digits that identify a positive number, which is d.ddd times ten to the exponent.
struct Decimal {
  std::array<char, 2 * kLongest> text;
  int count = 0;
  int exponent = 0;

  template <typename Float>
  explicit Decimal(Float value) {
    const char* end =
        std::to_chars(text.data(), &text[kLongest], value, std::chars_format::scientific).ptr;
    const char* mark = end[-4] == 'e' ? end - 4 : end - 5;
    for (const char* digit = mark + 2; digit < end; ++digit)
      exponent = 10 * exponent + (*digit - '0');
    if (mark[1] == '-') exponent = -exponent;
    count = std::max(1, static_cast<int>(mark - text.data()) - 1);
    text[1] = text[0];  // Over the point.
  }

  const char* digits() const { return &text[1]; }
};

char* Copy(const char* from, int size, char* to) {
  std::memcpy(to, from, kLongest);
  return to + size;
}

// Lays the digits out as the host does: with an exponent below 1e-4 and from 1e16 on.
char* Spell(const Decimal& number, char* to) {
  constexpr const char* kZeros = "0.000000000000000000000000000000000";
  const int count = number.count;
  const int exponent = number.exponent;
  const bool is_scientific = exponent < -4 || exponent >= 16;
  if (!is_scientific && exponent < 0)
    return Copy(number.digits(), count, Copy(kZeros, 1 - exponent, to));
  const int whole = is_scientific ? 1 : exponent + 1;
  to = Copy(number.digits(), std::min(whole, count), to);
  if (whole >= count) {
    to = Copy(&kZeros[2], whole - count, to);
  } else {
    *to++ = '.';
    to = Copy(number.digits() + whole, count - whole, to);
  }
  if (!is_scientific) return to;
  *to++ = 'e';
  *to++ = exponent < 0 ? '-' : '+';
  return std::to_chars(to, to + 3, std::abs(exponent)).ptr;
}

// Whether ElementText could choose other digits than the shortest: it writes a whole number out,
// rounds a tie up, looks only at the nearest decimal, and reads its text back through a double.
bool MayDiffer(float value, const Decimal& shortest) {
  const auto bits = std::bit_cast<uint32_t>(value);
  constexpr uint32_t kMisreadThroughDouble = 0x15ae43fd;  // 7.038531e-26, the only such float.
  if (value >= 1e7F || bits - kMisreadThroughDouble <= 1) return true;
  const bool is_power_of_two = (bits & 0x7fffff) == 0;
  // The decimal of a tie ends within ten digits, which takes a multiple of 2^-16.
  if (!is_power_of_two && std::trunc(value * 0x1p16F) != value * 0x1p16F) return false;
  const int more_digits = Decimal(double{value}).count - shortest.count;
  return more_digits == 1 || (is_power_of_two && more_digits != 0);
}

// Returns null, and leaves the number to ElementText, unless it is an ordinary one.
template <typename Float>
char* WriteFloat(const uint8_t* element, char* to) {
  Float value = 0;
  std::memcpy(&value, element, sizeof value);
  if (!std::isfinite(value)) return nullptr;
  if (std::signbit(value)) *to++ = '-';
  const Decimal shortest(std::fabs(value));
  if constexpr (sizeof value == sizeof(float)) {
    if (value != 0 && MayDiffer(std::fabs(value), shortest)) return nullptr;
  }
  return Spell(shortest, to);
}

std::string_view CsvSpelling(std::string_view text) {
  if (text == "nan") return "NaN";
  if (text == "inf") return "Infinity";
  return text == "-inf" ? "-Infinity" : text;
}

// With no `columns`, each element has a line and its usual spelling.
std::string Join(const Tensor& tensor, uint64_t columns, uint64_t column) {
  const DType& dtype = *tensor.dtype;
  constexpr size_t kBatch = 256;
  std::array<char, (kBatch + 1) * 2 * kLongest> batch;
  std::string text;
  for (Windows window(tensor, tensor.count, kBatch); window.Next();) {
    char* to = batch.data();
    for (size_t i = 0; i < window.count(); ++i) {
      const uint8_t* element = window.bytes() + i * dtype.width();
      char* end = nullptr;
      if (dtype.kind == Kind::kFloat) {
        end = dtype.bits == 64 ? WriteFloat<double>(element, to) : WriteFloat<float>(element, to);
      }
      if (end == nullptr) {
        const std::string general = ElementText(dtype, element);
        end = std::ranges::copy(columns == 0 ? general : CsvSpelling(general), to).out;
      }
      if (++column >= columns) column = 0;
      *end = column == 0 ? '\n' : ',';
      to = end + 1;
    }
    text.append(batch.data(), to - batch.data());
  }
  return text;
}

}  // namespace

std::string NumberLines(const Tensor& tensor) { return Join(tensor, 0, 0); }

std::string CsvCells(const Tensor& tensor, uint64_t columns, uint64_t first_column) {
  return Join(tensor, columns, first_column);
}

}  // namespace tensorproto

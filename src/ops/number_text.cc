#include "ops/number_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string_view>

#include "core/kernels/small_float.h"
#include "ops/numbers.h"
#include "text/spelling.h"

namespace tensorproto {
namespace {

// A whole number below this is written out, though fewer digits would tell it from its neighbours.
constexpr double kWrittenOut = 1e8;

char* Copy(std::string_view text, char* to) { return std::ranges::copy(text, to).out; }

// The largest float32 has the neighbour that it would have with one more bit of exponent.
FloatDigits DigitsOfFloat32(float value) {
  const float size = std::fabs(value);
  const auto bits = std::bit_cast<uint32_t>(size);
  const double above = std::bit_cast<float>(bits + 1);
  return DigitsBetween(value, std::bit_cast<float>(bits - 1), std::min(above, 0x1p128));
}

// So few digits tell float8 values apart that 0.1016 would come out as 0.1.
FloatDigits DigitsOfFloat8(float value) {
  FloatDigits number = DigitsOfFloat32(value);
  const uint32_t step = number.digits < 1'000'000'000 ? 100'000 : 1'000'000;
  number.digits = (number.digits + step / 2) / step * step;
  number.zeros = 0;
  for (uint32_t rest = number.digits; rest % 10 == 0; rest /= 10) ++number.zeros;
  return number;
}

FloatDigits DigitsOfHalf(const DType& dtype, float value) {
  const double size = std::fabs(value);
  int64_t bits = 0;
  NarrowFloats(dtype.small_float, &size, 1, &bits);
  const std::array<int64_t, 2> beside{bits - 1, bits + 1};
  std::array<double, 2> neighbours{};
  WidenFloats(dtype.small_float, beside.data(), beside.size(), neighbours.data());
  return DigitsBetween(value, neighbours[0], neighbours[1]);
}

char* WriteReal(const DType& dtype, double value, char* to) {
  if (std::isnan(value)) return Copy("nan", to);
  if (std::isinf(value)) return Copy(value < 0 ? "-inf" : "inf", to);
  const double size = std::fabs(value);
  if (size < kWrittenOut && size == std::trunc(size))
    return PrintInteger(static_cast<uint32_t>(size), std::signbit(value), to);
  if (dtype.array == ArrayType::kFloat64) return SpellDouble(value, to);
  const auto narrow = static_cast<float>(value);
  if (dtype.kind != Kind::kSmallFloat || size >= kWrittenOut) {
    return SpellDigits(DigitsOfFloat32(narrow), to);
  }
  return SpellDigits(dtype.bits <= 8 ? DigitsOfFloat8(narrow) : DigitsOfHalf(dtype, narrow), to);
}

char* WriteElement(const DType& dtype, const uint8_t* element, const double* parts, char* to) {
  if (dtype.is_integer()) return Copy(ExactText(dtype, element), to);
  to = WriteReal(dtype, parts[0], to);
  if (dtype.kind != Kind::kComplex) return to;
  if (std::isnan(parts[1]) || !std::signbit(parts[1])) *to++ = '+';
  return Copy("j", WriteReal(dtype, parts[1], to));
}

char* WriteCell(const DType& dtype, const uint8_t* element, const double* value, char* to) {
  if (std::isfinite(*value)) return WriteElement(dtype, element, value, to);
  return Copy(std::isnan(*value) ? "NaN" : *value < 0 ? "-Infinity" : "Infinity", to);
}

// With no `columns`, each element has a line and its usual spelling.
std::string Join(const Tensor& tensor, uint64_t columns, uint64_t column) {
  const DType& dtype = *tensor.dtype;
  const auto write = columns == 0 ? WriteElement : WriteCell;
  std::array<char, (kNumberBlock + 1) * kMaxNumberText> batch;
  std::string text;
  for (DoubleBlocks block(tensor); block.Next();) {
    char* to = batch.data();
    for (size_t i = 0; i < block.count(); ++i) {
      const uint8_t* element = block.raw().bytes() + i * dtype.width();
      to = write(dtype, element, &block.values()[i * dtype.parts()], to);
      if (++column >= columns) column = 0;
      *to++ = column == 0 ? '\n' : ',';
    }
    text.append(batch.data(), to - batch.data());
  }
  return text;
}

}  // namespace

std::string ElementText(const DType& dtype, const uint8_t* element) {
  std::array<double, 2> parts{};
  LoadDoubles(dtype, element, 1, parts.data());
  std::array<char, 2 * kMaxNumberText> text;
  return {text.data(), WriteElement(dtype, element, parts.data(), text.data())};
}

std::string NumberLines(const Tensor& tensor) { return Join(tensor, 0, 0); }

std::string CsvCells(const Tensor& tensor, uint64_t columns, uint64_t first_column) {
  return Join(tensor, columns, first_column);
}

}  // namespace tensorproto

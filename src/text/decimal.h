// Reads numbers from the text of JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "text/spelling.h"

namespace tensorproto {

// A number of JSON, or NaN or Infinity. Its value is `digits` times ten to the `exponent`.
struct Decimal {
  std::string_view text;  // Empty if there is no number.
  bool is_negative = false;
  bool is_integer = true;  // It has neither a point nor an exponent.
  bool is_finite = true;
  bool is_exact = true;  // All of its digits fit in `digits`.
  uint64_t digits = 0;
  int exponent = 0;
};

// Reads the number that `text` starts with.
Decimal ScanDecimal(std::string_view text);

// Both round once, to nearest.
float ToFloat(const Decimal& number);
double ToDouble(const Decimal& number);

// Rounds to a double and then to a float, as Python and JavaScript do.
float ToFloatThroughDouble(const Decimal& number);

}  // namespace tensorproto

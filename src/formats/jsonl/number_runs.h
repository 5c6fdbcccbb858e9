// The inner loops of both passes, which go by pointer through the usual numbers of an array. Each
// takes numbers from the front of `text` for as long as a comma follows them. Whatever stops it,
// every fault included, is left to the cursor.
#pragma once

#include <cstddef>
#include <string_view>

#include "formats/example/pile.h"
#include "text/decimal.h"

namespace tensorproto::jsonl {

struct NumberRun {
  size_t consumed = 0;  // In bytes.
  size_t count = 0;
};

// These two do not check or count what they pass.
NumberRun PassIntegers(std::string_view text);
NumberRun PassNumbers(std::string_view text);

// These add varints, and floats. The last stops at a number for which IsRounded holds, and the one
// before it only at such an integer.
NumberRun AddIntegers(std::string_view text, example::Pile& out);
NumberRun AddFloats(std::string_view text, example::Pile& out);
NumberRun AddUnroundedFloats(std::string_view text, example::Pile& out);

// Whether `value`, the finite float32 nearest to `number`, differs from it in a digit that was
// written. So 0.1 and 0.10000000149011612 are not rounded, but 0.123456789 is.
bool IsRounded(const Decimal& number, float value);

// JSON has no such number, and 007 is more likely a code than a seven.
[[gnu::always_inline]] inline bool HasLeadingZero(std::string_view number) {
  const size_t first = !number.empty() && number[0] == '-' ? 1 : 0;
  return number.size() > first + 1 && number[first] == '0' && number[first + 1] >= '0' &&
         number[first + 1] <= '9';
}

}  // namespace tensorproto::jsonl

// The inner loops of both passes, which go by pointer through the usual numbers of an array. Each
// takes numbers from the front of `text` for as long as a comma follows them. Whatever stops it,
// every fault included, is left to the cursor.
#pragma once

#include <cstddef>
#include <string_view>

#include "formats/example/pile.h"

namespace tensorproto::jsonl {

struct NumberRun {
  size_t consumed = 0;  // In bytes.
  size_t count = 0;
};

// These two do not check or count what they pass.
NumberRun PassIntegers(std::string_view text);
NumberRun PassNumbers(std::string_view text);

// These add varints, and floats that lose no more than their last decimals.
NumberRun AddIntegers(std::string_view text, example::Pile& out);
NumberRun AddFloats(std::string_view text, example::Pile& out);

// JSON has no such number, and 007 is more likely a code than a seven.
[[gnu::always_inline]] inline bool HasLeadingZero(std::string_view number) {
  const size_t first = !number.empty() && number[0] == '-' ? 1 : 0;
  return number.size() > first + 1 && number[first] == '0' && number[first + 1] >= '0' &&
         number[first + 1] <= '9';
}

}  // namespace tensorproto::jsonl

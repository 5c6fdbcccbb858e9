// The inner loops of both passes, which go by pointer through the usual numbers. Whatever stops
// them, every fault included, is left to the cursor. They may read 32 bytes past their text.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <string_view>

#include "core/wire/varint.h"
#include "formats/example/pile.h"
#include "listing/window.h"
#include "text/decimal.h"

namespace tensorproto::jsonl {

// What each byte may be a part of, as bits.
inline constexpr uint8_t kOfInteger = 1;
inline constexpr uint8_t kOfNumber = 2;
inline constexpr uint8_t kOfSeparator = 4;
inline constexpr std::array<uint8_t, 256> kByteRoles = [] {
  std::array<uint8_t, 256> roles{};
  for (const char byte : std::string_view("0123456789-")) roles[byte] = kOfInteger | kOfNumber;
  for (const char byte : std::string_view(".+eE")) roles[byte] = kOfNumber;
  roles[','] = roles[' '] = kOfSeparator;
  return roles;
}();

// JSON has no such number, and 007 is more likely a code than a seven.
[[gnu::always_inline]] inline bool HasLeadingZero(std::string_view number) {
  const size_t first = !number.empty() && number[0] == '-' ? 1 : 0;
  return number.size() > first + 1 && number[first] == '0' && number[first + 1] >= '0' &&
         number[first + 1] <= '9';
}

// Whether `value`, the finite float32 nearest to `number`, differs from it in a digit that was
// written. So 0.1 and 0.10000000149011612 are not rounded, but 0.123456789 is.
bool IsRounded(const Decimal& number, float value);

// The three functions below write the number at `at` to `to`, and move that on. They give the end
// of the number, or null if they leave it to the cursor.

const char* AddLongInteger(const char* at, uint8_t*& to);

// It writes a varint. Up to seven digits take no branch on their count, which would be
// mispredicted.
[[gnu::always_inline]] inline const char* AddInteger(const char* at, uint8_t*& to) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  uint64_t word = Load<uint64_t>(reinterpret_cast<const uint8_t*>(at)) ^ '0' * kEachByte;
  // A byte above 9 has its top bit set already, or gets it from adding 0x76.
  const int digits = std::countr_zero((word | (word + 0x76 * kEachByte)) & 0x80 * kEachByte) / 8;
  if (digits == 0 || digits == 8) [[unlikely]] {
    uint8_t* next = to;
    at = AddLongInteger(at, next);
    to = next;
    return at;
  }
  // This is a leading zero. The test is one branch, which is never taken in a valid line.
  if (static_cast<int>((word & 0xff) == 0) & static_cast<int>(digits > 1)) return nullptr;
  // The shift puts zeros before the digits. Neighbours are then joined in twos, fours and eights.
  word <<= 64 - 8 * digits;
  word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
  const auto value = static_cast<uint32_t>((word * (uint64_t{10000} << 32 | 1)) >> 32);
  // Each group of seven bits gets a byte, and each byte but the last gets its top bit.
  const uint32_t size = VarintSize(value);
  const uint32_t groups =
      (value & 0x7f) | (value << 1 & 0x7f00) | (value << 2 & 0x7f0000) | (value << 3 & 0x7f000000);
  Store(groups | 0x808080U >> (32 - 8 * size), to);
  to += size;
  return at + digits;
}

// It leaves any number that float32 rounds, unless that is no integer and it `may_round`.
[[gnu::always_inline]] inline const char* AddFloat(const char* at, const char* end, bool may_round,
                                                   uint8_t*& to) {
  const Decimal number = ScanDecimal({at, static_cast<size_t>(end - at)});
  if (number.text.empty() || HasLeadingZero(number.text)) return nullptr;
  const float value = ToFloatThroughDouble(number);
  if (!std::isfinite(value) || ((number.is_integer || !may_round) && IsRounded(number, value)))
    return nullptr;
  Store(value, to);
  to += sizeof value;
  return at + number.text.size();
}

struct NumberRun {
  size_t consumed = 0;  // In bytes.
  size_t count = 0;
};

// These take the numbers of an array from the front of `text`, for as long as a comma follows them.
// The first does not check or count what it passes, which is bytes of one role.
NumberRun PassNumbers(std::string_view text, uint8_t role);
NumberRun AddIntegers(std::string_view text, example::Pile& out);
NumberRun AddFloats(std::string_view text, bool may_round, example::Pile& out);

}  // namespace tensorproto::jsonl

#pragma once

#include <cstdint>

namespace tensorproto {

// What the number stands for that a bound function returns.
// @typescript RESULT_KINDS
enum class ResultKind : uint8_t {
  kNumber,
  kUnsigned,
  kBoolean,
  kValue,
};

}  // namespace tensorproto

#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorproto {

// @typescript
inline constexpr size_t kMaxRank = 254;
// Messages and groups inside one another, counted as protobuf counts them.
// @typescript
inline constexpr int kMaxNesting = 100;
inline constexpr uint64_t kMaxEncodedBytes = (uint64_t{1} << 31) - 1;
inline constexpr uint64_t kDefaultMaxBytes = uint64_t{1} << 31;
// The largest integer below which a JavaScript number has no gaps.
inline constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;
// For messages that a generated class parses whole, which takes up to 40 times their size.
inline constexpr uint64_t kMaxSmallMessageBytes = uint64_t{4} << 20;

}  // namespace tensorproto

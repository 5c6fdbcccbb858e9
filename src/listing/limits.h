// The limits of the file readers, besides those of tensors.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorproto {

// In one message, record or table block.
inline constexpr size_t kMaxRows = size_t{1} << 21;
inline constexpr uint64_t kMaxTextBytes = uint64_t{1} << 28;
// Meta graphs, tags, signatures and their inputs and outputs, in one file.
inline constexpr size_t kMaxSignatureParts = 100000;
// One variable may be stored in this many slices.
// @typescript
inline constexpr int kMaxSlices = 16384;

}  // namespace tensorproto

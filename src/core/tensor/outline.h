// Where things lie in the bytes of a TensorProto, for tools that explain them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/tensor/header.h"

namespace tensorproto {

// Occurrences of one field that follow one another.
struct FieldSpan {
  uint32_t number;
  const char* name;  // Null if the parser skips the field as unknown.
  WireType type;
  Range bytes;
  uint64_t payload_offset;  // Of the first occurrence.
  uint64_t occurrences;
};

inline constexpr size_t kMaxFieldSpans = 10000;

// The top-level fields, up to kMaxFieldSpans or the first fault.
std::vector<FieldSpan> ListFields(Reader& reader, Range message);

// A stored element.
struct Location {
  uint64_t index;
  Range bytes;
};

// Finds the stored element that has the given index or the byte at the given offset; pass
// UINT64_MAX for the other. For an index that a fill supplies, that is the one repeated.
std::optional<Location> Locate(Reader& reader, const Header& header, uint64_t index,
                               uint64_t offset);

}  // namespace tensorproto

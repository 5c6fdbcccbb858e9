// Writes Examples as protobuf's deterministic serialization does: keys in byte order, numbers
// packed. Sizes come first, so the result is allocated once.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/tensor/dtype.h"

namespace tensorproto::example {

// What a row has of a feature.
// @typescript PRESENCES
enum class Presence : uint8_t { kList, kNoList, kNoFeature };

// The values of one feature, in one row or many.
struct Values {
  std::string name;
  // An integer type, bool, float32 or string; or null for a feature with no list.
  const DType* dtype = nullptr;
  Handle data = kNoHandle;
  uint64_t data_bytes = 0;
  // Where in `data` each string starts, and the last ends.
  std::vector<int32_t> offsets;
  // If not empty, each string's own array, and `offsets` say only how long they are.
  std::vector<Handle> strings;
  // In place of `data`, a lone string that is in the heap.
  std::string text;
  // Only the steps of a feature list say here how many rows they are.
  size_t rows = 1;
  // The element at which each row starts, and the last ends. Empty if all rows have `stride`.
  std::vector<int32_t> row_splits;
  uint64_t stride = 0;
  // One for each row, or none if all have a list.
  std::vector<Presence> presences;
};

struct Sequence {
  std::string name;
  std::vector<Values> steps;  // Each of their rows is a step.
};

// Writes one Example for each row, one after another, and notes where each ends.
Status EncodeExamples(std::span<const Values> columns, size_t rows, Handle* bytes,
                      std::vector<uint32_t>* ends);

// A map with no entries is left out.
Status EncodeSequenceExample(std::span<const Values> context, std::span<const Sequence> sequences,
                             Handle* bytes);

}  // namespace tensorproto::example

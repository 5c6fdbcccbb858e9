// Which bytes of a row-major array a slice needs, for reading only those from a file.
#pragma once

#include <cstdint>
#include <vector>

#include "core/tensor/slice.h"

namespace tensorproto {

struct Selection {
  Shape shape;
  Slice slice;  // Must fit the shape.
  uint64_t width = 0;
};

// Bytes that are fetched at once: one run of the slice, or several with small gaps between them.
struct Span {
  Range bytes;
  uint64_t first_run = 0;
  uint64_t runs = 0;
  uint64_t target = 0;  // Where its first run goes in the result.
};

// The next few spans, from `first_run` on. None means that there are no more. A span reads through
// gaps of up to `max_gap` bytes.
std::vector<Span> PlanSpans(const Selection& selection, uint64_t first_run, uint64_t max_gap);

// Copies the runs out of the bytes of a span.
Status PickRuns(const Selection& selection, const Span& span, Reader& fetched, Handle* picked);

}  // namespace tensorproto

// Finds the records that are well formed and finite without listing them, so that a check or a
// comparison of data sets makes entries only for the others.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/protobuf/messages.h"
#include "listing/window.h"

namespace tensorproto {

struct Screened {
  // What the records that were cleared would have given to a listing.
  uint64_t tensors = 0;
  uint64_t features_without_list = 0;
  // The positions of the other records.
  std::vector<uint32_t> doubtful;
};

// Some records that lie in one array of the host.
struct HostRecords {
  Handle bytes;
  uint64_t size;
  std::span<const ShortRange> ranges;
};

Screened ScreenRecords(const HostRecords& records, MessageKind kind);

// Clears only the Examples or SequenceExamples that also equal their partner in `others`, which
// must have as many records.
Screened ScreenEqualRecords(const HostRecords& records, const HostRecords& others,
                            MessageKind kind);

}  // namespace tensorproto

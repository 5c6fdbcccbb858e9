// Finds the records that are sound and finite without listing them, so that a check of a data set
// makes entries only for the others.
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

Screened ScreenRecords(Handle bytes, uint64_t size, std::span<const ShortRange> records,
                       MessageKind kind);

}  // namespace tensorproto

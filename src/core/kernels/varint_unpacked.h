// Varints that each have a tag of their own, as proto2 writers and some libraries store them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tensorproto {

struct UnpackedRun {
  size_t size = 0;  // Bytes, tags included.
  size_t values = 0;
};

// Takes well-formed fields with the one-byte `tag` off the front of `fields`, though not always all
// of them. Unless `out` is null, it gets their values as packed varints and up to 8 spare bytes.
UnpackedRun TakeUnpacked(std::span<const uint8_t> fields, uint8_t tag, uint8_t* out);

}  // namespace tensorproto

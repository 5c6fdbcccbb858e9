#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorproto {

// As !memcmp, which in WebAssembly's C library goes a byte at a time.
bool AreSame(const uint8_t* a, const uint8_t* b, size_t size);

}  // namespace tensorproto

// base/host.h for the fuzzers. It aborts on any access outside an array.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "core/base/host.h"

#define FUZZ_CHECK(condition)                                                      \
  do {                                                                             \
    if (!(condition)) {                                                            \
      std::fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
      std::abort();                                                                \
    }                                                                              \
  } while (false)

namespace tensorproto::fuzz {

// Drops every array. Call it at the start of each input.
void Reset();

Handle Hold(std::string_view bytes);
const std::string& BytesOf(Handle array);

inline std::string_view View(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace tensorproto::fuzz

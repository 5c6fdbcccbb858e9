#include "formats/hdf5/checksums.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace tensorproto::hdf5 {
namespace {

using State = std::array<uint32_t, 3>;

// Each step works on the three words in turn, with a rotation of its own.
void Mix(State& words) {
  size_t at = 0;
  for (const int rotation : {4, 6, 8, 16, 19, 4}) {
    uint32_t& own = words[at % 3];
    uint32_t& last = words[(at + 2) % 3];
    own = (own - last) ^ std::rotl(last, rotation);
    last += words[++at % 3];
  }
}

void Finish(State& words) {
  size_t at = 2;
  for (const int rotation : {14, 11, 25, 16, 4, 14, 24}) {
    const uint32_t last = words[(at + 2) % 3];
    uint32_t& own = words[at++ % 3];
    own = (own ^ last) - std::rotl(last, rotation);
  }
}

// A sum in ones' complement, in which only a sum of zeros is zero.
uint64_t Fold(uint64_t sum) { return sum == 0 ? 0 : (sum - 1) % 0xffff + 1; }

}  // namespace

uint32_t Lookup3(std::string_view bytes) {
  State words;
  words.fill(0xdeadbeef + static_cast<uint32_t>(bytes.size()));
  while (!bytes.empty()) {
    State next{};
    const size_t size = std::min(sizeof next, bytes.size());
    std::memcpy(next.data(), bytes.data(), size);
    bytes.remove_prefix(size);
    for (size_t i = 0; i < words.size(); ++i) words[i] += next[i];
    if (bytes.empty()) {
      Finish(words);
    } else {
      Mix(words);
    }
  }
  return words[2];
}

uint32_t Fletcher32(Reader& reader, uint64_t size) {
  uint64_t low = 0;
  uint64_t high = 0;
  for (uint64_t at = 0; at < size; at += Reader::kWindow) {
    const size_t step = std::min<uint64_t>(Reader::kWindow, size - at);
    const uint8_t* bytes = reader.Peek(at, step);
    for (size_t i = 0; i < step; i += 2) {
      low += bytes[i] << 8 | (i + 1 < step ? bytes[i + 1] : 0);
      high += low;
    }
    low = Fold(low);
    high = Fold(high);
  }
  return high << 16 | low;
}

}  // namespace tensorproto::hdf5

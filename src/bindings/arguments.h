// Takes lists of arguments from the host without emscripten::val, which costs microseconds for
// each.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/host.h"

namespace tensorproto {

// Copies the first `count` items of a host array.
template <typename Item>
std::vector<Item> ReadItems(Handle array, uint64_t count) {
  std::vector<Item> items(count);
  if (count != 0) {
    host::Read(array, {0, count * sizeof(Item)}, reinterpret_cast<uint8_t*>(items.data()));
  }
  return items;
}

template <typename Item>
Handle AdoptItems(ArrayType type, const std::vector<Item>& items) {
  return host::Adopt(type, reinterpret_cast<const uint8_t*>(items.data()),
                     items.size() * sizeof(Item));
}

// Reads, in order, what an Arguments of js/records/arguments.ts was given.
class Arguments {
 public:
  struct Array {
    Handle handle;
    uint64_t size;  // In bytes.
  };

  Arguments(Handle numbers, int count) : numbers_(ReadItems<double>(numbers, count)) {}

  double NextNumber() { return numbers_[next_++]; }
  int64_t NextInteger() { return static_cast<int64_t>(NextNumber()); }
  Array NextArray() {
    return {static_cast<Handle>(NextInteger()), static_cast<uint64_t>(NextInteger())};
  }

  template <typename Item>
  std::vector<Item> NextItems() {
    const Array array = NextArray();
    return ReadItems<Item>(array.handle, array.size / sizeof(Item));
  }

  std::string NextBytes() {
    const std::vector<char> bytes = NextItems<char>();
    return {bytes.begin(), bytes.end()};
  }

 private:
  std::vector<double> numbers_;
  size_t next_ = 0;
};

}  // namespace tensorproto

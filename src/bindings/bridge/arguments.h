// Takes structured arguments from the host without emscripten::val, which costs microseconds for
// each. A struct named SentSomething, marked for TypeScript, has members that are doubles,
// HostArrays and HostLists. The build writes the TypeScript that lays one out, so the order of its
// members is stated only there.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/host.h"
#include "listing/window.h"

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

// Any typed array, which stays with the host. An absent one has kNoHandle and no bytes.
class HostArray {
 public:
  Handle handle() const { return static_cast<Handle>(handle_); }
  uint64_t size() const { return static_cast<int64_t>(size_); }  // In bytes.

 private:
  double handle_;
  double size_;
};

// A typed array that is copied into the heap, or a list of HostArrays or of sent structs.
template <typename Item>
class HostList : public HostArray {
 public:
  std::vector<Item> Read() const { return ReadItems<Item>(handle(), size() / sizeof(Item)); }
};

inline std::string ReadText(const HostArray& bytes) {
  const std::vector<char> items = ReadItems<char>(bytes.handle(), bytes.size());
  return {items.begin(), items.end()};
}

// The parameter through which a bound function takes a sent struct.
template <typename Struct>
using Sent = Handle;

template <typename Struct>
Struct Receive(Sent<Struct> sent) {
  Struct received;
  host::Read(sent, {0, sizeof received}, reinterpret_cast<uint8_t*>(&received));
  return received;
}

// Records that lie in one array.
// @typescript
struct SentRows {
  HostArray bytes;
  HostList<ShortRange> ranges;
};

}  // namespace tensorproto

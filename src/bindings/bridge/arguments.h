// Reads the typed arrays that are properties of a binding's arguments.
#pragma once

#include <cstdint>
#include <vector>

#include "bindings/bridge/js_value.h"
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

// A typed array that stays with the host. An absent one has kNoHandle and no bytes.
struct HostArray {
  Handle handle = kNoHandle;
  uint64_t size = 0;  // In bytes.

  template <typename Item>
  std::vector<Item> Read() const {
    return ReadItems<Item>(handle, size / sizeof(Item));
  }
};

// `type` must be the array's own, since the host copies a whole array by its elements.
HostArray GetArray(JsValue object, Literal key, ArrayType type);

// Records that lie in one array: a RecordBytes of js/records/rows.ts.
struct HostRows {
  explicit HostRows(JsValue rows)
      : bytes(GetArray(rows, "bytes", ArrayType::kUint8)),
        ranges(GetArray(rows, "ranges", ArrayType::kUint32).Read<ShortRange>()) {}

  HostArray bytes;
  std::vector<ShortRange> ranges;
};

}  // namespace tensorproto

// What js/files/formats/checkpoint/writer.ts calls.
// @import { BundleEntry } from "js/files/formats/checkpoint/writer.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "formats/checkpoint/writer.h"

namespace tensorproto {
namespace {

Js<"{ stored: ArrayBufferView; checksum: number }"> WriteData(Handle value) {
  Tensor tensor;
  Handle stored = kNoHandle;
  uint32_t checksum = 0;
  if (!Succeeded(TensorFromJs(value, &tensor)) ||
      !Succeeded(WriteBundleData(tensor, &stored, &checksum))) {
    return {};
  }
  return Object({{"stored", ValueOf(stored)}, {"checksum", Number(checksum)}});
}

Js<"Uint8Array"> WriteIndex(Js<"BundleEntry[]"> list) {
  std::vector<BundleEntry> entries(LengthOf(list));
  for (size_t i = 0; i < entries.size(); ++i) {
    const JsValue entry = At(list, i);
    const auto get = [&](Literal key) { return Size(NumberOf(Get(entry, key))); };
    entries[i] = {TextOf(Get(entry, "name")), static_cast<int32_t>(get("dtype")),
                  ShapeFromJs(Get(entry, "shape")), Range{get("offset"), get("size")},
                  static_cast<uint32_t>(get("checksum"))};
  }
  return Bytes(WriteBundleIndex(entries));
}

// @typescript
EMSCRIPTEN_BINDINGS(checkpoint_writer) {
  emscripten::function("writeBundleData", &WriteData);
  emscripten::function("writeBundleIndex", &WriteIndex);
}

}  // namespace
}  // namespace tensorproto

// What js/files/formats/keras/pickled.ts calls.
#include "formats/keras/pickle.h"

#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"

namespace tensorproto {
namespace {

Js<"{ key: string; dtype: string; shape: number[]; offset: number; size: number }[]"> Find(
    Handle bytes, double size) {
  Reader file(bytes, Size(size));
  std::vector<PickledArray> arrays;
  if (!Succeeded(FindPickledArrays(file, &arrays))) return {};
  val list = val::array();
  for (const PickledArray& array : arrays) {
    Push(list, Object({{"key", Text(array.key)},
                       {"dtype", Text(array.dtype)},
                       {"shape", ShapeToJs(array.shape)},
                       {"offset", Number(array.values.offset)},
                       {"size", Number(array.values.size)}}));
  }
  return list;
}

// @typescript
EMSCRIPTEN_BINDINGS(pickle) {
  // It finds where the values lie, and reads none.
  emscripten::function("findPickledArrays", &Find);
}

}  // namespace
}  // namespace tensorproto

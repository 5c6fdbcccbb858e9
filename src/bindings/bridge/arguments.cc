#include "bindings/bridge/arguments.h"

#include <emscripten/em_js.h>

// clang-format off
// NOLINTBEGIN
EM_JS(int, js_get_array, (int object, const char* key, int type, double* size), { return Module["host"].getArray(object, key, type, size); })
// NOLINTEND
// clang-format on

namespace tensorproto {

HostArray GetArray(JsValue object, Literal key, ArrayType type) {
  double size = 0;
  const Handle handle = js_get_array(object.handle, key.text(), static_cast<int>(type), &size);
  return handle == kUndefinedHandle ? HostArray() : HostArray{handle, Size(size)};
}

}  // namespace tensorproto

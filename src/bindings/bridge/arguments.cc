#include "bindings/bridge/arguments.h"

#include "bindings/bridge/import.h"

TP_FROM_HOST("getArray") int js_get_array(int object, const char* key, int type, double* size);

namespace tensorproto {

HostArray GetArray(JsValue object, Literal key, ArrayType type) {
  double size = 0;
  const Handle handle = js_get_array(object.handle, key.text(), static_cast<int>(type), &size);
  return handle == kUndefinedHandle ? HostArray() : HostArray{handle, Size(size)};
}

}  // namespace tensorproto

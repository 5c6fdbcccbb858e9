// Reads the values of a feature from a HostValues of js/examples/values.ts.
#pragma once

#include "bindings/bridge/arguments.h"
#include "formats/example/encode.h"

namespace tensorproto::example {

inline void ReadStrings(JsValue given, Values* values) {
  values->offsets = GetArray(given, "offsets", ArrayType::kInt32).Read<int32_t>();
  if (values->data != kNoHandle) {
    if (values->offsets.empty()) values->offsets = {0, static_cast<int32_t>(values->data_bytes)};
    return;
  }
  if (values->offsets.empty()) {
    values->text = TextOf(Get(given, "text"));
    values->offsets = {0, static_cast<int32_t>(values->text.size())};
  } else {
    const JsValue strings = Get(given, "strings");
    for (size_t i = 0; i + 1 < values->offsets.size(); ++i) {
      values->strings.push_back(HandleOf(At(strings, i)));
    }
  }
  values->data_bytes = values->offsets.back();
}

// It reads only the properties that the dtype can have, as each costs a call to the host.
inline Values ValuesOf(JsValue given) {
  Values values{.dtype = FindDType(static_cast<int32_t>(IntegerOf(Get(given, "dtype"))))};
  if (values.dtype == nullptr) return values;
  const bool is_text = values.dtype->kind == Kind::kString;
  const HostArray data = GetArray(given, "data", is_text ? ArrayType::kUint8 : values.dtype->array);
  values.data = data.handle;
  values.data_bytes = data.size;
  if (is_text) ReadStrings(given, &values);
  const JsValue rows = Get(given, "rows");
  if (rows.isUndefined()) {
    values.stride = is_text ? values.offsets.size() - 1 : data.size / values.dtype->width();
    return values;
  }
  values.rows = IntegerOf(Get(rows, "size"));
  values.stride = IntegerOf(Get(rows, "stride"));
  values.row_splits = GetArray(rows, "splits", ArrayType::kInt32).Read<int32_t>();
  values.presences = GetArray(rows, "presences", ArrayType::kUint8).Read<Presence>();
  return values;
}

}  // namespace tensorproto::example

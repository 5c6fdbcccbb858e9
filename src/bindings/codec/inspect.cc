// What js/core/inspect.ts calls.
// @import { FieldSpan, Inspection, StoredElement } from "js/core/inspect.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "core/tensor/decode.h"
#include "core/tensor/outline.h"

namespace tensorproto {
namespace {

Js<"FieldSpan[]"> FieldsOf(Js<"Uint8Array"> bytes) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  JsValue fields = JsValue::array();
  for (const FieldSpan& field : ListFields(reader, {0, reader.size()})) {
    Push(fields, Object({{"number", Number(field.number)},
                         {"name", field.name == nullptr ? JsValue::null() : Text(field.name)},
                         {"wireType", Number(static_cast<int>(field.type))},
                         {"start", Number(field.bytes.offset)},
                         {"valueStart", Number(field.payload_offset)},
                         {"end", Number(field.bytes.end())},
                         {"occurrences", Number(field.occurrences)}}));
  }
  return fields;
}

Js<"Inspection"> Inspect(Js<"Uint8Array"> bytes) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  Header header;
  uint64_t stored = 0;
  Warnings warnings;
  if (!Succeeded(AuditTensor(reader, {0, reader.size()}, &header, &stored, warnings))) return {};
  const char* storage = header.source == 0 ? "none" : header.is_content() ? "content" : "fields";
  return Object({{"dtype", Text(header.type->name)},
                 {"shape", ShapeToJs(header.shape)},
                 {"storage", Text(storage)},
                 {"field", header.source == 0 ? JsValue::null() : Text(InfoOf(header.source).name)},
                 {"storedValues", Number(stored)},
                 {"warnings", WarningsToJs(warnings)},
                 {"fields", FieldsOf(bytes)}});
}

Js<"StoredElement | null"> LocateElement(Js<"Uint8Array"> bytes, double index, double offset) {
  Reader reader(HandleOf(bytes), LengthOf(bytes));
  Header header;
  Warnings warnings;
  if (!Succeeded(ReadHeader(reader, {{0, reader.size()}}, &header, warnings))) return {};
  const auto found = Locate(reader, header, Size(index), Size(offset));
  if (!found) return JsValue::null();
  return Object({{"index", Number(found->index)},
                 {"start", Number(found->bytes.offset)},
                 {"end", Number(found->bytes.end())}});
}

// @typescript
EMSCRIPTEN_BINDINGS(inspect) {
  emscripten::function("listFields", &FieldsOf);
  emscripten::function("inspect", &Inspect);
  emscripten::function("locate", &LocateElement);
}

}  // namespace
}  // namespace tensorproto

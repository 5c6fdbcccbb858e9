// What js/files/ calls for .npy files.
#include "formats/npy/npy.h"

#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "core/wire/output.h"

// @import { Range } from "js/io/data.ts"
// @import { DType } from "js/base/types.ts"

namespace tensorproto {
namespace {

JsValue FieldToJs(const NpyField& field) {
  return Object({{"name", Text(field.name)},
                 {"dtype", DTypeToJs(field.dtype == nullptr ? 0 : field.dtype->number)},
                 {"refusal", Text(field.refusal)},
                 {"isVoid", JsValue(field.is_void)},
                 {"isBigEndian", JsValue(field.is_big_endian)},
                 {"shape", ShapeToJs(field.shape)},
                 {"offset", Number(field.place.offset)},
                 {"size", Number(field.place.size)}});
}

Js<"Range & { shape: number[]; itemSize: number; isFortran: boolean; fields: (Range & "
   "{ name: string; dtype: DType | null; refusal: string; isVoid: boolean; "
   "isBigEndian: boolean; shape: number[] })[] }">
ReadHeader(Handle bytes, double size, double file_size) {
  Reader head(bytes, Size(size));
  NpyHeader header;
  if (!Succeeded(ReadNpyHeader(head, Size(file_size), &header))) return {};
  const JsValue fields = JsValue::array();
  for (const NpyField& field : header.fields) Push(fields, FieldToJs(field));
  return Object({{"fields", fields},
                 {"shape", ShapeToJs(header.shape)},
                 {"itemSize", Number(header.item_size)},
                 {"isFortran", JsValue(header.is_fortran)},
                 {"offset", Number(header.data_offset)},
                 {"size", Number(header.data_size)}});
}

// `items` is one field of a part of the array, and `shape` is that part's.
Handle Convert(Handle head_bytes, double head_size, double file_size, int field, Handle items,
               Js<"number[]"> shape) {
  Reader head(head_bytes, Size(head_size));
  return ArrayFrom([&](Handle* result) -> Status {
    NpyHeader header;
    TP_TRY(ReadNpyHeader(head, Size(file_size), &header));
    header.shape = ShapeFromJs(shape);
    return ConvertNpyItems(header, header.fields[field], items, result);
  });
}

Handle Write(Handle value) {
  return ArrayFrom([&](Handle* file) -> Status {
    Tensor tensor;
    TP_TRY(TensorFromJs(value, &tensor));
    return WriteNpy(tensor, file);
  });
}

Handle WriteHeader(Handle value) {
  return ArrayFrom([&](Handle* bytes) -> Status {
    Tensor tensor;
    TP_TRY(TensorFromJs(value, &tensor));
    std::string header;
    TP_TRY(WriteNpyHeader(tensor, &header));
    Output out(ArrayType::kUint8, header.size());
    out.Append(header);
    return out.Finish(bytes);
  });
}

// @typescript
EMSCRIPTEN_BINDINGS(npy) {
  emscripten::function("readNpyHeader", &ReadHeader);
  emscripten::function("convertNpyItems", &Convert);
  emscripten::function("writeNpy", &Write);
  emscripten::function("writeNpyHeader", &WriteHeader);
}

}  // namespace
}  // namespace tensorproto

// What js/files/ calls for arrays of bare elements: those of .npy files and of V2 checkpoints.
#include <emscripten/bind.h>

#include "bindings/listing.h"
#include "formats/common/proto_builder.h"
#include "formats/common/spans.h"
#include "formats/npy/npy.h"

namespace tensorproto {
namespace {

bool Load(const val& value, Selection* selection) {
  selection->shape = ShapeFromJs(Get(value, "shape"));
  selection->width = IntegerOf(Get(value, "width"));
  return Succeeded(SliceFromJs(Get(value, "slice"), &selection->slice));
}

val Plan(val value, double first_run) {
  Selection selection;
  if (!Load(value, &selection)) return {};
  val list = val::array();
  for (const Span& span : PlanSpans(selection, Size(first_run))) {
    const val item = RangeToJs(span.bytes);
    Set(item, "firstRun", Number(span.first_run));
    Set(item, "runs", Number(span.runs));
    Set(item, "target", Number(span.target));
    Push(list, item);
  }
  return list;
}

Handle Pick(Handle bytes, double size, val value, double offset, double first_run, double runs) {
  Selection selection;
  if (!Load(value, &selection)) return kNoHandle;
  Reader fetched(bytes, Size(size));
  const Span span{{Size(offset), Size(size)}, Size(first_run), Size(runs)};
  return ArrayFrom([&](Handle* picked) { return PickRuns(selection, span, fetched, picked); });
}

Handle ContentToProto(Handle bytes, double size, int dtype, val shape) {
  Reader content(bytes, Size(size));
  return ArrayFrom([&](Handle* proto) {
    return WrapAsProto(content, dtype, ShapeFromJs(shape), kTensorContent, proto);
  });
}

val ReadHeader(Handle bytes, double size, double file_size) {
  Reader head(bytes, Size(size));
  NpyHeader header;
  if (!Succeeded(ReadNpyHeader(head, Size(file_size), &header))) return {};
  return Object({{"dtype", DTypeToJs(header.dtype->number)},
                 {"shape", ShapeToJs(header.shape)},
                 {"itemSize", Number(header.item_size)},
                 {"isFortran", val(header.is_fortran)},
                 {"offset", Number(header.data_offset)},
                 {"size", Number(header.data_size)}});
}

// `items` is a part of the array, of this shape.
Handle Convert(Handle head_bytes, double head_size, double file_size, Handle items, val shape) {
  Reader head(head_bytes, Size(head_size));
  return ArrayFrom([&](Handle* result) -> Status {
    NpyHeader header;
    TP_TRY(ReadNpyHeader(head, Size(file_size), &header));
    header.shape = ShapeFromJs(shape);
    return ConvertNpyItems(header, items, result);
  });
}

Handle Write(Handle value) {
  return ArrayFrom([&](Handle* file) -> Status {
    Tensor tensor;
    TP_TRY(TensorFromJs(value, &tensor));
    return WriteNpy(tensor, file);
  });
}

EMSCRIPTEN_BINDINGS(arrays) {
  emscripten::function("planSpans", &Plan);
  emscripten::function("pickRuns", &Pick);
  emscripten::function("contentToProto", &ContentToProto);
  emscripten::function("readNpyHeader", &ReadHeader);
  emscripten::function("convertNpyItems", &Convert);
  emscripten::function("writeNpy", &Write);
}

}  // namespace
}  // namespace tensorproto

// What js/files/formats/onnx/ calls.
// @import { Tensor } from "js/base/types.ts"
// @import { OnnxModel, OnnxRow, OnnxTensor, OnnxWalk } from "js/files/formats/onnx/raw.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "formats/onnx/graph.h"
#include "formats/onnx/model.h"

namespace tensorproto {
namespace {

JsValue ExternalToJs(const OnnxExternal& external) {
  return Object({{"location", Text(external.location)}, {"offset", Number(external.offset)}});
}

JsValue RowToJs(const OnnxRow& row) {
  const OnnxHeader& header = row.header;
  const bool is_readable = row.fault.ok();
  const bool has_dtype = header.dtype != nullptr;
  return Object({{"name", Text(header.name)},
                 {"scope", row.scope.empty() ? JsValue() : Text(row.scope)},
                 {"dtype", has_dtype ? Text(header.dtype->name) : JsValue::null()},
                 {"shape", ShapeToJs(header.shape)},
                 {"isConstant", JsValue(row.is_constant)},
                 {"isAttribute", JsValue(row.is_attribute)},
                 {"isQuantization", JsValue(row.is_quantization)},
                 {"message", RangeToJs(row.message)},
                 {"rawSize", Number(is_readable && has_dtype ? header.raw_size() : 0)},
                 {"rawOffset", header.raw ? Number(header.raw->offset) : JsValue()},
                 {"external", header.external ? ExternalToJs(*header.external) : JsValue()},
                 {"fault", is_readable ? JsValue() : ErrorToJs(row.fault.error())}});
}

JsValue ValuesToJs(const std::vector<OnnxValue>& values) {
  JsValue list = JsValue::array();
  for (const OnnxValue& value : values) {
    const JsValue dim_names = JsValue::array();
    for (const std::string& name : value.dim_names) Push(dim_names, Text(name));
    Push(list,
         Object({{"name", Text(value.name)},
                 {"dtype", value.dtype != nullptr ? Text(value.dtype->name) : JsValue::null()},
                 {"shape", PartialShapeToJs(value.shape)},
                 {"dimNames", dim_names}}));
  }
  return list;
}

JsValue UnlistedToJs(const Listing& rest) { return Get(ListingToJs({}, rest), "unlisted"); }

bool StartsModel(Handle bytes, double size, bool is_whole) {
  Reader head(bytes, Size(size));
  return StartsOnnxModel(head, is_whole);
}

bool StartsTensor(Handle bytes, double size, bool is_whole) {
  Reader head(bytes, Size(size));
  return StartsOnnxTensor(head, is_whole);
}

double PassValues(Handle bytes, double size, double loaded, Js<"OnnxWalk"> state) {
  Reader model(bytes, Size(size));
  const auto get = [&](Literal key) { return Size(NumberOf(Get(state, key))); };
  OnnxWalk walk{get("offset"), get("graphEnd"), get("tensorEnd")};
  const uint64_t next = PassOnnxValues(model, Size(loaded), walk);
  Set(state, "offset", Number(walk.offset));
  Set(state, "graphEnd", Number(walk.graph_end));
  Set(state, "tensorEnd", Number(walk.tensor_end));
  return static_cast<double>(next);
}

Js<"OnnxModel"> ListModel(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  OnnxModel model;
  if (!Succeeded(ListOnnxModel(MessageView(reader), &model))) return {};
  const JsValue rows = JsValue::array();
  for (const OnnxRow& row : model.rows) Push(rows, RowToJs(row));
  const JsValue metadata = JsValue::array();
  for (const auto& [key, value] : model.metadata)
    Push(metadata, Object({{"key", Text(key)}, {"value", Text(value)}}));
  return Object({{"rows", rows},
                 {"inputs", ValuesToJs(model.inputs)},
                 {"outputs", ValuesToJs(model.outputs)},
                 {"metadata", metadata},
                 {"unlisted", UnlistedToJs(model.rest)}});
}

Js<"OnnxTensor"> ListTensor(Handle bytes, double size) {
  Reader tensor(bytes, Size(size));
  OnnxRow row{.message = {0, tensor.size()}};
  row.fault = ReadOnnxHeader(MessageView(tensor), &row.header);
  Listing rest;
  AddTensorAnnotations(MessageView(tensor), rest);
  return Object({{"row", RowToJs(row)}, {"unlisted", UnlistedToJs(rest)}});
}

Handle ReplaceValues(Handle bytes, double size, bool is_attribute, Handle raw) {
  Reader reader(bytes, Size(size));
  const MessageView message(reader);
  return ArrayFrom([&](Handle* replaced) {
    OnnxHeader header;
    TP_TRY((is_attribute ? ReadOnnxAttribute : ReadOnnxHeader)(message, &header));
    return ReplaceOnnxValues(message, header, is_attribute, raw, replaced);
  });
}

Js<"Tensor"> DecodeMessage(Handle bytes, double size, bool is_attribute, bool strict,
                           double max_bytes) {
  Reader reader(bytes, Size(size));
  const MessageView message(reader);
  OnnxHeader header;
  if (!Succeeded((is_attribute ? ReadOnnxAttribute : ReadOnnxHeader)(message, &header))) return {};
  Tensor tensor;
  Warnings warnings;
  const DecodeOptions options{.strict = strict, .max_bytes = Size(max_bytes)};
  return TensorToJs(DecodeOnnx(message, header, options, &tensor, warnings), tensor, warnings);
}

Handle UnpackElements(Handle bytes, double size, int dtype, double count) {
  Reader packed(bytes, Size(size));
  return ArrayFrom([&](Handle* data) {
    return Unpack(packed, {0, packed.size()}, *FindDType(dtype), Size(count), data);
  });
}

Handle PackElements(Handle value) {
  return ArrayFrom([&](Handle* packed) {
    Tensor tensor;
    TP_TRY(TensorFromJs(value, &tensor));
    return Pack(tensor, packed);
  });
}

// @typescript
EMSCRIPTEN_BINDINGS(onnx_files) {
  emscripten::function("startsOnnxModel", &StartsModel);
  emscripten::function("startsOnnxTensor", &StartsTensor);
  emscripten::function("passOnnxValues", &PassValues);
  emscripten::function("listOnnxModel", &ListModel);
  emscripten::function("listOnnxTensor", &ListTensor);
  emscripten::function("decodeOnnxMessage", &DecodeMessage);
  emscripten::function("unpackElements", &UnpackElements);
  emscripten::function("packElements", &PackElements);
  emscripten::function("replaceOnnxValues", &ReplaceValues);
}

}  // namespace
}  // namespace tensorproto

// What js/core/tensor-info.ts calls.
// @import { CheckedInfo, TensorInfo } from "js/core/tensor-info.ts"
#include <emscripten/bind.h>

#include <algorithm>

#include "bindings/bridge/convert.h"
#include "core/tensor/message_parts.h"
#include "core/wire/message.h"
#include "tensorflow/tensor_info.pb.h"

namespace tensorproto {
namespace {

using tensorflow::TensorInfo;
using tensorflow::TypeSpecProto;

JsValue TypeSpecToJs(const TypeSpecProto& spec) {
  const std::string& name = TypeSpecProto::TypeSpecClass_Name(spec.type_spec_class());
  return Object(
      {{"class", name.empty() ? Number(static_cast<int>(spec.type_spec_class())) : Text(name)},
       {"className", Text(spec.type_spec_class_name())},
       {"numFlatComponents", Number(spec.num_flat_components())},
       {"state",
        spec.has_type_state() ? Bytes(SerializeMessage(spec.type_state())) : JsValue::null()}});
}

Status TypeSpecFromJs(JsValue value, TypeSpecProto* spec) {
  const JsValue given = Get(value, "class");
  auto kind = static_cast<TypeSpecProto::TypeSpecClass>(given.isString() ? 0 : IntegerOf(given));
  if (given.isString() && !TypeSpecProto::TypeSpecClass_Parse(TextOf(given), &kind)) {
    return Fail(Code::kInvalidArgument, "expected a TypeSpecClass, found {}",
                {Quote(TextOf(given))});
  }
  spec->set_type_spec_class(kind);
  spec->set_type_spec_class_name(TextOf(Get(value, "className")));
  spec->set_num_flat_components(static_cast<int32_t>(IntegerOf(Get(value, "numFlatComponents"))));
  const JsValue state = Get(value, "state");
  if (state.isNull()) return {};
  Reader reader(HandleOf(state), LengthOf(state));
  return ParseMessage(reader, {0, reader.size()}, "StructuredValue", spec->mutable_type_state());
}

Status InfoToJs(const TensorInfo& info, JsValue* result);

Status CompositeToJs(const TensorInfo::CompositeTensor& composite, JsValue* result) {
  const JsValue components = JsValue::array();
  for (const TensorInfo& component : composite.components()) {
    JsValue converted;
    TP_TRY(InfoToJs(component, &converted));
    Push(components, converted);
  }
  *result = Object({{"kind", Word("composite")},
                    {"typeSpec", composite.has_type_spec() ? TypeSpecToJs(composite.type_spec())
                                                           : JsValue::null()},
                    {"components", components}});
  return {};
}

Status EncodingToJs(const TensorInfo& info, JsValue* result) {
  if (info.has_composite_tensor()) return CompositeToJs(info.composite_tensor(), result);
  if (info.has_coo_sparse()) {
    *result = Object({{"kind", Word("sparse")},
                      {"valuesName", Text(info.coo_sparse().values_tensor_name())},
                      {"indicesName", Text(info.coo_sparse().indices_tensor_name())},
                      {"denseShapeName", Text(info.coo_sparse().dense_shape_tensor_name())}});
  } else {
    *result = Object({{"kind", Word("dense")}, {"name", Text(info.name())}});
  }
  return {};
}

Status InfoToJs(const TensorInfo& info, JsValue* result) {
  PartialShape shape;
  if (info.has_tensor_shape() || !info.has_composite_tensor())
    TP_TRY(ReadPartialShape(info.tensor_shape(), &shape));
  JsValue encoding;
  TP_TRY(EncodingToJs(info, &encoding));
  *result = Object({{"dtype", DTypeToJs(info.dtype())},
                    {"shape", PartialShapeToJs(shape)},
                    {"encoding", encoding}});
  const auto& dims = info.tensor_shape().dim();
  if (shape && std::ranges::any_of(dims, [](const auto& dim) { return !dim.name().empty(); })) {
    const JsValue names = JsValue::array();
    for (const auto& dim : dims) Push(names, Text(dim.name()));
    Set(*result, "dimNames", names);
  }
  if (shape && !info.has_tensor_shape()) Set(*result, "shapeOmitted", JsValue(true));
  return {};
}

Status InfoFromJs(JsValue value, TensorInfo* info);

Status CompositeFromJs(JsValue encoding, TensorInfo::CompositeTensor* composite) {
  if (const JsValue spec = Get(encoding, "typeSpec"); !spec.isNull()) {
    TP_TRY(TypeSpecFromJs(spec, composite->mutable_type_spec()));
  }
  const JsValue components = Get(encoding, "components");
  for (size_t i = 0; i < LengthOf(components); ++i)
    TP_TRY(InfoFromJs(At(components, i), composite->add_components()));
  return {};
}

Status InfoFromJs(JsValue value, TensorInfo* info) {
  info->set_dtype(static_cast<tensorflow::DataType>(IntegerOf(Get(value, "dtype"))));
  if (const JsValue shape = Get(value, "shape"); !shape.isUndefined()) {
    auto* written = info->mutable_tensor_shape();
    WritePartialShape(PartialShapeFromJs(shape), written);
    const JsValue names = Get(value, "dimNames");
    for (int axis = 0; axis < written->dim_size() && axis < static_cast<int>(LengthOf(names));
         ++axis) {
      written->mutable_dim(axis)->set_name(TextOf(At(names, axis)));
    }
  }
  const JsValue encoding = Get(value, "encoding");
  const std::string kind = TextOf(Get(encoding, "kind"));
  if (kind == "composite") return CompositeFromJs(encoding, info->mutable_composite_tensor());
  if (kind == "sparse") {
    auto* sparse = info->mutable_coo_sparse();
    sparse->set_values_tensor_name(TextOf(Get(encoding, "valuesName")));
    sparse->set_indices_tensor_name(TextOf(Get(encoding, "indicesName")));
    sparse->set_dense_shape_tensor_name(TextOf(Get(encoding, "denseShapeName")));
  } else if (const std::string name = TextOf(Get(encoding, "name")); !name.empty()) {
    info->set_name(name);
  }
  return {};
}

Js<"TensorInfo"> Decode(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  TensorInfo info;
  JsValue result;
  if (Succeeded(ParseMessage(reader, {0, reader.size()}, "TensorInfo", &info)))
    Succeeded(InfoToJs(info, &result));
  return result;
}

Js<"Uint8Array<ArrayBuffer>"> Encode(Js<"CheckedInfo"> value) {
  TensorInfo info;
  return Succeeded(InfoFromJs(value, &info)) ? Bytes(SerializeMessage(info)) : JsValue();
}

// @typescript
EMSCRIPTEN_BINDINGS(tensor_info) {
  emscripten::function("decodeTensorInfo", &Decode);
  emscripten::function("encodeTensorInfo", &Encode);
}

}  // namespace
}  // namespace tensorproto

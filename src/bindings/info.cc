// What js/core/tensor-info.ts calls.
// @import { CheckedInfo, TensorInfo } from "js/core/tensor-info.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "core/wire/message.h"
#include "tensorflow/tensor_info.pb.h"

namespace tensorproto {
namespace {

using tensorflow::TensorInfo;
using tensorflow::TypeSpecProto;

val TypeSpecToJs(const TypeSpecProto& spec) {
  const std::string& name = TypeSpecProto::TypeSpecClass_Name(spec.type_spec_class());
  return Object(
      {{"class", name.empty() ? Number(static_cast<int>(spec.type_spec_class())) : Text(name)},
       {"className", Text(spec.type_spec_class_name())},
       {"numFlatComponents", Number(spec.num_flat_components())},
       {"state",
        spec.has_type_state() ? Bytes(SerializeMessage(spec.type_state())) : val::null()}});
}

Status TypeSpecFromJs(const val& value, TypeSpecProto* spec) {
  const val given = Get(value, "class");
  auto kind = static_cast<TypeSpecProto::TypeSpecClass>(given.isString() ? 0 : IntegerOf(given));
  if (given.isString() && !TypeSpecProto::TypeSpecClass_Parse(TextOf(given), &kind)) {
    return Fail(Code::kInvalidArgument, "expected a TypeSpecClass, found {}",
                {Quote(TextOf(given))});
  }
  spec->set_type_spec_class(kind);
  spec->set_type_spec_class_name(TextOf(Get(value, "className")));
  spec->set_num_flat_components(static_cast<int32_t>(IntegerOf(Get(value, "numFlatComponents"))));
  const val state = Get(value, "state");
  if (state.isNull()) return {};
  Reader reader(HandleOf(state), LengthOf(state));
  return ParseMessage(reader, {0, reader.size()}, "StructuredValue", spec->mutable_type_state());
}

Status InfoToJs(const TensorInfo& info, val* result);

Status CompositeToJs(const TensorInfo::CompositeTensor& composite, val* result) {
  const val components = val::array();
  for (const TensorInfo& component : composite.components()) {
    val converted;
    TP_TRY(InfoToJs(component, &converted));
    Push(components, converted);
  }
  *result = Object(
      {{"kind", Text("composite")},
       {"typeSpec", composite.has_type_spec() ? TypeSpecToJs(composite.type_spec()) : val::null()},
       {"components", components}});
  return {};
}

Status EncodingToJs(const TensorInfo& info, val* result) {
  if (info.has_composite_tensor()) return CompositeToJs(info.composite_tensor(), result);
  if (info.has_coo_sparse()) {
    *result = Object({{"kind", Text("sparse")},
                      {"valuesName", Text(info.coo_sparse().values_tensor_name())},
                      {"indicesName", Text(info.coo_sparse().indices_tensor_name())},
                      {"denseShapeName", Text(info.coo_sparse().dense_shape_tensor_name())}});
  } else {
    *result = Object({{"kind", Text("dense")}, {"name", Text(info.name())}});
  }
  return {};
}

Status InfoToJs(const TensorInfo& info, val* result) {
  PartialShape shape;
  if (info.has_tensor_shape() || !info.has_composite_tensor())
    TP_TRY(ReadPartialShape(info.tensor_shape(), &shape));
  val encoding;
  TP_TRY(EncodingToJs(info, &encoding));
  *result = Object({{"dtype", DTypeToJs(info.dtype())},
                    {"shape", PartialShapeToJs(shape)},
                    {"encoding", encoding}});
  const val names = val::array();
  for (const auto& dim : info.tensor_shape().dim()) {
    Push(names, Text(dim.name()));
    if (shape && !dim.name().empty()) Set(*result, "dimNames", names);
  }
  if (shape && !info.has_tensor_shape()) Set(*result, "shapeOmitted", val(true));
  return {};
}

Status InfoFromJs(const val& value, TensorInfo* info);

Status CompositeFromJs(const val& encoding, TensorInfo::CompositeTensor* composite) {
  if (const val spec = Get(encoding, "typeSpec"); !spec.isNull()) {
    TP_TRY(TypeSpecFromJs(spec, composite->mutable_type_spec()));
  }
  const val components = Get(encoding, "components");
  for (size_t i = 0; i < LengthOf(components); ++i)
    TP_TRY(InfoFromJs(At(components, i), composite->add_components()));
  return {};
}

Status InfoFromJs(const val& value, TensorInfo* info) {
  info->set_dtype(static_cast<tensorflow::DataType>(IntegerOf(Get(value, "dtype"))));
  if (const val shape = Get(value, "shape"); !shape.isUndefined()) {
    auto* written = info->mutable_tensor_shape();
    WritePartialShape(PartialShapeFromJs(shape), written);
    const val names = Get(value, "dimNames");
    for (int axis = 0; axis < written->dim_size() && axis < static_cast<int>(LengthOf(names));
         ++axis) {
      written->mutable_dim(axis)->set_name(TextOf(At(names, axis)));
    }
  }
  const val encoding = Get(value, "encoding");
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
  val result;
  if (Succeeded(ParseMessage(reader, {0, reader.size()}, "TensorInfo", &info)))
    Succeeded(InfoToJs(info, &result));
  return result;
}

Js<"Uint8Array<ArrayBuffer>"> Encode(Js<"CheckedInfo"> value) {
  TensorInfo info;
  return Succeeded(InfoFromJs(value, &info)) ? Bytes(SerializeMessage(info)) : val();
}

// @typescript
EMSCRIPTEN_BINDINGS(tensor_info) {
  emscripten::function("decodeTensorInfo", &Decode);
  emscripten::function("encodeTensorInfo", &Encode);
}

}  // namespace
}  // namespace tensorproto

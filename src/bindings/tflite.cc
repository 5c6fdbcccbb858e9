// What js/files/formats/tflite/ calls.
// @import { Paging, SparseLayout, TfliteModel } from "js/files/formats/tflite/raw.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "formats/tflite/list.h"
#include "formats/tflite/pages.h"

namespace tensorproto {
namespace {

template <typename Number>
JsValue ArrayToJs(ArrayType type, const std::vector<Number>& numbers) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(numbers.data());
  return ValueOf(host::Adopt(type, bytes, numbers.size() * sizeof(Number)));
}

template <typename Item, typename Convert>
JsValue ListToJs(const std::vector<Item>& items, const Convert& convert) {
  JsValue list = JsValue::array();
  for (const Item& item : items) Push(list, convert(item));
  return list;
}

JsValue DTypeOrNull(const DType* dtype) {
  return dtype != nullptr ? Text(dtype->name) : JsValue::null();
}

JsValue ScalesToJs(const lite::Scales& scales) {
  return Object({{"scales", ArrayToJs(ArrayType::kFloat32, scales.scales)},
                 {"zeroPoints", ArrayToJs(ArrayType::kInt64, scales.zero_points)},
                 {"axis", Number(scales.axis)}});
}

JsValue BlocksToJs(const lite::Blocks& blocks) {
  return Object({{"shape", ShapeToJs(blocks.shape)},
                 {"scales", Number(blocks.scales)},
                 {"zeroPoints", blocks.zero_points ? Number(*blocks.zero_points) : JsValue()}});
}

JsValue LevelToJs(const lite::SparseLevel& level) {
  return Object({{"axis", Number(level.axis)},
                 {"isDense", JsValue(level.is_dense)},
                 {"denseSize", Number(level.dense_size)},
                 {"segments", ArrayToJs(ArrayType::kUint8, level.segments)},
                 {"indices", ArrayToJs(ArrayType::kUint8, level.indices)}});
}

lite::SparseLevel LevelFromJs(const JsValue& level) {
  return {.axis = static_cast<int32_t>(IntegerOf(Get(level, "axis"))),
          .is_dense = Get(level, "isDense").isTrue(),
          .dense_size = static_cast<int32_t>(IntegerOf(Get(level, "denseSize"))),
          .segments = NumbersIn<int32_t>(Get(level, "segments")),
          .indices = NumbersIn<int32_t>(Get(level, "indices"))};
}

JsValue LayoutToJs(const lite::SparseLayout& layout) {
  return Object({{"levels", ListToJs(layout.levels, LevelToJs)},
                 {"blockMap", ArrayToJs(ArrayType::kUint8, layout.block_map)}});
}

JsValue BiasToJs(const lite::Bias& bias) {
  return Object({{"filterSize", Number(bias.filter_size)},
                 {"chain", Number(static_cast<double>(bias.chain))},
                 {"isOneLayer", JsValue(bias.is_one_layer)}});
}

JsValue ConstantToJs(const lite::Constant& constant) {
  return Object({{"name", Text(constant.name)},
                 {"aliases", ListToJs(constant.aliases, Text)},
                 {"subgraph", constant.subgraph.empty() ? JsValue() : Text(constant.subgraph)},
                 {"dtype", DTypeOrNull(constant.dtype)},
                 {"shape", ShapeToJs(constant.shape)},
                 {"file", constant.file ? Text(*constant.file) : JsValue()},
                 {"bytes", RangeToJs(constant.bytes)},
                 {"isWeight", JsValue(constant.is_weight)},
                 {"useOrder", constant.use_order ? Number(static_cast<double>(*constant.use_order))
                                                 : JsValue()},
                 {"bias", constant.bias ? BiasToJs(*constant.bias) : JsValue()},
                 {"blocks", constant.blocks ? BlocksToJs(*constant.blocks) : JsValue()},
                 {"quantization", constant.scales ? ScalesToJs(*constant.scales) : JsValue()},
                 {"hasOtherQuantization", JsValue(constant.has_other_quantization)},
                 {"sparse", constant.sparse ? LayoutToJs(*constant.sparse) : JsValue()},
                 {"fault", constant.fault.ok() ? JsValue() : ErrorToJs(constant.fault.error())}});
}

JsValue PortToJs(const lite::ListedPort& port) {
  return Object({{"name", Text(port.name)},
                 {"tensorName", Text(port.tensor_name)},
                 {"dtype", DTypeOrNull(port.dtype)},
                 {"shape", ShapeToJs(port.shape)},
                 {"quantization", port.scales ? ScalesToJs(*port.scales) : JsValue()}});
}

JsValue SignatureToJs(const lite::ListedSignature& signature) {
  return Object({{"name", Text(signature.name)},
                 {"inputs", ListToJs(signature.inputs, PortToJs)},
                 {"outputs", ListToJs(signature.outputs, PortToJs)}});
}

JsValue MetadataToJs(const NamedRange& metadata) {
  return Object({{"name", Text(metadata.name)}, {"bytes", RangeToJs(metadata.value)}});
}

lite::PagedFile PagedFrom(Reader& bytes, const JsValue& paging) {
  return {bytes, Size(NumberOf(Get(paging, "pageSize"))),
          NumbersIn<uint8_t>(Get(paging, "isLoaded"))};
}

Js<"number[]"> FindPages(Handle bytes, double size, Js<"Paging"> paging) {
  Reader start(bytes, Size(size));
  return ListToJs(lite::FindWantedPages(PagedFrom(start, paging)).pages,
                  [](uint64_t page) { return Number(page); });
}

JsValue OperationToJs(const lite::ListedOperation& operation) {
  return Object({{"output", Text(operation.output)},
                 {"code", Number(operation.code)},
                 {"customName", Text(operation.custom_name)},
                 {"options", NumbersToJs(operation.options)}});
}

Js<"TfliteModel"> List(Handle bytes, double size, Js<"Paging"> paging, double file_size) {
  Reader start(bytes, Size(size));
  const lite::PagedFile file = PagedFrom(start, paging);
  const lite::Image image(file, lite::FindWantedPages(file).size);
  lite::Contents contents;
  if (!Succeeded(lite::ListModel(image.bytes(), Size(file_size), &contents))) return {};
  return Object({{"constants", ListToJs(contents.constants, ConstantToJs)},
                 {"signatures", ListToJs(contents.signatures, SignatureToJs)},
                 {"operations", ListToJs(contents.operations, OperationToJs)},
                 {"wiring", Number(static_cast<double>(contents.wiring))},
                 {"description", Text(contents.description)},
                 {"metadata", ListToJs(contents.metadata, MetadataToJs)},
                 {"outsideOptions", ListToJs(contents.outside_options, RangeToJs)},
                 {"hasUnknownParts", JsValue(contents.has_unknown_parts)},
                 {"unlisted", Get(ListingToJs({}, contents.rest), "unlisted")}});
}

Handle Densify(Handle bytes, double size, Js<"number[]"> shape, double width,
               Js<"SparseLayout"> sparse) {
  Reader stored(bytes, Size(size));
  lite::SparseLayout layout{.block_map = NumbersIn<int32_t>(Get(sparse, "blockMap"))};
  const JsValue levels = Get(sparse, "levels");
  for (size_t i = 0; i < LengthOf(levels); ++i) layout.levels.push_back(LevelFromJs(At(levels, i)));
  return ArrayFrom([&](Handle* dense) {
    return lite::Densify(stored, ShapeFromJs(shape), Size(width), layout, dense);
  });
}

Handle StringsToProto(Handle bytes, double size, Js<"number[]"> shape) {
  Reader stored(bytes, Size(size));
  return ArrayFrom(
      [&](Handle* proto) { return lite::StringsToProto(stored, ShapeFromJs(shape), proto); });
}

// @typescript
EMSCRIPTEN_BINDINGS(tflite) {
  emscripten::function("findPages", &FindPages);
  emscripten::function("list", &List);
  emscripten::function("densify", &Densify);
  emscripten::function("stringsToProto", &StringsToProto);
}

}  // namespace
}  // namespace tensorproto

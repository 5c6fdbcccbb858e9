// What js/files/listing/blocks.ts calls.
// @import { Checked } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { RawBlocks } from "js/files/listing/raw.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "quantization/blocks.h"

namespace tensorproto {
namespace {

BlockScales BlocksFromJs(const JsValue& blocks) {
  return {.whole = ShapeFromJs(Get(blocks, "whole")),
          .block = ShapeFromJs(Get(blocks, "block")),
          .scales = NumbersIn<float>(Get(blocks, "scales")),
          .zero_points = NumbersIn<double>(Get(blocks, "zeroPoints")),
          .divides = Get(blocks, "divides").isTrue(),
          .groups = NumbersIn<int32_t>(Get(blocks, "groups")),
          .group_axis = static_cast<size_t>(IntegerOf(Get(blocks, "groupAxis"))),
          .group_count = IntegerOf(Get(blocks, "groupCount"))};
}

Js<"Tensor"> DequantizeBlocks(Js<"Checked"> tensor, Js<"number[]"> origin, Js<"RawBlocks"> blocks) {
  Tensor stored;
  Tensor result;
  if (!Succeeded(TensorFromJs(HandleOf(tensor), &stored))) return {};
  return TensorToJs(Dequantize(stored, ShapeFromJs(origin), BlocksFromJs(blocks), &result), result);
}

bool FillsBlocks(Js<"Checked"> tensor, Js<"RawBlocks"> blocks, double full) {
  Tensor stored;
  bool fills = false;
  return Succeeded(TensorFromJs(HandleOf(tensor), &stored)) &&
         Succeeded(FillsEachBlock(stored, BlocksFromJs(blocks), full, &fills)) && fills;
}

// @typescript
EMSCRIPTEN_BINDINGS(quantization) {
  emscripten::function("dequantizeBlocks", &DequantizeBlocks);
  emscripten::function("fillsBlocks", &FillsBlocks);
}

}  // namespace
}  // namespace tensorproto

// What js/files/ calls for arrays of bare elements, in any format.
#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "listing/proto_builder.h"
#include "listing/spans.h"

// @import { Selection } from "js/files/listing/raw.ts"
// @import { Range } from "js/io/data.ts"

namespace tensorproto {
namespace {

bool Load(const JsValue& value, Selection* selection) {
  selection->shape = ShapeFromJs(Get(value, "shape"));
  selection->width = IntegerOf(Get(value, "width"));
  return Succeeded(SliceFromJs(Get(value, "slice"), &selection->slice));
}

Js<"(Range & { firstRun: number; runs: number; target: number })[]"> Plan(Js<"Selection"> value,
                                                                          double first_run,
                                                                          double max_gap) {
  Selection selection;
  if (!Load(value, &selection)) return {};
  JsValue list = JsValue::array();
  for (const Span& span : PlanSpans(selection, Size(first_run), Size(max_gap))) {
    const JsValue item = RangeToJs(span.bytes);
    Set(item, "firstRun", Number(span.first_run));
    Set(item, "runs", Number(span.runs));
    Set(item, "target", Number(span.target));
    Push(list, item);
  }
  return list;
}

Handle Pick(Handle bytes, double size, Js<"Selection"> value, double offset, double first_run,
            double runs) {
  Selection selection;
  if (!Load(value, &selection)) return kNoHandle;
  Reader fetched(bytes, Size(size));
  const Span span{{Size(offset), Size(size)}, Size(first_run), Size(runs)};
  return ArrayFrom([&](Handle* picked) { return PickRuns(selection, span, fetched, picked); });
}

Handle ContentToProto(Handle bytes, double size, int dtype, Js<"number[]"> shape) {
  Reader content(bytes, Size(size));
  return ArrayFrom([&](Handle* proto) {
    return WrapAsProto(content, dtype, ShapeFromJs(shape), kTensorContent, proto);
  });
}

// @typescript
EMSCRIPTEN_BINDINGS(arrays) {
  emscripten::function("planSpans", &Plan);
  emscripten::function("pickRuns", &Pick);
  emscripten::function("contentToProto", &ContentToProto);
}

}  // namespace
}  // namespace tensorproto

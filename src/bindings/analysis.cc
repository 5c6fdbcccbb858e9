// What js/ops/values.ts and js/files/csv.ts call.
// @import { Checked } from "js/base/check.ts"
// @import { Tensor } from "js/base/types.ts"
// @import { NormedComparison, Stats } from "js/ops/values.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/stats.h"
#include "ops/compare.h"
#include "ops/number_text.h"
#include "ops/print.h"

namespace tensorproto {
namespace {

bool Load(JsValue value, Tensor* tensor) {
  return Succeeded(TensorFromJs(HandleOf(value), tensor));
}

Js<"Stats"> StatsOf(Js<"Checked"> value, int bins) {
  Tensor tensor;
  Stats stats;
  if (!Load(value, &tensor) || !Succeeded(ComputeStats(tensor, bins, &stats))) return {};
  return StatsToJs(tensor.count, stats);
}

bool HasOnlyFinite(Js<"Checked"> value) {
  Tensor tensor;
  return Load(value, &tensor) && IsFinite(tensor);
}

bool AreEqual(Js<"Checked"> first, Js<"Checked"> second, double rtol, double atol) {
  Tensor a;
  Tensor b;
  return Load(first, &a) && Load(second, &b) && Equals(a, b, {rtol, atol});
}

Js<"NormedComparison"> ComparisonOf(Js<"Checked"> first, Js<"Checked"> second, double rtol,
                                    double atol, bool with_norm) {
  Tensor a;
  Tensor b;
  Comparison result;
  if (!Load(first, &a) || !Load(second, &b) ||
      !Succeeded(Compare(a, b, {rtol, atol}, &result, with_norm)))
    return {};
  const auto index = [&](int64_t position) {
    return position == Comparison::kNowhere ? JsValue::null()
                                            : ShapeToJs(Unravel(position, a.shape));
  };
  return Object({{"count", Number(a.count)},
                 {"mismatches", Number(result.mismatches)},
                 {"firstMismatch", index(result.first_mismatch)},
                 {"maxError", Number(result.max_error)},
                 {"maxErrorAt", index(result.max_error_at)},
                 {"maxRelativeError", Number(result.max_relative_error)},
                 {"relativeNorm", with_norm ? Number(result.relative_norm()) : JsValue()}});
}

Js<"Tensor"> DifferenceOf(Js<"Checked"> first, Js<"Checked"> second) {
  Tensor a;
  Tensor b;
  Tensor result;
  if (!Load(first, &a) || !Load(second, &b)) return {};
  return PlainTensorToJs(Difference(a, b, &result), result);
}

Js<"string"> Print(Js<"Checked"> value, double threshold, int edge_items, int line_width) {
  Tensor tensor;
  if (!Load(value, &tensor)) return {};
  return Text(
      PrintTensor(tensor, {static_cast<uint64_t>(threshold), static_cast<uint64_t>(edge_items),
                           static_cast<size_t>(line_width)}));
}

// One element a line: none contains a line feed.
Js<"string"> PrintElements(Js<"Checked"> value) {
  Tensor tensor;
  if (!Load(value, &tensor)) return {};
  if (tensor.dtype->is_numeric()) return Text(NumberLines(tensor));
  std::string lines;
  for (uint64_t i = 0; i < tensor.count; ++i) lines += PrintElement(tensor, i) + '\n';
  return Text(lines);
}

Js<"string"> PrintCsv(Js<"Checked"> value, double columns, double first_column) {
  Tensor tensor;
  if (!Load(value, &tensor)) return {};
  return Text(CsvCells(tensor, Size(columns), Size(first_column)));
}

// @typescript
EMSCRIPTEN_BINDINGS(analysis) {
  emscripten::function("stats", &StatsOf);
  emscripten::function("isFinite", &HasOnlyFinite);
  emscripten::function("equals", &AreEqual);
  emscripten::function("compare", &ComparisonOf);
  emscripten::function("difference", &DifferenceOf);
  emscripten::function("format", &Print);
  emscripten::function("formatElements", &PrintElements);
  emscripten::function("formatCsv", &PrintCsv);
}

}  // namespace
}  // namespace tensorproto

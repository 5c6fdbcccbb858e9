// What js/events/ calls.
// @import { RecordBytes } from "js/records/rows.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/arguments.h"
#include "bindings/bridge/convert.h"
#include "formats/events/series.h"

namespace tensorproto::events {
namespace {

size_t failed_row = 0;

int FailedRow() { return static_cast<int>(failed_row); }

Js<"{ tags: string[]; isScalar: boolean[]; sizes: Uint32Array; columns: Float64Array }"> Scan(
    Js<"RecordBytes"> rows) {
  const auto [bytes, ranges] = HostRows(rows);
  Scalars scalars;
  Succeeded(ReadScalars(bytes.handle, bytes.size, ranges, &scalars, &failed_row));
  const JsValue tags = JsValue::array();
  const JsValue is_scalar = JsValue::array();
  for (size_t i = 0; i < scalars.tags.size(); ++i) {
    Push(tags, Text(scalars.tags[i]));
    Push(is_scalar, JsValue(static_cast<bool>(scalars.is_scalar[i])));
  }
  std::vector<uint32_t> sizes;
  const std::vector<double> columns = ColumnsByTag(scalars, &sizes);
  return Object({{"tags", tags},
                 {"isScalar", is_scalar},
                 {"sizes", ValueOf(AdoptItems(ArrayType::kUint32, sizes))},
                 {"columns", ValueOf(AdoptItems(ArrayType::kFloat64, columns))}});
}

Js<"{ name: string; value: number | string | boolean }[] | null"> Find(Js<"RecordBytes"> rows) {
  const auto [bytes, ranges] = HostRows(rows);
  bool is_found = false;
  std::vector<Hparam> hparams;
  Succeeded(FindHparams(bytes.handle, bytes.size, ranges, &is_found, &hparams, &failed_row));
  const JsValue list = JsValue::array();
  for (const auto& [name, value] : hparams) {
    const auto* number = std::get_if<double>(&value);
    const auto* text = std::get_if<std::string>(&value);
    Push(list, Object({{"name", Text(name)},
                       {"value", number != nullptr ? Number(*number)
                                 : text != nullptr ? Text(*text)
                                                   : JsValue(*std::get_if<bool>(&value))}}));
  }
  return is_found ? list : JsValue::null();
}

// @typescript
EMSCRIPTEN_BINDINGS(events) {
  emscripten::function("failedRow", &FailedRow);
  emscripten::function("readScalars", &Scan);
  emscripten::function("findHparams", &Find);
}

}  // namespace
}  // namespace tensorproto::events

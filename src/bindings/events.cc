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

JsValue ListOf(const std::vector<Hparam>& hparams) {
  const JsValue list = JsValue::array();
  for (const auto& [name, value] : hparams) {
    const auto* number = std::get_if<double>(&value);
    const auto* text = std::get_if<std::string>(&value);
    Push(list, Object({{"name", Text(name)},
                       {"value", number != nullptr ? Number(*number)
                                 : text != nullptr ? Text(*text)
                                                   : JsValue(*std::get_if<bool>(&value))}}));
  }
  return list;
}

Js<"{ wallTime: number; values: { name: string; value: number | string | boolean }[] }[]"> Find(
    Js<"RecordBytes"> rows) {
  const auto [bytes, ranges] = HostRows(rows);
  std::vector<SessionStart> starts;
  Succeeded(FindSessionStarts(bytes.handle, bytes.size, ranges, &starts, &failed_row));
  const JsValue list = JsValue::array();
  for (const auto& [wall_time, hparams] : starts) {
    Push(list, Object({{"wallTime", Number(wall_time)}, {"values", ListOf(hparams)}}));
  }
  return list;
}

// @typescript
EMSCRIPTEN_BINDINGS(events) {
  emscripten::function("failedRow", &FailedRow);
  emscripten::function("readScalars", &Scan);
  emscripten::function("findSessionStarts", &Find);
}

}  // namespace
}  // namespace tensorproto::events

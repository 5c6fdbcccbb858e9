// What js/events/ calls.
// @import { SentRows } from "js/generated/bindings/bridge/arguments.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/arguments.h"
#include "bindings/bridge/convert.h"
#include "formats/events/series.h"

namespace tensorproto::events {
namespace {

size_t failed_row = 0;

int FailedRow() { return static_cast<int>(failed_row); }

Js<"{ tags: string[]; isScalar: boolean[]; sizes: Uint32Array; columns: Float64Array }"> Scan(
    Sent<SentRows> rows) {
  const auto [bytes, ranges] = Receive<SentRows>(rows);
  Scalars scalars;
  Succeeded(ReadScalars(bytes.handle(), bytes.size(), ranges.Read(), &scalars, &failed_row));
  const val tags = val::array();
  const val is_scalar = val::array();
  for (size_t i = 0; i < scalars.tags.size(); ++i) {
    Push(tags, Text(scalars.tags[i]));
    Push(is_scalar, val(static_cast<bool>(scalars.is_scalar[i])));
  }
  std::vector<uint32_t> sizes;
  const std::vector<double> columns = ColumnsByTag(scalars, &sizes);
  return Object({{"tags", tags},
                 {"isScalar", is_scalar},
                 {"sizes", ValueOf(AdoptItems(ArrayType::kUint32, sizes))},
                 {"columns", ValueOf(AdoptItems(ArrayType::kFloat64, columns))}});
}

Js<"{ name: string; value: number | string | boolean }[] | null"> Find(Sent<SentRows> rows) {
  const auto [bytes, ranges] = Receive<SentRows>(rows);
  bool is_found = false;
  std::vector<Hparam> hparams;
  Succeeded(
      FindHparams(bytes.handle(), bytes.size(), ranges.Read(), &is_found, &hparams, &failed_row));
  const val list = val::array();
  for (const auto& [name, value] : hparams) {
    const auto* number = std::get_if<double>(&value);
    const auto* text = std::get_if<std::string>(&value);
    Push(list, Object({{"name", Text(name)},
                       {"value", number != nullptr ? Number(*number)
                                 : text != nullptr ? Text(*text)
                                                   : val(*std::get_if<bool>(&value))}}));
  }
  return is_found ? list : val::null();
}

// @typescript
EMSCRIPTEN_BINDINGS(events) {
  emscripten::function("failedRow", &FailedRow);
  emscripten::function("readScalars", &Scan);
  emscripten::function("findHparams", &Find);
}

}  // namespace
}  // namespace tensorproto::events

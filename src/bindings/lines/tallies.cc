// What js/examples/describe.ts calls. A tally lasts from one call to the next as bytes that the
// host keeps, and starts as no bytes.
// @import { Stats } from "js/ops/values.ts"
// @import { HostValues } from "js/examples/values.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/convert.h"
#include "bindings/bridge/example_arguments.h"
#include "bindings/bridge/stats.h"
#include "formats/example/number_tally.h"
#include "formats/example/string_tally.h"

namespace tensorproto::example {
namespace {

NumberTally NumberTallyOf(Handle saved, double size) {
  NumberTally tally;
  if (size != 0) host::Read(saved, {0, sizeof tally}, reinterpret_cast<uint8_t*>(&tally));
  return tally;
}

StringTally StringTallyOf(Handle saved, double size) {
  const std::vector<char> bytes = ReadItems<char>(saved, Size(size));
  return StringTally({bytes.data(), bytes.size()});
}

Handle Keep(const void* bytes, size_t size) {
  return host::Adopt(ArrayType::kUint8, static_cast<const uint8_t*>(bytes), size);
}

Handle AddToTally(Handle saved, double size, Js<"HostValues"> column) {
  const Values values = ValuesOf(column);
  Reader data(values.data, values.data_bytes);
  if (values.dtype->kind != Kind::kString) {
    NumberTally tally = NumberTallyOf(saved, size);
    tally.Add(data, values.dtype->array);
    return Keep(&tally, sizeof tally);
  }
  StringTally tally = StringTallyOf(saved, size);
  tally.Add(data, values.offsets);
  const std::string bytes = tally.Save();
  return Keep(bytes.data(), bytes.size());
}

Js<"Stats"> StatsOfTally(Handle saved, double size, int bins) {
  const NumberTally tally = NumberTallyOf(saved, size);
  return StatsToJs(tally.count(), tally.Finish(bins));
}

Js<"{ value: string | Uint8Array; count: number }[]"> Commonest(Handle saved, double size,
                                                                int most) {
  const StringTally tally = StringTallyOf(saved, size);
  JsValue list = JsValue::array();
  for (const auto& [text, count] : tally.Commonest(most)) {
    Push(list,
         Object({{"value", IsUtf8(text) ? Text(text) : Bytes(text)}, {"count", Number(count)}}));
  }
  return list;
}

// @typescript
EMSCRIPTEN_BINDINGS(tallies) {
  emscripten::function("addToTally", &AddToTally);
  emscripten::function("statsOfTally", &StatsOfTally);
  emscripten::function("commonestOfTally", &Commonest);
}

}  // namespace
}  // namespace tensorproto::example

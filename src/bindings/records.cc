// What js/records/ calls.
// @import { Scan } from "js/records/module.ts"
#include <emscripten/bind.h>

#include "bindings/bridge/arguments.h"
#include "bindings/bridge/convert.h"
#include "formats/tfrecord/scan.h"

namespace tensorproto {
namespace {

// A damaged record is part of the result and no failure, since the caller may go on after it.
Js<"Scan"> ScanPiece(Handle bytes, double size, bool is_delimited) {
  Reader reader(bytes, Size(size));
  Scan scan;
  const Status status =
      ScanRecords(reader, is_delimited ? Framing::kDelimited : Framing::kTfRecord, &scan);
  return Object({{"payloads", ValueOf(AdoptItems(ArrayType::kUint32, scan.payloads))},
                 {"size", Number(scan.size)},
                 {"nextSize", scan.next_size ? Number(*scan.next_size) : JsValue()},
                 {"damage", status.ok() ? JsValue() : ErrorToJs(status.error())}});
}

double FindHeader(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  return static_cast<double>(FindRecordHeader(reader));
}

bool IsOfRecords(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return HasRecords(head);
}

void Seal(Handle file, Handle sizes, int count) {
  SealRecords(file, ReadItems<uint32_t>(sizes, count));
}

// @typescript
EMSCRIPTEN_BINDINGS(records) {
  emscripten::function("scanRecords", &ScanPiece);
  emscripten::function("findHeader", &FindHeader);
  emscripten::function("hasRecords", &IsOfRecords);
  emscripten::function("sealRecords", &Seal);
}

}  // namespace
}  // namespace tensorproto

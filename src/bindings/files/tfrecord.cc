// What js/files/ calls to list records.
#include <emscripten/bind.h>

#include "bindings/bridge/arguments.h"
#include "bindings/bridge/listing.h"
#include "formats/tfrecord/list.h"
#include "formats/tfrecord/screen.h"

// @import { Screened } from "js/files/listing/findings.ts"
// @import { RawListing } from "js/files/listing/raw.ts"
// @import { RecordBytes } from "js/records/rows.ts"

namespace tensorproto {
namespace {

bool IsRecord(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return StartsRecord(head);
}

int FindRecordKind(Js<"RecordBytes"> rows) {
  const auto [bytes, ranges] = HostRows(rows);
  Reader reader(bytes.handle, bytes.size);
  return static_cast<int>(GuessRecords(reader, ranges));
}

Js<"RawListing"> ListBatch(Js<"RecordBytes"> rows, int kind, bool may_differ, double first) {
  const auto [bytes, ranges] = HostRows(rows);
  Reader reader(bytes.handle, bytes.size);
  Listing listing;
  return ListingToJs(
      ListRecords(reader, ranges, static_cast<MessageKind>(kind), may_differ, Size(first), listing),
      listing);
}

Js<"Screened"> ToJs(const Screened& screened) {
  return Object({{"tensors", Number(screened.tensors)},
                 {"featuresWithoutList", Number(screened.features_without_list)},
                 {"doubtful", ValueOf(AdoptItems(ArrayType::kUint32, screened.doubtful))}});
}

Js<"Screened"> ScreenBatch(Js<"RecordBytes"> rows, int kind) {
  const auto [bytes, ranges] = HostRows(rows);
  return ToJs(ScreenRecords({bytes.handle, bytes.size, ranges}, static_cast<MessageKind>(kind)));
}

Js<"Screened"> ScreenEqualBatches(Js<"RecordBytes"> rows, Js<"RecordBytes"> other_rows, int kind) {
  const auto [bytes, ranges] = HostRows(rows);
  const auto [other_bytes, other_ranges] = HostRows(other_rows);
  return ToJs(ScreenEqualRecords({bytes.handle, bytes.size, ranges},
                                 {other_bytes.handle, other_bytes.size, other_ranges},
                                 static_cast<MessageKind>(kind)));
}

// @typescript
EMSCRIPTEN_BINDINGS(record_lists) {
  emscripten::function("startsRecord", &IsRecord);
  emscripten::function("guessRecords", &FindRecordKind);
  emscripten::function("listRecords", &ListBatch);
  emscripten::function("screenRecords", &ScreenBatch);
  emscripten::function("screenEqualRecords", &ScreenEqualBatches);
}

}  // namespace
}  // namespace tensorproto

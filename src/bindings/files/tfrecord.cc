// What js/files/ calls to list records.
#include <emscripten/bind.h>

#include "bindings/bridge/arguments.h"
#include "bindings/bridge/listing.h"
#include "formats/tfrecord/list.h"
#include "formats/tfrecord/screen.h"

// @import { RawListing } from "js/files/listing/raw.ts"
// @import { SentRows } from "js/generated/bindings/bridge/arguments.ts"

namespace tensorproto {
namespace {

bool IsRecord(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return StartsRecord(head);
}

int FindRecordKind(Sent<SentRows> rows) {
  const auto [bytes, ranges] = Receive<SentRows>(rows);
  Reader reader(bytes.handle(), bytes.size());
  return static_cast<int>(GuessRecords(reader, ranges.Read()));
}

Js<"RawListing"> ListBatch(Sent<SentRows> rows, int kind, bool may_differ, double first) {
  const auto [bytes, ranges] = Receive<SentRows>(rows);
  Reader reader(bytes.handle(), bytes.size());
  Listing listing;
  return ListingToJs(ListRecords(reader, ranges.Read(), static_cast<MessageKind>(kind), may_differ,
                                 Size(first), listing),
                     listing);
}

Js<"{ tensors: number; featuresWithoutList: number; doubtful: Uint32Array }"> ScreenBatch(
    Sent<SentRows> rows, int kind) {
  const auto [bytes, ranges] = Receive<SentRows>(rows);
  const Screened screened =
      ScreenRecords(bytes.handle(), bytes.size(), ranges.Read(), static_cast<MessageKind>(kind));
  return Object({{"tensors", Number(screened.tensors)},
                 {"featuresWithoutList", Number(screened.features_without_list)},
                 {"doubtful", ValueOf(AdoptItems(ArrayType::kUint32, screened.doubtful))}});
}

// @typescript
EMSCRIPTEN_BINDINGS(record_lists) {
  emscripten::function("startsRecord", &IsRecord);
  emscripten::function("guessRecords", &FindRecordKind);
  emscripten::function("listRecords", &ListBatch);
  emscripten::function("screenRecords", &ScreenBatch);
}

}  // namespace
}  // namespace tensorproto

// What js/files/ calls to list records.
#include <emscripten/bind.h>

#include "bindings/arguments.h"
#include "bindings/listing.h"
#include "formats/tfrecord/list.h"

// @import { RawListing } from "js/files/common/raw.ts"

namespace tensorproto {
namespace {

bool IsRecord(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return StartsRecord(head);
}

int FindRecordKind(Handle bytes, double size, Handle ranges, int count) {
  Reader reader(bytes, Size(size));
  return static_cast<int>(GuessRecords(reader, ReadItems<ShortRange>(ranges, count)));
}

Js<"RawListing"> ListBatch(Handle bytes, double size, Handle ranges, int count, int kind,
                           bool may_differ, double first) {
  Reader reader(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListRecords(reader, ReadItems<ShortRange>(ranges, count),
                                 static_cast<MessageKind>(kind), may_differ, Size(first), listing),
                     listing);
}

// @typescript
EMSCRIPTEN_BINDINGS(record_lists) {
  emscripten::function("startsRecord", &IsRecord);
  emscripten::function("guessRecords", &FindRecordKind);
  emscripten::function("listRecords", &ListBatch);
}

}  // namespace
}  // namespace tensorproto

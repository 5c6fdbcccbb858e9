// What js/files/ calls to list records.
#include <emscripten/bind.h>

#include "bindings/listing.h"
#include "formats/tfrecord/list.h"

// @import { RawListing } from "js/files/common/raw.ts"

namespace tensorproto {
namespace {

bool IsRecord(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return StartsRecord(head);
}

Framing FramingOf(bool is_stream) { return is_stream ? Framing::kDelimited : Framing::kTfRecord; }

Js<"{ size: number; count: number; nextSize: number }"> Measure(Handle bytes, double size,
                                                                bool is_stream) {
  Reader reader(bytes, Size(size));
  Batch batch;
  Succeeded(MeasureBatch(reader, FramingOf(is_stream), &batch));
  return Object({{"size", Number(batch.size)},
                 {"count", Number(batch.count)},
                 {"nextSize", Number(batch.next_size)}});
}

int FindRecordKind(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  return static_cast<int>(GuessRecords(reader));
}

Js<"RawListing"> ListBatch(Handle bytes, double size, bool is_stream, int kind, bool may_differ,
                           double first) {
  Reader reader(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListRecords(reader, FramingOf(is_stream), static_cast<MessageKind>(kind),
                                 may_differ, Size(first), listing),
                     listing);
}

// @typescript
EMSCRIPTEN_BINDINGS(record_lists) {
  emscripten::function("startsRecord", &IsRecord);
  emscripten::function("measureBatch", &Measure);
  emscripten::function("guessRecords", &FindRecordKind);
  emscripten::function("listRecords", &ListBatch);
}

}  // namespace
}  // namespace tensorproto

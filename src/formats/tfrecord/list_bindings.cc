// What js/files/ calls to list records.
#include <emscripten/bind.h>

#include <vector>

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

// The arrays have consecutive handles.
Handle Write(Handle first_array, Handle sizes, double count) {
  std::vector<double> lengths(Size(count));
  if (!lengths.empty()) {
    host::Read(sizes, {0, lengths.size() * sizeof(double)},
               reinterpret_cast<uint8_t*>(lengths.data()));
  }
  std::vector<Payload> payloads;
  payloads.reserve(lengths.size());
  for (const double length : lengths) payloads.push_back({first_array++, Size(length)});
  return ArrayFrom([&](Handle* file) { return WriteRecords(payloads, file); });
}

// @typescript
EMSCRIPTEN_BINDINGS(record_lists) {
  emscripten::function("startsRecord", &IsRecord);
  emscripten::function("measureBatch", &Measure);
  emscripten::function("guessRecords", &FindRecordKind);
  emscripten::function("listRecords", &ListBatch);
  emscripten::function("writeRecords", &Write);
}

}  // namespace
}  // namespace tensorproto

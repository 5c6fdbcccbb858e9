// What js/files/ calls for messages and records.
#include <emscripten/bind.h>

#include <vector>

#include "bindings/listing.h"
#include "formats/protobuf/identify.h"
#include "formats/protobuf/messages.h"
#include "formats/serving/list.h"
#include "formats/tfrecord/list.h"

namespace tensorproto {
namespace {

int FindContainer(Handle head_bytes, double head_size, Handle tail_bytes, double tail_size) {
  Reader head(head_bytes, Size(head_size));
  Reader tail(tail_bytes, Size(tail_size));
  Container container = Container::kUnknown;
  Succeeded(IdentifyContainer(head, tail, &container));
  return static_cast<int>(container);
}

int FindMessageKind(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  MessageKind kind = MessageKind::kUnknown;
  Succeeded(IdentifyMessage(reader, &kind));
  return static_cast<int>(kind);
}

val List(Handle bytes, double size, int kind) {
  Reader reader(bytes, Size(size));
  Listing listing;
  const MessageView message(reader);
  return ListingToJs(ListMessage(static_cast<MessageKind>(kind), message, {}, listing), listing);
}

Handle ToProto(Handle bytes, double size, int source) {
  Reader stored(bytes, Size(size));
  return ArrayFrom(
      [&](Handle* proto) { return RowToProto(static_cast<Source>(source), stored, proto); });
}

val NextFrame(Handle bytes, double size, double offset) {
  Reader reader(bytes, Size(size));
  Frame frame;
  Succeeded(ReadFrame(reader, Size(offset), &frame));
  val result = RangeToJs(frame.message);
  Set(result, "isCompressed", val(frame.is_compressed));
  Set(result, "isTrailer", val(frame.is_trailer));
  return result;
}

Framing FramingOf(bool is_stream) { return is_stream ? Framing::kDelimited : Framing::kTfRecord; }

val Measure(Handle bytes, double size, bool is_stream) {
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

val ListBatch(Handle bytes, double size, bool is_stream, int kind, bool may_differ, double first) {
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

EMSCRIPTEN_BINDINGS(files) {
  emscripten::function("identifyContainer", &FindContainer);
  emscripten::function("identifyMessage", &FindMessageKind);
  emscripten::function("listMessage", &List);
  emscripten::function("rowToProto", &ToProto);
  emscripten::function("readFrame", &NextFrame);
  emscripten::function("measureBatch", &Measure);
  emscripten::function("guessRecords", &FindRecordKind);
  emscripten::function("listRecords", &ListBatch);
  emscripten::function("writeRecords", &Write);
}

}  // namespace
}  // namespace tensorproto

// What js/files/ calls for messages.
#include <emscripten/bind.h>

#include "bindings/bridge/listing.h"
#include "formats/graph/uses.h"
#include "formats/protobuf/identify.h"
#include "formats/protobuf/lengths.h"
#include "formats/protobuf/messages.h"
#include "formats/serving/list.h"

// @import { RawListing } from "js/files/listing/raw.ts"
// @import { Range } from "js/io/data.ts"

namespace tensorproto {
namespace {

bool IsMessage(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return StartsMessage(head);
}

bool IsPlainlyMessage(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return GuessFile(MessageView(head)).is_clean;
}

bool IsFrame(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return StartsFrame(head);
}

bool IsTensorStream(Handle bytes, double size) {
  Reader head(bytes, Size(size));
  return StartsTensorStream(head);
}

double Checksum(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  return Crc32c().Add(reader, {0, reader.size()}).masked();
}

double ChecksumAfter(Handle bytes, double size, double before) {
  Reader reader(bytes, Size(size));
  return Crc32c::After(Size(before)).Add(reader, {0, reader.size()}).masked();
}

int FindMessageKind(Handle bytes, double size) {
  Reader reader(bytes, Size(size));
  MessageKind kind = MessageKind::kUnknown;
  Succeeded(IdentifyMessage(reader, &kind));
  return static_cast<int>(kind);
}

Js<"RawListing"> List(Handle bytes, double size, int kind) {
  Reader reader(bytes, Size(size));
  Listing listing;
  const MessageView message(reader);
  return ListingToJs(ListMessage(static_cast<MessageKind>(kind), message, {}, listing), listing);
}

Js<"{ object: number; operation: string; rank: number }[]"> Uses(Handle bytes, double size) {
  Reader model(bytes, Size(size));
  VariableUses uses;
  if (!Succeeded(FindVariableUses(MessageView(model), &uses))) return {};
  JsValue list = JsValue::array();
  for (const auto& [object, use] : uses) {
    Push(list, Object({{"object", Number(object)},
                       {"operation", Text(use.operation)},
                       {"rank", Number(static_cast<double>(use.rank))}}));
  }
  return list;
}

Handle ToProto(Handle bytes, double size, int form) {
  Reader stored(bytes, Size(size));
  return ArrayFrom(
      [&](Handle* proto) { return RowToProto(static_cast<Form>(form), stored, proto); });
}

Js<"Range & { isCompressed: boolean; isTrailer: boolean }"> NextFrame(Handle bytes, double size,
                                                                      double offset) {
  Reader reader(bytes, Size(size));
  Frame frame;
  Succeeded(ReadFrame(reader, Size(offset), &frame));
  JsValue result = RangeToJs(frame.message);
  Set(result, "isCompressed", JsValue(frame.is_compressed));
  Set(result, "isTrailer", JsValue(frame.is_trailer));
  return result;
}

Js<"(Range & { bytes: Uint8Array })[]"> Lengths(Handle bytes, double size,
                                                Js<"(Range & { newSize: number })[]"> list) {
  std::vector<Resizing> resizings(LengthOf(list));
  for (size_t i = 0; i < resizings.size(); ++i) {
    const auto get = [&](Literal key) { return Size(NumberOf(Get(At(list, i), key))); };
    resizings[i] = {{get("offset"), get("size")}, get("newSize")};
  }
  Reader reader(bytes, Size(size));
  std::vector<NewPrefix> prefixes;
  if (!Succeeded(RestateLengths(MessageView(reader), resizings, &prefixes))) return {};
  JsValue edits = JsValue::array();
  for (const NewPrefix& prefix : prefixes) {
    const JsValue edit = RangeToJs(prefix.place);
    Set(edit, "bytes", Bytes(prefix.bytes));
    Push(edits, edit);
  }
  return edits;
}

// @typescript
EMSCRIPTEN_BINDINGS(messages) {
  emscripten::function("startsMessage", &IsMessage);
  emscripten::function("isPlainlyMessage", &IsPlainlyMessage);
  emscripten::function("startsFrame", &IsFrame);
  emscripten::function("startsTensorStream", &IsTensorStream);
  emscripten::function("checksum", &Checksum);
  emscripten::function("checksumAfter", &ChecksumAfter);
  emscripten::function("identifyMessage", &FindMessageKind);
  emscripten::function("listMessage", &List);
  emscripten::function("findVariableUses", &Uses);
  emscripten::function("rowToProto", &ToProto);
  emscripten::function("readFrame", &NextFrame);
  emscripten::function("restateLengths", &Lengths);
}

}  // namespace
}  // namespace tensorproto

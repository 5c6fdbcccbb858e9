// What js/files/ calls for checkpoints.
#include "formats/checkpoint/checkpoint.h"

#include <emscripten/bind.h>

#include <vector>

#include "bindings/bridge/listing.h"
#include "formats/checkpoint/names.h"
#include "formats/checkpoint/places.h"
#include "formats/checkpoint/table.h"
#include "formats/checkpoint/v1.h"
#include "formats/checkpoint/v2.h"

// @import { ObjectGraph } from "js/files/formats/checkpoint/routes.ts"
// @import { RawListing } from "js/files/listing/raw.ts"
// @import { Range } from "js/io/data.ts"

namespace tensorproto {
namespace {

bool HasFooter(Handle bytes, double size) {
  Reader tail(bytes, Size(size));
  return EndsTable(tail);
}

Js<"Range"> Footer(Handle bytes, double size, double file_size) {
  Reader footer(bytes, Size(size));
  Range index;
  Succeeded(ReadFooter(footer, Size(file_size), &index));
  return RangeToJs(index);
}

Js<"{ size: number; isSnappy: boolean; plainSize: number }"> Open(Handle bytes, double size) {
  Reader stored(bytes, Size(size));
  StoredBlock block;
  Succeeded(OpenBlock(stored, &block));
  return Object({{"size", Number(block.size)},
                 {"isSnappy", JsValue(block.is_snappy)},
                 {"plainSize", Number(block.plain_size)}});
}

Js<"(Range & { lastKey: string })[]"> Index(Handle bytes, double size, double file_size) {
  Reader block(bytes, Size(size));
  std::vector<BlockHandle> handles;
  if (!Succeeded(ReadIndexBlock(block, Size(file_size), &handles))) return {};
  JsValue list = JsValue::array();
  for (const BlockHandle& handle : handles) {
    const JsValue item = RangeToJs(handle.range);
    Set(item, "lastKey", Text(HexKey(handle.last_key)));
    Push(list, item);
  }
  return list;
}

Js<"RawListing"> Keys(Handle bytes, double size) {
  Reader block(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListBlockKeys(block, listing), listing);
}

Js<"{ version: 1 | 2; shards: number }"> Header(Handle bytes, double size) {
  Reader value(bytes, Size(size));
  CheckpointHeader header;
  Succeeded(ReadCheckpointHeader(MessageView(value), &header));
  return Object({{"version", Number(header.version)}, {"shards", Number(header.shards)}});
}

Js<"RawListing"> ListSlices(Handle bytes, double size) {
  Reader header(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListSavedSlices(MessageView(header), {}, listing), listing);
}

Handle SliceToProto(Handle bytes, double size, int dtype, Js<"number[]"> shape) {
  Reader value(bytes, Size(size));
  return ArrayFrom([&](Handle* proto) {
    return SavedSliceToProto(MessageView(value), dtype, ShapeFromJs(shape), proto);
  });
}

Js<"RawListing"> ListBlock(Handle bytes, double size, bool of_slices) {
  Reader block(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListBundleBlock(block, of_slices, listing), listing);
}

Js<"ObjectGraph"> Objects(Handle bytes, double size) {
  Reader graph(bytes, Size(size));
  ObjectGraph objects;
  if (!Succeeded(ReadObjectGraph(MessageView(graph), &objects))) return {};
  JsValue aliases = JsValue::array();
  for (const auto& [key, name] : objects.aliases)
    Push(aliases, Object({{"key", Text(key)}, {"name", Text(name)}}));
  JsValue keys = JsValue::array();
  for (const std::string& key : objects.keys) Push(keys, Text(key));
  JsValue references = JsValue::array();
  for (const auto& [holder, object, name] : objects.references) {
    Push(references,
         Object({{"holder", Number(holder)}, {"object", Number(object)}, {"name", Text(name)}}));
  }
  return Object({{"aliases", aliases}, {"keys", keys}, {"references", references}});
}

void CheckChecksum(Handle bytes, double size, double checksum) {
  Reader stored(bytes, Size(size));
  Succeeded(CheckBundleChecksum(stored, Size(checksum)));
}

Handle ElementsToProto(Handle bytes, double size, int dtype, Js<"number[]"> shape,
                       double checksum) {
  Reader stored(bytes, Size(size));
  return ArrayFrom([&](Handle* proto) {
    return BundleToProto(stored, *FindDType(dtype), ShapeFromJs(shape), Size(checksum), proto);
  });
}

Js<"Range"> FindChecksum(Handle bytes, double size) {
  Reader entry(bytes, Size(size));
  Range checksum;
  Succeeded(FindBundleChecksum(MessageView(entry), &checksum));
  return RangeToJs(checksum);
}

Js<"Range"> FindValues(Handle bytes, double size, int dtype) {
  Reader value(bytes, Size(size));
  Range values;
  Succeeded(FindSavedValues(MessageView(value), *FindDType(dtype), &values));
  return RangeToJs(values);
}

// @typescript
EMSCRIPTEN_BINDINGS(checkpoints) {
  emscripten::function("endsTable", &HasFooter);
  emscripten::function("readFooter", &Footer);
  emscripten::function("openBlock", &Open);
  emscripten::function("readIndexBlock", &Index);
  emscripten::function("listBlockKeys", &Keys);
  emscripten::function("readCheckpointHeader", &Header);
  emscripten::function("listSavedSlices", &ListSlices);
  emscripten::function("savedSliceToProto", &SliceToProto);
  emscripten::function("listBundleBlock", &ListBlock);
  emscripten::function("readObjectGraph", &Objects);
  emscripten::function("checkBundleChecksum", &CheckChecksum);
  emscripten::function("bundleToProto", &ElementsToProto);
  emscripten::function("findBundleChecksum", &FindChecksum);
  emscripten::function("findSavedValues", &FindValues);
}

}  // namespace
}  // namespace tensorproto

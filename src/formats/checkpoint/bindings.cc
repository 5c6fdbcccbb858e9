// What js/files/ calls for checkpoints.
#include <emscripten/bind.h>

#include <vector>

#include "bindings/listing.h"
#include "formats/checkpoint/checkpoint.h"
#include "formats/checkpoint/v1.h"
#include "formats/checkpoint/v2.h"
#include "formats/common/table.h"

namespace tensorproto {
namespace {

val Footer(Handle bytes, double size, double file_size) {
  Reader footer(bytes, Size(size));
  Range index;
  Succeeded(ReadFooter(footer, Size(file_size), &index));
  return RangeToJs(index);
}

val Open(Handle bytes, double size) {
  Reader stored(bytes, Size(size));
  StoredBlock block;
  Succeeded(OpenBlock(stored, &block));
  return Object({{"size", Number(block.size)},
                 {"isSnappy", val(block.is_snappy)},
                 {"plainSize", Number(block.plain_size)}});
}

val Index(Handle bytes, double size, double file_size) {
  Reader block(bytes, Size(size));
  std::vector<BlockHandle> handles;
  if (!Succeeded(ReadIndexBlock(block, Size(file_size), &handles))) return {};
  val list = val::array();
  for (const BlockHandle& handle : handles) {
    const val item = RangeToJs(handle.range);
    Set(item, "lastKey", Text(HexKey(handle.last_key)));
    Push(list, item);
  }
  return list;
}

val Find(Handle bytes, double size, val key) {
  Reader block(bytes, Size(size));
  bool found = false;
  Range value;
  Succeeded(FindInBlock(block, TextOf(key), &found, &value));
  return found ? RangeToJs(value) : val::null();
}

val Header(Handle bytes, double size) {
  Reader value(bytes, Size(size));
  CheckpointHeader header;
  Succeeded(ReadCheckpointHeader(MessageView(value), &header));
  return Object({{"version", Number(header.version)}, {"shards", Number(header.shards)}});
}

val ListSlices(Handle bytes, double size) {
  Reader header(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListSavedSlices(MessageView(header), {}, listing), listing);
}

Handle SliceToProto(Handle bytes, double size, int dtype, val shape) {
  Reader value(bytes, Size(size));
  return ArrayFrom([&](Handle* proto) {
    return SavedSliceToProto(MessageView(value), dtype, ShapeFromJs(shape), proto);
  });
}

val ListBlock(Handle bytes, double size) {
  Reader block(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListBundleBlock(block, listing), listing);
}

val ListEntry(Handle bytes, double size) {
  Reader value(bytes, Size(size));
  Listing listing;
  return ListingToJs(ListBundleEntry("", MessageView(value), listing), listing);
}

void CheckChecksum(Handle bytes, double size, double checksum) {
  Reader stored(bytes, Size(size));
  Succeeded(CheckBundleChecksum(stored, Size(checksum)));
}

Handle ElementsToProto(Handle bytes, double size, int dtype, val shape, double checksum) {
  Reader stored(bytes, Size(size));
  return ArrayFrom([&](Handle* proto) {
    return BundleToProto(stored, *FindDType(dtype), ShapeFromJs(shape), Size(checksum), proto);
  });
}

EMSCRIPTEN_BINDINGS(checkpoints) {
  emscripten::function("readFooter", &Footer);
  emscripten::function("openBlock", &Open);
  emscripten::function("readIndexBlock", &Index);
  emscripten::function("findInBlock", &Find);
  emscripten::function("readCheckpointHeader", &Header);
  emscripten::function("listSavedSlices", &ListSlices);
  emscripten::function("savedSliceToProto", &SliceToProto);
  emscripten::function("listBundleBlock", &ListBlock);
  emscripten::function("listBundleEntry", &ListEntry);
  emscripten::function("checkBundleChecksum", &CheckChecksum);
  emscripten::function("bundleToProto", &ElementsToProto);
}

}  // namespace
}  // namespace tensorproto

// What js/files/formats/hdf5/ calls.
// @import { Attempt, Box, LoadedPages } from "js/files/formats/hdf5/stored.ts"
// @import { StoredChunk, StoredObject } from "js/files/formats/hdf5/stored.ts"
#include <emscripten/bind.h>

#include <algorithm>
#include <map>

#include "bindings/bridge/convert.h"
#include "formats/hdf5/chunks.h"
#include "formats/hdf5/filters.h"
#include "formats/hdf5/objects.h"
#include "listing/byte_order.h"

namespace tensorproto::hdf5 {
namespace {

class PagedSource : public Source {
 public:
  explicit PagedSource(const JsValue& loaded)
      : pages_(Get(loaded, "pages")), page_size_(Size(NumberOf(Get(loaded, "pageSize")))) {}

  bool Read(Range range, uint8_t* to) override {
    bool is_loaded = true;
    for (uint64_t at = range.offset; at < range.end();) {
      const Range piece{at % page_size_, std::min(page_size_ - at % page_size_, range.end() - at)};
      const Handle page = PageAt(at / page_size_);
      is_loaded &= page != kNoHandle;
      if (is_loaded) host::Read(page, piece, to + (at - range.offset));
      at += piece.size;
    }
    return is_loaded;
  }

  const JsValue& missed() const { return missed_; }

 private:
  Handle PageAt(uint64_t number) {
    const auto [place, is_new] = handles_.try_emplace(number, kNoHandle);
    if (!is_new) return place->second;
    const JsValue page = At(pages_, number);
    if (page.isUndefined()) {
      Push(missed_, Number(number));
    } else {
      place->second = HandleOf(page);
    }
    return place->second;
  }

  JsValue pages_;
  uint64_t page_size_;
  std::map<uint64_t, Handle> handles_;
  JsValue missed_ = JsValue::array();
};

// Runs `read` on the open file, and then `describe` if no page was missed. After a miss, a failure
// means nothing.
template <typename Read, typename Describe>
JsValue Attempt(const JsValue& loaded, const Read& read, const Describe& describe) {
  PagedSource source(loaded);
  File file(&source, Size(NumberOf(Get(loaded, "fileSize"))));
  Status status = file.Open();
  if (status.ok()) status = read(file);
  if (LengthOf(source.missed()) > 0) return Object({{"missed", source.missed()}});
  return Succeeded(status) ? Object({{"result", describe(file)}}) : JsValue();
}

template <typename Item, typename Describe>
JsValue ListToJs(const std::vector<Item>& items, const Describe& describe) {
  JsValue list = JsValue::array();
  for (const Item& item : items) Push(list, describe(item));
  return list;
}

template <typename Enum>
JsValue EnumToJs(Enum value) {
  return Number(static_cast<int>(value));
}

JsValue AttributeToJs(const Attribute& attribute) {
  return Object({{"name", Text(attribute.name)},
                 {"items", ListToJs(attribute.items, attribute.is_text ? Text : Bytes)}});
}

JsValue LinkToJs(const Link& link) {
  return Object({{"name", Text(link.name)},
                 {"kind", EnumToJs(link.kind)},
                 {"address", Number(link.address)},
                 {"file", Text(link.file)},
                 {"path", Text(link.path)}});
}

JsValue DatasetToJs(const File& file, const Dataset& dataset) {
  const Type& type = dataset.type;
  return Object({{"dtype", DTypeToJs(type.dtype == nullptr ? 0 : type.dtype->number)},
                 {"typeName", Text(type.name)},
                 {"elementSize", Number(type.size)},
                 {"isBigEndian", JsValue(type.is_big_endian)},
                 {"isOpaque", JsValue(type.is_opaque)},
                 {"shape", ShapeToJs(dataset.space.shape.value_or(Shape()))},
                 {"refusal", Text(dataset.refusal)},
                 {"layout", EnumToJs(dataset.layout)},
                 {"offset", Number(file.OffsetOf(dataset.address))},
                 {"size", Number(dataset.size)},
                 {"compact", Bytes(dataset.compact)},
                 {"fill", Bytes(dataset.fill)},
                 {"chunkShape", ShapeToJs(dataset.chunking.shape)},
                 {"filters", ListToJs(dataset.chunking.filters, EnumToJs<Filter>)}});
}

JsValue ObjectToJs(const File& file, const StoredObject& object) {
  const bool is_dataset = object.kind == ObjectKind::kDataset;
  return Object({{"address", Number(object.address)},
                 {"kind", EnumToJs(object.kind)},
                 {"attributes", ListToJs(object.attributes, AttributeToJs)},
                 {"links", ListToJs(object.links, LinkToJs)},
                 {"dataset", is_dataset ? DatasetToJs(file, object.dataset) : JsValue()}});
}

Js<"Attempt<StoredObject[]>"> ListAll(Js<"LoadedPages"> loaded) {
  std::vector<StoredObject> objects;
  const auto read = [&](File& file) { return ListObjects(file, &objects); };
  return Attempt(loaded, read, [&](const File& file) {
    return ListToJs(objects, [&](const StoredObject& object) { return ObjectToJs(file, object); });
  });
}

Status ReadDatasetAt(File& file, double address, Dataset* dataset) {
  Header header;
  TP_TRY(ReadHeader(file, Size(address), &header));
  return ReadDataset(file, header, dataset);
}

Js<"Attempt<StoredChunk[]>"> ListChunksAt(Js<"LoadedPages"> loaded, double address) {
  std::vector<Chunk> chunks;
  const auto read = [&](File& file) -> Status {
    Dataset dataset;
    TP_TRY(ReadDatasetAt(file, address, &dataset));
    return ListChunks(file, dataset, &chunks);
  };
  return Attempt(loaded, read, [&](const File& file) {
    return ListToJs(chunks, [&](const Chunk& chunk) {
      return Object({{"offset", Number(file.OffsetOf(chunk.stored.address))},
                     {"size", Number(chunk.stored.size)},
                     {"skipped", Number(chunk.stored.skipped)},
                     {"origin", ShapeToJs(chunk.origin)}});
    });
  });
}

// `bytes` has some elements of the dataset at `address`, as they are stored.
Js<"Attempt<Uint8Array[]>"> ReadStrings(Js<"LoadedPages"> loaded, double address, Handle bytes,
                                        double size) {
  const std::string elements = Reader(bytes, Size(size)).ReadString({0, Size(size)});
  std::vector<std::string_view> strings;
  const auto read = [&](File& file) -> Status {
    Dataset dataset;
    TP_TRY(ReadDatasetAt(file, address, &dataset));
    return ItemReader(file).Read(dataset.type, elements, &strings);
  };
  return Attempt(loaded, read, [&](const File&) { return ListToJs(strings, Bytes); });
}

Handle Undo(int filter, Handle bytes, double size, double element_size, double max_size) {
  Reader stored(bytes, Size(size));
  Handle result = kNoHandle;
  Succeeded(
      UndoFilter(static_cast<Filter>(filter), stored, Size(element_size), Size(max_size), &result));
  return result;
}

Slice BoxFromJs(const JsValue& box) {
  const Shape origin = ShapeFromJs(Get(box, "origin"));
  const Shape shape = ShapeFromJs(Get(box, "shape"));
  Slice slice;
  for (size_t axis = 0; axis < shape.size(); ++axis) slice.push_back({origin[axis], shape[axis]});
  return slice;
}

void Place(Handle chunk, Js<"Box"> chunk_box, Handle part, Js<"Box"> part_box,
           double element_size) {
  PlaceChunk(chunk, BoxFromJs(chunk_box), part, BoxFromJs(part_box), Size(element_size));
}

Handle Swap(Handle bytes, double size, int width) {
  Succeeded(SwapBytes(Size(size), width, &bytes));
  return bytes;
}

// @typescript
EMSCRIPTEN_BINDINGS(hdf5) {
  emscripten::function("listObjects", &ListAll);
  emscripten::function("listChunks", &ListChunksAt);
  emscripten::function("readStrings", &ReadStrings);
  emscripten::function("undoFilter", &Undo);
  emscripten::function("placeChunk", &Place);
  emscripten::function("swapBytes", &Swap);
}

}  // namespace
}  // namespace tensorproto::hdf5

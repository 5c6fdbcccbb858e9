#include "formats/hdf5/objects.h"

#include <set>

namespace tensorproto::hdf5 {
namespace {

// What an object takes in the host's memory, so that a small file cannot make very many.
constexpr uint64_t kCostOfObject = 256;

Status ReadObject(File& file, ItemReader& items, StoredObject* object) {
  Header header;
  TP_TRY(ReadHeader(file, object->address, &header));
  TP_TRY(UnlessMissed(ReadAttributes(file, header, items, &object->attributes)));
  if (Find(header, MessageType::kLayout) != nullptr) {
    object->kind = ObjectKind::kDataset;
    return ReadDataset(file, header, &object->dataset);
  }
  if (Find(header, MessageType::kSymbolTable) != nullptr ||
      Find(header, MessageType::kLinkInfo) != nullptr) {
    return ReadLinks(file, header, &object->links);
  }
  // Otherwise a dataset or a group with a damaged message would vanish without a word.
  const bool is_type = Find(header, MessageType::kDatatype) != nullptr &&
                       Find(header, MessageType::kDataspace) == nullptr;
  object->kind = ObjectKind::kDatatype;
  return is_type ? Status() : Damaged("an object's header");
}

}  // namespace

Status ListObjects(File& file, std::vector<StoredObject>* objects) {
  ItemReader items(file);
  std::set<uint64_t> seen = {file.root()};
  std::vector<uint64_t> waiting = {file.root()};
  while (!waiting.empty()) {
    TP_TRY(file.Spend(kCostOfObject));
    StoredObject& object = objects->emplace_back();
    object.address = waiting.back();
    waiting.pop_back();
    TP_TRY(UnlessMissed(ReadObject(file, items, &object)));
    for (const Link& link : object.links) {
      if (link.kind == LinkKind::kHard && seen.insert(link.address).second)
        waiting.push_back(link.address);
    }
  }
  return {};
}

}  // namespace tensorproto::hdf5

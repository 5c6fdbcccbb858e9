#include "formats/hdf5/items.h"

#include "listing/limits.h"

namespace tensorproto::hdf5 {
namespace {

constexpr const char* kWhat = "the heap of its strings";

std::string_view WithoutPadding(std::string_view element, Padding padding) {
  if (padding == Padding::kTerminator) return element.substr(0, element.find('\0'));
  return element.substr(0, element.find_last_not_of(padding == Padding::kSpaces ? ' ' : '\0') + 1);
}

}  // namespace

Status ItemReader::Read(const Type& type, std::string_view elements,
                        std::vector<std::string_view>* items) {
  if (elements.size() / type.size > kMaxRows) {
    return Fail(Code::kLimitExceeded, "expected at most {} strings at once; read a slice",
                {kMaxRows});
  }
  for (Cursor rest(elements, file_.widths()); rest.rest().size() >= type.size;) {
    const Cursor element = rest.Part(type.size);
    std::string_view& item = items->emplace_back();
    if (type.item_size == 0) {
      item = WithoutPadding(element.rest(), type.padding);
    } else {
      TP_TRY(UnlessMissed(ReadFromHeap(type, element, &item)));
    }
  }
  return {};
}

Status ItemReader::ReadFromHeap(const Type& type, Cursor reference, std::string_view* item) {
  const uint64_t size = reference.Number(4) * type.item_size;
  const uint64_t address = reference.Address();
  const uint64_t number = reference.Number(4);
  TP_TRY(reference.Check(kWhat));
  if (size == 0) return {};
  // A collection that was missed stays empty, so that it is not asked for with each of its items.
  const auto [place, is_new] = collections_.try_emplace(address);
  Collection& collection = place->second;
  if (is_new) TP_TRY(ReadCollection(address, &collection));
  if (collection.empty()) return {};
  const auto found = collection.find(number);
  if (found == collection.end() || found->second.size() < size) return Damaged(kWhat);
  *item = found->second.substr(0, size);
  return file_.Spend(size);
}

Status ItemReader::ReadCollection(uint64_t address, Collection* collection) {
  // The collection and each of its objects start with eight bytes and a size.
  const uint64_t prefix_size = PaddedTo8(8 + file_.widths().length);
  Cursor bytes;
  TP_TRY(file_.ReadSigned("GCOL", address, prefix_size, &bytes));
  bytes.Skip(4);
  TP_TRY(file_.Read(address, bytes.Length(), &bytes));
  bytes.Skip(prefix_size);
  while (bytes.rest().size() >= prefix_size) {
    Cursor prefix = bytes.Part(prefix_size);
    const uint64_t number = prefix.Number(2);
    if (number == 0) break;  // The rest is free.
    prefix.Skip(6);
    const uint64_t size = prefix.Length();
    (*collection)[number] = bytes.Part(PaddedTo8(size)).Bytes(size);
  }
  return collection->empty() ? Damaged(kWhat) : bytes.Check(kWhat);
}

}  // namespace tensorproto::hdf5

#include "formats/hdf5/members.h"

#include "formats/hdf5/btrees.h"
#include "formats/hdf5/fractal_heap.h"

namespace tensorproto::hdf5 {
namespace {

// What tells the messages of links from those of attributes.
struct MemberKind {
  MessageType type;
  MessageType info;
  size_t order_width;  // Of the count that the info has if the order of creation is tracked.
  size_t id_offset;    // In a record of the B-tree of names.
};

constexpr MemberKind kLinks{MessageType::kLink, MessageType::kLinkInfo, 8, 4};
constexpr MemberKind kAttributes{MessageType::kAttribute, MessageType::kAttributeInfo, 2, 0};

Status ReadDenseMessages(File& file, Cursor info, const MemberKind& kind,
                         std::vector<Cursor>* messages) {
  info.Skip(1);  // Its version.
  if ((info.Number(1) & 1) != 0) info.Skip(kind.order_width);
  const uint64_t heap_address = info.Address();
  const uint64_t names_address = info.Address();
  TP_TRY(info.Check("an object's header"));
  if (heap_address == kNoAddress) return {};
  std::vector<Cursor> records;
  TP_TRY(UnlessMissed(ReadBTree(file, names_address, &records)));
  FractalHeap heap(file);
  TP_TRY(heap.Open(heap_address));
  for (Cursor& record : records) {
    record.Skip(kind.id_offset);
    Cursor message;
    Status read = heap.Read(record, &message);
    if (read.ok()) messages->push_back(message);
    TP_TRY(UnlessMissed(std::move(read)));
  }
  return {};
}

Status ReadMessages(File& file, const Header& header, const MemberKind& kind,
                    std::vector<Cursor>* messages) {
  for (const Message& message : header) {
    if (message.type == kind.type) TP_TRY(ReadBody(file, message, &messages->emplace_back()));
  }
  const Message* info = Find(header, kind.info);
  return info == nullptr ? Status() : ReadDenseMessages(file, info->body, kind, messages);
}

Status ReadLink(Cursor message, Link* link) {
  constexpr uint64_t kHasOrder = 0x04, kHasKind = 0x08, kHasCharset = 0x10;
  constexpr uint64_t kSoft = 1, kExternal = 64;
  message.Skip(1);  // Its version.
  const uint64_t flags = message.Number(1);
  const uint64_t kind = flags & kHasKind ? message.Number(1) : 0;
  message.Skip((flags & kHasOrder ? 8 : 0) + (flags & kHasCharset ? 1 : 0));
  link->name = message.Bytes(message.Number(1 << (flags & 3)));
  if (kind == 0) {
    link->address = message.Address();
    return message.Check("a link");
  }
  Cursor target = message.Part(message.Number(2));
  link->kind = kind == kSoft       ? LinkKind::kSoft
               : kind == kExternal ? LinkKind::kExternal
                                   : LinkKind::kCustom;
  if (kind == kExternal) {
    target.Skip(1);  // Its version.
    link->file = target.Name();
    link->path = target.Name();
  } else {
    link->path = target.rest();
  }
  return message.Check("a link");
}

// The groups of HDF5's first format have a B-tree of nodes with entries, and a heap of their names.
Status ReadSymbolNode(File& file, uint64_t address, const Cursor& names, std::vector<Link>* links) {
  constexpr uint64_t kPrefixBytes = 8, kCachesSoftLink = 2;
  const uint64_t entry_size = file.widths().length + file.widths().address + 24;
  Cursor node;
  TP_TRY(file.ReadSigned("SNOD", address, kPrefixBytes, &node));
  node.Skip(2);  // Its version.
  TP_TRY(file.Read(address + kPrefixBytes, node.Number(2) * entry_size, &node));
  const auto read_name = [&](uint64_t offset, std::string_view* name) -> Status {
    Cursor rest = names;
    rest.Skip(offset);
    *name = rest.Name();
    TP_TRY(rest.Check("a group"));
    return file.Spend(name->size());
  };
  while (!node.rest().empty()) {
    Cursor entry = node.Part(entry_size);
    Link& link = links->emplace_back();
    TP_TRY(read_name(entry.Length(), &link.name));
    link.address = entry.Address();
    if (entry.Number(4) != kCachesSoftLink) continue;
    link.kind = LinkKind::kSoft;
    entry.Skip(4);
    TP_TRY(read_name(entry.Number(4), &link.path));
  }
  return {};
}

Status ReadSymbolTable(File& file, Cursor message, std::vector<Link>* links) {
  const Widths widths = file.widths();
  std::vector<Leaf> nodes;
  TP_TRY(UnlessMissed(ReadOldBTree(file, message.Address(), widths.length, &nodes)));
  Cursor heap;
  TP_TRY(file.ReadSigned("HEAP", message.Address(), 8 + 2 * widths.length + widths.address, &heap));
  heap.Skip(4);  // Its version.
  const uint64_t size = heap.Length();
  heap.Length();  // Where its free space starts.
  Cursor names;
  TP_TRY(file.Read(heap.Address(), size, &names));
  for (const Leaf& node : nodes)
    TP_TRY(UnlessMissed(ReadSymbolNode(file, node.address, names, links)));
  return {};
}

Status ReadAttribute(File& file, Cursor message, ItemReader& items, Attribute* attribute) {
  const uint64_t version = message.Number(1);
  const uint64_t flags = message.Number(1);
  Cursor sizes = message.Part(6);
  if (version >= 3) message.Skip(1);  // The charset of its name.
  const auto next_part = [&] {
    const uint64_t size = sizes.Number(2);
    return message.Part(version == 1 ? PaddedTo8(size) : size);
  };
  attribute->name = next_part().Name();
  const Message of_type{MessageType::kDatatype, version > 1 && (flags & 1) != 0, next_part()};
  const Message of_space{MessageType::kDataspace, version > 1 && (flags & 2) != 0, next_part()};

  Cursor body;
  Type type;
  TP_TRY(ReadBody(file, of_type, &body));
  TP_TRY(ReadType(body, &type));
  Space space;
  TP_TRY(ReadBody(file, of_space, &body));
  TP_TRY(ReadSpace(body, &space));
  const std::string_view values = message.Bytes(Times(space.count, type.size));
  TP_TRY(message.Check("an attribute"));
  attribute->is_text = type.is_string();
  if (type.is_string() || type.item_size != 0) {
    TP_TRY(file.Spend(space.count * sizeof(std::string_view)));
    return items.Read(type, values, &attribute->items);
  }
  attribute->items.push_back(values);
  return {};
}

}  // namespace

Status ReadLinks(File& file, const Header& header, std::vector<Link>* links) {
  if (const Message* table = Find(header, MessageType::kSymbolTable))
    return ReadSymbolTable(file, table->body, links);
  std::vector<Cursor> messages;
  TP_TRY(ReadMessages(file, header, kLinks, &messages));
  for (const Cursor& message : messages) TP_TRY(ReadLink(message, &links->emplace_back()));
  return {};
}

Status ReadAttributes(File& file, const Header& header, ItemReader& items,
                      std::vector<Attribute>* attributes) {
  std::vector<Cursor> messages;
  TP_TRY(ReadMessages(file, header, kAttributes, &messages));
  for (const Cursor& message : messages)
    TP_TRY(UnlessMissed(ReadAttribute(file, message, items, &attributes->emplace_back())));
  return {};
}

}  // namespace tensorproto::hdf5

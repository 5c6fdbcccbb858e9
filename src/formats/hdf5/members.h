// An object's links and attributes. Each kind lies in its header or, if there are many, in a heap.
#pragma once

#include <string_view>
#include <vector>

#include "formats/hdf5/header.h"
#include "formats/hdf5/items.h"

namespace tensorproto::hdf5 {

// @typescript LINK_KINDS
enum class LinkKind : uint8_t {
  kHard,
  kSoft,
  kExternal,
  kCustom,
};

struct Link {
  std::string_view name;
  LinkKind kind = LinkKind::kHard;
  uint64_t address = kNoAddress;  // Of a hard link's object.
  std::string_view file;          // Of an external link.
  std::string_view path;          // Of a soft or external link.
};

Status ReadLinks(File& file, const Header& header, std::vector<Link>* links);

struct Attribute {
  std::string_view name;
  bool is_text = false;
  // Each string, or else all the values as they are stored.
  std::vector<std::string_view> items;
};

Status ReadAttributes(File& file, const Header& header, ItemReader& items,
                      std::vector<Attribute>* attributes);

}  // namespace tensorproto::hdf5

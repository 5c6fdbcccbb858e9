// An element of a resource tensor. It is a plain struct, so that a module which only handles
// tensors, and never their messages, links none of protobuf.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/status.h"
#include "core/tensor/shape.h"
#include "core/wire/reader.h"

namespace tensorproto {

struct Resource {
  struct Part {
    int32_t dtype = 0;
    PartialShape shape;

    bool operator==(const Part&) const = default;
  };

  std::string device;
  std::string container;
  std::string name;
  uint64_t hash_code = 0;
  std::string maybe_type_name;
  std::vector<Part> parts;

  bool operator==(const Resource&) const = default;
};

// From and to a ResourceHandleProto, which lies inside `depth` other messages.
Status DecodeResource(Reader& reader, Range message, int depth, Resource* resource);
std::string EncodeResource(const Resource& resource);

}  // namespace tensorproto

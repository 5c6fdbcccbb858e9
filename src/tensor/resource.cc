#include "tensor/resource.h"

#include "tensorflow/resource_handle.pb.h"
#include "wire/message.h"

namespace tensorproto {

Status DecodeResource(Reader& reader, Range message, int depth, Resource* resource) {
  tensorflow::ResourceHandleProto handle;
  TP_TRY(ParseMessage(reader, message, "ResourceHandleProto", &handle, depth));
  resource->device = handle.device();
  resource->container = handle.container();
  resource->name = handle.name();
  resource->hash_code = handle.hash_code();
  resource->maybe_type_name = handle.maybe_type_name();
  for (const auto& entry : handle.dtypes_and_shapes()) {
    Resource::Part& part = resource->parts.emplace_back();
    part.dtype = entry.dtype();
    TP_TRY(ReadPartialShape(entry.shape(), &part.shape));
  }
  return {};
}

std::string EncodeResource(const Resource& resource) {
  tensorflow::ResourceHandleProto handle;
  handle.set_device(resource.device);
  handle.set_container(resource.container);
  handle.set_name(resource.name);
  handle.set_hash_code(resource.hash_code);
  handle.set_maybe_type_name(resource.maybe_type_name);
  for (const Resource::Part& part : resource.parts) {
    auto* entry = handle.add_dtypes_and_shapes();
    entry->set_dtype(static_cast<tensorflow::DataType>(part.dtype));
    WritePartialShape(part.shape, entry->mutable_shape());
  }
  return SerializeMessage(handle);
}

}  // namespace tensorproto

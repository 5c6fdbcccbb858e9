#include "formats/tensor/list.h"

#include "core/tensor/header.h"

namespace tensorproto {

Status ListTensor(MessageView tensor, Row place, Listing& listing) {
  return listing.AddProto(tensor.reader(), place.With(Source::kTensor, tensor.range()));
}

bool ReadPlainHeader(MessageView message, Header* header) {
  const Range range = message.range();
  if (range.size < 4 || *message.reader().Peek(range.offset, 1) != kDTypeField << 3) return false;
  Warnings warnings;
  return ReadHeader(message.reader(), {range}, header, warnings).ok() &&
         !header->has_unknown_fields && warnings.list().empty() &&
         (header->source != 0 || header->count == 0);
}

bool IsPlainlyTensor(MessageView message) {
  Header header;
  return ReadPlainHeader(message, &header);
}

}  // namespace tensorproto

// A map from names to tensors, as a field of a message that the codec need know nothing else of.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/encode.h"

namespace tensorproto {

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

// All of a message but its map of tensors.
struct Envelope {
  std::string before;
  uint32_t map_field = 0;
  std::string after;
};

// Allocates the message once, and copies each tensor's content straight into it. `noun` is what an
// error calls a tensor.
Status EncodeInEnvelope(const Envelope& envelope, const std::vector<NamedTensor>& tensors,
                        const char* noun, Storage storage, Handle* message);

}  // namespace tensorproto

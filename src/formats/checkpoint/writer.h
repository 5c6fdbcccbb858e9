// Writes a V2 checkpoint with one data shard.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/tensor/tensor.h"

namespace tensorproto {

// One tensor of the index.
struct BundleEntry {
  std::string name;
  int32_t dtype = 0;
  Shape shape;
  Range place;  // In the shard.
  uint32_t checksum = 0;
};

// Gives the array that the shard has for a tensor of numbers or strings, and its masked checksum.
// For numbers that is the tensor's own array.
Status WriteBundleData(const Tensor& tensor, Handle* stored, uint32_t* checksum);

// The names must differ from each other.
std::string WriteBundleIndex(const std::vector<BundleEntry>& entries);

}  // namespace tensorproto

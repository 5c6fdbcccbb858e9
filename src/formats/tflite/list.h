// Finds the constants of a TFLite model, and accounts for all else that it holds.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/tflite/values.h"
#include "listing/listing.h"

namespace tensorproto::lite {

struct Constant {
  std::string name;
  std::vector<std::string> aliases;
  std::string subgraph;  // Empty for the first.
  const DType* dtype = nullptr;
  Shape shape;
  Range bytes;  // In the file.
  std::optional<Scales> scales;
  bool has_other_quantization = false;  // It is quantized by blocks, or in a way of its own.
  std::optional<SparseLayout> sparse;
  Status fault;
};

struct ListedPort {
  std::string name;
  std::string tensor_name;
  const DType* dtype = nullptr;
  Shape shape;  // With kUnknownSize where a caller may choose.
};

struct ListedSignature {
  std::string name;
  std::vector<ListedPort> inputs;
  std::vector<ListedPort> outputs;
};

struct Contents {
  std::vector<Constant> constants;
  std::vector<ListedSignature> signatures;
  std::string description;
  std::vector<NamedRange> metadata;    // In the file.
  std::vector<Range> outside_options;  // Those of custom operations, after the FlatBuffer.
  Listing rest;                        // It has no rows, only what is unlisted.
};

// `image` is the FlatBuffer, which starts a file of `file_size` bytes. No buffer's bytes are read.
Status ListModel(std::span<const uint8_t> image, uint64_t file_size, Contents* contents);

}  // namespace tensorproto::lite

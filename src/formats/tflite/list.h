// Finds the constants of a TFLite model, and accounts for all else that it holds.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/tflite/values.h"
#include "listing/listing.h"

namespace tensorproto::lite {

// The scales and zero points of a constant that is quantized by blocks are other constants.
struct Blocks {
  Shape shape;
  size_t scales = 0;  // A position among the model's constants, as is the next.
  std::optional<size_t> zero_points;
};

// The bias of a dense or convolutional operation.
struct Bias {
  uint64_t filter_size = 0;  // The number of values in the operation's filter.
  // The operations of one chain each compute from the one before, so no other order is possible.
  size_t chain = 0;
  // The operation is known to be one layer. Otherwise others may be folded into its weights.
  bool is_one_layer = false;
};

struct Constant {
  std::string name;
  std::vector<std::string> aliases;
  std::string subgraph;  // Empty for the first.
  const DType* dtype = nullptr;
  Shape shape;
  std::optional<std::string> file;  // The file beside the model that has its bytes, if one does.
  Range bytes;
  bool is_weight = false;
  // A weight with a lower number is used by an earlier operator.
  std::optional<size_t> use_order;
  std::optional<Bias> bias;
  std::optional<Scales> scales;
  std::optional<Blocks> blocks;
  bool has_other_quantization = false;  // It is quantized in a way that cannot be undone here.
  std::optional<SparseLayout> sparse;
  Status fault;
};

struct ListedPort {
  std::string name;
  std::string tensor_name;
  const DType* dtype = nullptr;
  Shape shape;  // With kUnknownSize where a caller may choose.
  std::optional<Scales> scales;
};

struct ListedSignature {
  std::string name;
  std::vector<ListedPort> inputs;
  std::vector<ListedPort> outputs;
};

// An operation, as far as a person needs it to see how it differs from another.
struct ListedOperation {
  std::string output;       // The name of its first output, which is that of its layer.
  int32_t code = 0;         // TFLite's number for the operation.
  std::string custom_name;  // Only a custom operation has one.
  // The low 32 bits of each option, by its slot. One that is left at its default is NaN.
  std::vector<double> options;
};

struct Contents {
  std::vector<Constant> constants;
  std::vector<ListedSignature> signatures;
  std::vector<ListedOperation> operations;
  // A checksum of which operations there are, and where their inputs come from.
  uint32_t wiring = 0;
  std::string description;
  std::vector<NamedRange> metadata;    // In the file.
  std::vector<Range> outside_options;  // Those of custom operations, after the FlatBuffer.
  bool has_unknown_parts = false;      // The model has fields that are newer than the schema.
  Listing rest;                        // It has no rows, only what is unlisted.
};

// `image` is the FlatBuffer, which starts a file of `file_size` bytes. No buffer's bytes are read.
Status ListModel(std::span<const uint8_t> image, uint64_t file_size, Contents* contents);

}  // namespace tensorproto::lite

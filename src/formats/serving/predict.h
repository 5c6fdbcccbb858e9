// PredictRequest and PredictResponse. Their tensors take the same paths as a bare one.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/decode.h"
#include "core/tensor/encode.h"
#include "signatures/entries.h"

namespace tensorproto {

enum class Direction : uint8_t { kRequest, kResponse };

struct PredictOutline {
  ModelSpec spec;
  NamedRanges tensors;
  std::vector<std::string> output_filter;
};

// Finds the tensors without reading them.
Status OutlinePredict(Reader& reader, Range message, Direction direction, PredictOutline* outline);

struct NamedTensor {
  std::string name;
  Tensor tensor;
  Warnings warnings;
};

// "input" or "output".
const char* TensorNoun(Direction direction);

// `noun` says in an error what the tensors are.
Status DecodeTensors(Reader& reader, const NamedRanges& ranges, const char* noun,
                     const DecodeOptions& options, Budget& budget,
                     std::vector<NamedTensor>* tensors);

struct PredictMessage {
  ModelSpec spec;
  std::vector<NamedTensor> tensors;
  std::vector<std::string> output_filter;
};

// Allocates the result once, and copies each tensor's content straight into it.
Status EncodePredict(const PredictMessage& message, Direction direction, Storage storage,
                     Handle* bytes);

}  // namespace tensorproto

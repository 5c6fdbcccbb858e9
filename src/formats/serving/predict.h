// PredictRequest and PredictResponse. The codec decodes and encodes their tensors.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/tensor_map.h"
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

Envelope PredictEnvelope(const ModelSpec& spec, const std::vector<std::string>& output_filter,
                         Direction direction);

}  // namespace tensorproto

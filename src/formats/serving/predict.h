// PredictRequest and PredictResponse.
#pragma once

#include <string>
#include <vector>

#include "core/tensor/encode.h"
#include "signatures/entries.h"

namespace tensorproto {

enum class Direction : uint8_t { kRequest, kResponse };

// What an error calls one of the message's tensors.
const char* NounOf(Direction direction);

struct PredictOutline {
  ModelSpec spec;
  NamedRanges tensors;
  std::vector<std::string> output_filter;
};

// Finds the tensors without reading them.
Status OutlinePredict(Reader& reader, Range message, Direction direction, PredictOutline* outline);

struct PredictMessage {
  ModelSpec spec;
  std::vector<NamedTensor> tensors;
  std::vector<std::string> output_filter;
};

// Allocates the message once, and copies each tensor's content straight into it.
Status EncodePredict(const PredictMessage& message, Direction direction, Storage storage,
                     Handle* bytes);

}  // namespace tensorproto

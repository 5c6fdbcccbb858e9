// Finds the initializers and constants of an ONNX model.
#pragma once

#include <string>
#include <vector>

#include "formats/onnx/tensor.h"

namespace tensorproto {

struct OnnxRow {
  OnnxHeader header;
  Status fault;
  Range message;
  std::string scope;  // The subgraph or function. Empty for the main graph.
  bool is_constant = false;
  bool is_attribute = false;  // The message is one for ReadOnnxAttribute.
};

Status ListOnnxModel(MessageView model, std::vector<OnnxRow>* rows);

// `head` holds the start of a file, or all of it.
bool StartsOnnxModel(Reader& head, bool is_whole);
bool StartsOnnxTensor(Reader& head, bool is_whole);

// A walk through a model that is being loaded from its start, which finds the raw values of the
// main graph's initializers, so that they need not be loaded.
struct OnnxWalk {
  uint64_t offset = 0;  // Of the next field.
  uint64_t graph_end = 0;
  uint64_t tensor_end = 0;
};

// The bytes that the walk needs are there up to `loaded`. Returns where loading is to go on.
uint64_t PassOnnxValues(Reader& model, uint64_t loaded, OnnxWalk& walk);

}  // namespace tensorproto

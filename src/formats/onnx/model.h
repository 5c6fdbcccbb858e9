// Finds the tensors of an ONNX model, and accounts for all else that it holds.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "formats/onnx/tensor.h"
#include "listing/listing.h"

namespace tensorproto {

struct OnnxRow {
  OnnxHeader header;
  Status fault;
  Range message;
  std::string scope;  // The subgraph or function. Empty for the main graph.
  bool is_constant = false;
  bool is_attribute = false;     // The message is one for ReadOnnxAttribute.
  bool is_quantization = false;  // A quantizing operation takes it, as its scale or its values.
};

// An input or output of the main graph.
struct OnnxValue {
  std::string name;
  const DType* dtype = nullptr;  // Null for what is no tensor, or has a dtype that we lack.
  PartialShape shape;
  std::vector<std::string> dim_names;
};

struct OnnxModel {
  std::vector<OnnxRow> rows;
  std::vector<OnnxValue> inputs;  // Without those that an initializer fills.
  std::vector<OnnxValue> outputs;
  std::vector<std::pair<std::string, std::string>> metadata;
  Listing rest;  // It has no rows, only what is unlisted.
};

Status ListOnnxModel(MessageView message, OnnxModel* model);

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

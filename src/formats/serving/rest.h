// Tensors as the nested JSON arrays of TF Serving's REST API.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/limits.h"
#include "core/tensor/tensor.h"
#include "core/wire/named_ranges.h"

namespace tensorproto {

// Refuses a dtype that the server neither reads nor writes as JSON.
Status CheckRestDType(const DType& dtype);

struct RestLayout {
  bool by_row = false;   // An array with an item for each position on the first axis.
  bool is_named = true;  // Otherwise there is one tensor, which is written without its name.
};

// Appends the value of a request's "inputs" or "instances", or an Example's features.
Status WriteRestTensors(const std::vector<NamedTensor>& tensors, RestLayout layout,
                        std::string* json);

struct RestExpectation {
  // The name of an output that comes without one. None if the signature has several.
  std::optional<std::string> lone_name;
  // Any other output is bool, string, int64, uint64 or float64, by how its values are written.
  std::map<std::string, const DType*> dtypes;
  uint64_t max_bytes = kDefaultMaxBytes;
};

// Reads the body of a response to Predict, in either layout.
Status ReadRestResponse(Reader& reader, const RestExpectation& expected,
                        std::vector<NamedTensor>* outputs);

}  // namespace tensorproto

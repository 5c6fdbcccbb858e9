// The converter calls most constants "arith.constant7" or "tfl.pseudo_qconst3", and numbers them
// anew for each way of quantizing. What they are used for stays the same, so they are named by
// that. A weight whose stored name means something keeps it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/tflite/digest.h"
#include "formats/tflite/lists.h"

namespace tensorproto::lite {

bool StartsWithAny(std::string_view text, std::initializer_list<std::string_view> starts);

Operation OperationOf(const Model& model, const Operator& op);

// These operations only turn a weight as it is stored into floats.
inline bool UnpacksWeight(Operation operation) {
  return operation == Operation::Dequantize || operation == Operation::Densify;
}

inline constexpr uint32_t kFilterInput = 1;

// Which input of an operation is its bias. It is 0 for an operation that has no filter.
uint32_t BiasInputOf(Operation operation);

// How the operators of a subgraph use one weight.
struct WeightUses {
  // How many other weights are used before this one.
  size_t rank = 0;
  // A name such as "net/dense/bias" for each use. A weight that keeps its stored name has none.
  std::vector<std::string> aliases;
};

// The key is the position of a tensor in its subgraph.
using UsedWeights = std::map<int32_t, WeightUses>;

// `is_weight` says for each tensor whether it is a constant of floats or of quantized values.
Status NameWeights(const Model& model, const Subgraph& subgraph, const std::vector<bool>& is_weight,
                   Digester& budget, UsedWeights* weights);

}  // namespace tensorproto::lite

#include "formats/tflite/names.h"

#include <algorithm>

namespace tensorproto::lite {
namespace {

// The converter keeps one tensor for all the uses of equal values, which may be thousands.
constexpr size_t kMaxAliases = 16;

// A filter has its axes in another order than the kernel of Keras, so it must not have that name.
const char* RoleOf(Operation operation, uint32_t input) {
  const uint32_t bias = BiasInputOf(operation);
  if (bias != 0 && input == kFilterInput) return "filter";
  return bias != 0 && input == bias ? "bias" : "operand";
}

// The converter makes these names up, for constants and for the outputs of a model.
bool IsMadeUp(std::string_view name) {
  return name.empty() || StartsWithAny(name, {"arith.", "std.", "tfl.", "tf.", "Const", "Identity",
                                              "StatefulPartitionedCall", "PartitionedCall"});
}

// The scope and the last part of a name. Without a slash, the scope is empty.
std::pair<std::string_view, std::string_view> Split(std::string_view name) {
  const size_t slash = name.rfind('/');
  if (slash == std::string_view::npos) return {{}, name};
  return {name.substr(0, slash), name.substr(slash + 1)};
}

// An output is named for the operations that were fused into it: "net/dense/MatMul;net/dense/Relu".
// One of the model's own outputs has lost that name. Other tools give it just its layer's name.
std::string_view LayerOf(std::string_view output) {
  output = output.substr(0, output.find(';'));
  if (const std::string_view scope = Split(output).first; !scope.empty()) return scope;
  return IsMadeUp(output) ? "output" : output;
}

// Whether a stored name says more than `derived`, which is made from the name of `output`.
bool IsBetter(std::string_view stored, std::string_view derived, std::string_view output) {
  if (IsMadeUp(stored) || stored.find(';') != std::string_view::npos || derived.ends_with(stored))
    return false;
  const std::string_view last = Split(stored).second;
  // A filter must not pass for the kernel of Keras, whose axes are in another order.
  if (last.ends_with("kernel")) return false;
  const bool is_flat = Split(output).first.empty() && !IsMadeUp(output);
  return is_flat ||
         StartsWithAny(last, {"Kernel", "weight", "Weight", "depthwise_weights", "bias", "Alpha",
                              "alpha", "gamma", "beta", "embeddings"}) ||
         last == "Bias";
}

}  // namespace

bool StartsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

Operation OperationOf(const Model& model, const Operator& op) {
  const OperatorCode* code = ItemOf(model.operator_codes(), op.code_index());
  if (code == nullptr) return Operation::Add;
  return std::max(code->code(), static_cast<Operation>(code->short_code()));
}

uint32_t BiasInputOf(Operation operation) {
  if (operation == Operation::TransposeConv || operation == Operation::Conv3dTranspose) return 3;
  const bool has_filter = operation == Operation::Conv2d ||
                          operation == Operation::DepthwiseConv2d ||
                          operation == Operation::Conv3d || operation == Operation::FullyConnected;
  return has_filter ? 2 : 0;
}

Status NameWeights(const Model& model, const Subgraph& subgraph, const std::vector<bool>& is_weight,
                   Digester& budget, UsedWeights* weights) {
  std::map<int32_t, int32_t> unpacked_from;
  std::map<std::string, int> uses;
  for (uint32_t position = 0; position < SizeOf(subgraph.operators()); ++position) {
    const Operator& op = *subgraph.operators()->Get(position);
    if (SizeOf(op.outputs()) == 0) continue;
    const int32_t output = op.outputs()->Get(0);
    const Operation operation = OperationOf(model, op);
    for (uint32_t input = 0; input < SizeOf(op.inputs()); ++input) {
      int32_t tensor = op.inputs()->Get(input);
      if (const auto found = unpacked_from.find(tensor); found != unpacked_from.end())
        tensor = found->second;
      if (tensor < 0 || tensor >= std::ssize(is_weight) || !is_weight[tensor]) continue;
      if (UnpacksWeight(operation)) {
        unpacked_from[output] = tensor;
        continue;
      }
      const Tensor* result = ItemOf(subgraph.tensors(), output);
      const std::string_view result_name = result == nullptr ? "" : ViewOf(result->name());
      const std::string_view stored = ViewOf(subgraph.tensors()->Get(tensor)->name());
      const std::string name = Format("{}/{}", {LayerOf(result_name), RoleOf(operation, input)});
      TP_TRY(budget.Spend(2 * sizeof(std::string) + result_name.size() + stored.size()));
      std::vector<std::string>& names =
          weights->try_emplace(tensor, WeightUses{weights->size(), {}}).first->second.aliases;
      if (IsBetter(stored, name, result_name)) continue;
      const int before = uses[name]++;
      if (names.size() < kMaxAliases)
        names.push_back(before == 0 ? name : Format("{}_{}", {name, before}));
    }
  }
  return {};
}

}  // namespace tensorproto::lite

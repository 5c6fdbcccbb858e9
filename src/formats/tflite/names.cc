#include "formats/tflite/names.h"

#include <algorithm>

namespace tensorproto::lite {
namespace {

// The converter keeps one tensor for all the uses of equal values, which may be thousands.
constexpr size_t kMaxAliases = 16;

Operation OperationOf(const Model& model, const Operator& op) {
  const OperatorCode* code = ItemOf(model.operator_codes(), op.code_index());
  if (code == nullptr) return Operation::Add;
  return std::max(code->code(), static_cast<Operation>(code->short_code()));
}

// A filter has its axes in another order than the kernel of Keras, so it must not have that name.
const char* RoleOf(Operation operation, uint32_t input) {
  const bool is_transposed =
      operation == Operation::TransposeConv || operation == Operation::Conv3dTranspose;
  const bool has_filter = is_transposed || operation == Operation::Conv2d ||
                          operation == Operation::DepthwiseConv2d ||
                          operation == Operation::Conv3d || operation == Operation::FullyConnected;
  if (has_filter && input == 1) return "filter";
  return has_filter && input == (is_transposed ? 3 : 2) ? "bias" : "operand";
}

// An output is named for the operations that were fused into it: "net/dense/MatMul;net/dense/Relu".
// One of the model's own outputs has lost that name.
std::string_view LayerOf(const Tensor* output) {
  std::string_view name = output == nullptr ? "" : ViewOf(output->name());
  name = name.substr(0, name.find(';'));
  const size_t end = name.rfind('/');
  return end == std::string_view::npos ? "output" : name.substr(0, end);
}

}  // namespace

Status NameWeights(const Model& model, const Subgraph& subgraph, const std::vector<bool>& is_weight,
                   Digester& budget, Aliases* aliases) {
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
      if (operation == Operation::Dequantize || operation == Operation::Densify) {
        unpacked_from[output] = tensor;
        continue;
      }
      const Tensor* result = ItemOf(subgraph.tensors(), output);
      const std::string name = Format("{}/{}", {LayerOf(result), RoleOf(operation, input)});
      TP_TRY(
          budget.Spend(2 * sizeof(std::string) + (result == nullptr ? 0 : SizeOf(result->name()))));
      const int before = uses[name]++;
      std::vector<std::string>& names = (*aliases)[tensor];
      if (names.size() < kMaxAliases)
        names.push_back(before == 0 ? name : Format("{}_{}", {name, before}));
    }
  }
  return {};
}

}  // namespace tensorproto::lite

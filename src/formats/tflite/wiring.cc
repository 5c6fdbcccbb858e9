#include "formats/tflite/wiring.h"

#include <algorithm>
#include <array>

#include "core/base/limits.h"
#include "formats/tflite/constant.h"

namespace tensorproto::lite {
namespace {

// An activation changes no weight, and nor does reading one. A convolution gets its name into
// others through a bias of zeros that they all share at first.
bool IsHarmless(std::string_view operation) {
  return StartsWithAny(operation,
                       {"Relu", "ReadVariableOp", "Conv2D", "Conv3D", "convolution", "depthwise"});
}

// An output is named for all that was fused into it, as in "net/dense/MatMul;net/re_lu/Relu".
bool IsOneLayer(std::string_view output) {
  std::string_view layer;
  while (!output.empty()) {
    const std::string_view part = output.substr(0, output.find(';'));
    output.remove_prefix(std::min(part.size() + 1, output.size()));
    // The converter numbers a name that is taken already.
    if (part.find_first_not_of("0123456789") == std::string_view::npos) continue;
    const size_t slash = part.rfind('/');
    if (slash == std::string_view::npos) return false;
    if (IsHarmless(part.substr(slash + 1))) continue;
    std::string_view scope = part.substr(0, slash);
    if (scope.ends_with("/batchnorm") || part.substr(slash + 1).starts_with("FusedBatchNorm"))
      return false;
    // Some operations open a scope of their own inside their layer's.
    for (const std::string_view inner : {"/einsum", "/Tensordot"})
      if (scope.ends_with(inner)) scope.remove_suffix(inner.size());
    if (!layer.empty() && layer != scope) return false;
    layer = scope;
  }
  return !layer.empty();
}

// Where a tensor comes from. It does not depend on the order in which the file lists its tensors.
struct Source {
  enum class Kind : uint8_t { kOther, kInput, kWeight, kOperation };
  Kind kind = Kind::kOther;
  int32_t number = 0;  // Among those of its kind.
  int32_t output = 0;
  int32_t last_filter = 0;  // The latest filter that it is computed from, counted from 1.
  int32_t weight = -1;      // The tensor with the stored values, if it is a weight.
};

constexpr int32_t kUnused = -1;

class Tracer {
 public:
  Tracer(const Subgraph& subgraph, const UsedWeights& weights, Crc32c& checksum,
         std::map<int32_t, Bias>& biases)
      : subgraph_(subgraph), checksum_(checksum), biases_(biases) {
    for (uint32_t i = 0; i < SizeOf(subgraph.inputs()); ++i)
      sources_[subgraph.inputs()->Get(i)] = {.kind = Source::Kind::kInput, .number = kUnused};
    for (const auto& [tensor, uses] : weights) {
      sources_[tensor] = {.kind = Source::Kind::kWeight,
                          .number = static_cast<int32_t>(uses.rank),
                          .weight = tensor};
    }
  }

  void Trace(const Operator& op, Operation operation) {
    if (SizeOf(op.outputs()) == 0) return;
    if (UnpacksWeight(operation) && InputOf(op, 0).weight >= 0) {
      sources_[op.outputs()->Get(0)] = InputOf(op, 0);
      return;
    }
    checksum_.Add(&operation, sizeof operation);
    int32_t last_filter = AddAll(op.inputs());
    if (const uint32_t bias = BiasInputOf(operation); bias != 0) {
      if (last_filter != filters_) ++chain_;
      last_filter = ++filters_;
      NoteBias(op, InputOf(op, bias).weight);
    }
    for (uint32_t i = 0; i < SizeOf(op.outputs()); ++i) {
      sources_[op.outputs()->Get(i)] = {Source::Kind::kOperation, operations_,
                                        static_cast<int32_t>(i), last_filter};
    }
    ++operations_;
  }

  // Adds the sources of some tensors to the checksum, and gives the latest filter before any.
  int32_t AddAll(const flatbuffers::Vector<int32_t>* tensors) {
    int32_t last_filter = 0;
    for (uint32_t i = 0; i < SizeOf(tensors); ++i) {
      // The converter lists a model's inputs in any order, so they are numbered as they are used.
      if (SourceOf(tensors->Get(i)).number == kUnused) sources_[tensors->Get(i)].number = inputs_++;
      const Source source = SourceOf(tensors->Get(i));
      const std::array place{static_cast<int32_t>(source.kind), source.number, source.output};
      checksum_.Add(place.data(), sizeof place);
      last_filter = std::max(last_filter, source.last_filter);
    }
    return last_filter;
  }

 private:
  Source SourceOf(int32_t tensor) const {
    const auto found = sources_.find(tensor);
    return found == sources_.end() ? Source() : found->second;
  }

  Source InputOf(const Operator& op, uint32_t input) const {
    return input < SizeOf(op.inputs()) ? SourceOf(op.inputs()->Get(input)) : Source();
  }

  void NoteBias(const Operator& op, int32_t tensor) {
    const Tensor* filter = ItemOf(subgraph_.tensors(), InputOf(op, kFilterInput).weight);
    const Tensor* output = ItemOf(subgraph_.tensors(), op.outputs()->Get(0));
    Bias bias{.chain = chain_};
    if (tensor < 0 || filter == nullptr || output == nullptr ||
        SizeOf(filter->shape()) > kMaxRank ||
        !CountElements(ShapeOf(filter->shape()), &bias.filter_size).ok())
      return;
    bias.is_one_layer = IsOneLayer(ViewOf(output->name()));
    Bias& known = biases_.emplace(tensor, bias).first->second;
    known.is_one_layer &= bias.is_one_layer && bias.filter_size == known.filter_size;
  }

  const Subgraph& subgraph_;
  Crc32c& checksum_;
  std::map<int32_t, Bias>& biases_;
  std::map<int32_t, Source> sources_;
  int32_t inputs_ = 0;
  int32_t operations_ = 0;
  int32_t filters_ = 0;
  size_t chain_ = 0;
};

}  // namespace

std::map<int32_t, Bias> TraceWiring(const Model& model, const Subgraph& subgraph,
                                    const UsedWeights& weights, Crc32c& checksum) {
  std::map<int32_t, Bias> biases;
  Tracer tracer(subgraph, weights, checksum, biases);
  for (uint32_t i = 0; i < SizeOf(subgraph.operators()); ++i) {
    const Operator& op = *subgraph.operators()->Get(i);
    tracer.Trace(op, OperationOf(model, op));
  }
  tracer.AddAll(subgraph.outputs());
  return biases;
}

}  // namespace tensorproto::lite

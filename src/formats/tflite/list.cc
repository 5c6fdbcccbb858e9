#include "formats/tflite/list.h"

#include <algorithm>
#include <set>

#include "core/base/limits.h"
#include "formats/tflite/constant.h"
#include "formats/tflite/digest.h"
#include "formats/tflite/names.h"
#include "formats/tflite/wiring.h"

namespace tensorproto::lite {
namespace {

// About what JavaScript keeps for a constant or a port, besides its lists and texts.
constexpr uint64_t kItemOverhead = 256;
// The name under which a model's own ends are listed, beside signatures that have others.
constexpr std::string_view kMainSubgraph = "main subgraph";

Crc32c ChecksumAt(uint32_t subgraph, uint32_t position) {
  return Crc32c().Add(&subgraph, sizeof subgraph).Add(&position, sizeof position);
}

bool HoldsWeights(const Constant& constant) {
  if (constant.scales || constant.has_other_quantization) return true;
  return constant.dtype != nullptr &&
         (constant.dtype->kind == Kind::kFloat || constant.dtype->kind == Kind::kSmallFloat);
}

class ModelLister {
 public:
  ModelLister(std::span<const uint8_t> image, uint64_t file_size, Contents* contents)
      : image_(image),
        file_size_(file_size),
        model_(*GetModel(image.data())),
        contents_(*contents),
        digester_(image) {}

  Status List() {
    if (SizeOf(model_.subgraphs()) == 0)
      return Fail(Code::kWrongFormat, "expected a TFLite model, found a file without a subgraph");
    for (uint32_t i = 0; i < SizeOf(model_.external_buffers()); ++i) {
      const ExternalBuffer* buffer = model_.external_buffers()->Get(i);
      if (!external_buffers_.emplace(buffer->id(), buffer).second) return Damaged();
    }
    for (uint32_t i = 0; i < SizeOf(model_.subgraphs()); ++i) TP_TRY(ListSubgraph(i));
    for (uint32_t i = 0; i < SizeOf(model_.signatures()); ++i)
      TP_TRY(ListSignature(*model_.signatures()->Get(i)));
    if (contents_.signatures.empty())
      TP_TRY(ListMainEnds(""));
    else if (SignaturesLackMainEnds())
      TP_TRY(ListMainEnds(kMainSubgraph));
    TP_TRY(ListMetadata());
    contents_.wiring = wiring_.masked();
    digester_.Inspect(model_);
    contents_.has_unknown_parts = digester_.has_unknown_fields();
    return {};
  }

 private:
  Status CheckOutside(Range bytes) const {
    if (bytes.offset <= file_size_ && bytes.size <= file_size_ - bytes.offset) return {};
    return Fail(Code::kTruncated,
                "the TFLite model is cut short: a buffer lies past its {}; copy it again",
                {Plural(file_size_, "byte")});
  }

  // The range is empty for a tensor that is no constant.
  Status FindBuffer(uint32_t position, Range* bytes) {
    const Buffer* buffer = ItemOf(model_.buffers(), position);
    if (buffer == nullptr) return position == 0 ? Status() : Damaged();
    digester_.Inspect(*buffer);
    if (buffer->offset() > 1) {
      *bytes = {buffer->offset(), buffer->size()};
    } else if (buffer->data() != nullptr) {
      *bytes = {static_cast<uint64_t>(buffer->data()->data() - image_.data()),
                buffer->data()->size()};
    }
    return {};
  }

  // `place` is the checksum of where the table lies in the model.
  template <typename Table>
  Status AddPart(const char* what, Crc32c place, const Table& table,
                 std::initializer_list<flatbuffers::voffset_t> skipped = {}) {
    TP_TRY(digester_.Add(table, place, skipped));
    contents_.rest.AddUnlisted(what, place);
    return {};
  }

  Status AddTensorParts(const Tensor& tensor, Crc32c place) {
    const Quantization* quantization = tensor.quantization();
    const bool is_quantized = quantization != nullptr &&
                              (SizeOf(quantization->scale()) + SizeOf(quantization->min()) > 0 ||
                               quantization->details() != nullptr);
    if (is_quantized) TP_TRY(AddPart("quantization", place, *quantization));
    if (tensor.sparsity() != nullptr) TP_TRY(AddPart("sparsity", place, *tensor.sparsity()));
    return AddPart("descriptions of tensors", place, tensor,
                   {Tensor::VT_BUFFER, Tensor::VT_QUANTIZATION, Tensor::VT_SPARSITY,
                    Tensor::VT_EXTERNAL_BUFFER});
  }

  Status AddOperator(const Operator& op, Crc32c place) {
    const OperatorCode* code = ItemOf(model_.operator_codes(), op.code_index());
    if (code == nullptr) return Damaged();
    TP_TRY(digester_.Add(*code, place));
    if (op.outside_options_offset() > 1) {
      contents_.outside_options.push_back({op.outside_options_offset(), op.outside_options_size()});
      TP_TRY(CheckOutside(contents_.outside_options.back()));
    }
    return AddPart("operations", place, op,
                   {Operator::VT_CODE_INDEX, Operator::VT_OUTSIDE_OPTIONS_OFFSET});
  }

  // `AddOperator` has checked the operator's code and its options.
  Status DescribeOperator(const Operator& op, const Subgraph& subgraph) {
    const OperatorCode& code = *ItemOf(model_.operator_codes(), op.code_index());
    const Tensor* output =
        SizeOf(op.outputs()) == 0 ? nullptr : ItemOf(subgraph.tensors(), op.outputs()->Get(0));
    const std::string_view name = output == nullptr ? "" : ViewOf(output->name());
    TP_TRY(digester_.Spend(kItemOverhead + name.size() + SizeOf(code.custom_name())));
    ListedOperation& listed = contents_.operations.emplace_back();
    listed.output = name;
    listed.code = std::max<int32_t>(static_cast<int32_t>(code.code()), code.short_code());
    listed.custom_name = ViewOf(code.custom_name());
    // The tables that the schema names hold lists or texts, and all the others only numbers.
    const bool has_numbers = op.options() != nullptr && *EnumNameOptions(op.options_type()) == 0;
    return has_numbers ? digester_.ReadNumbers(op.options(), &listed.options) : Status();
  }

  Status FindExternalBuffer(uint32_t id, Constant* constant) {
    const auto found = external_buffers_.find(id);
    if (found == external_buffers_.end()) return Damaged();
    const ExternalBuffer& buffer = *found->second;
    const ExternalFile* file = ItemOf(model_.external_files(), buffer.file());
    if (file == nullptr) return Damaged();
    digester_.Inspect(buffer);
    digester_.Inspect(*file);
    TP_TRY(digester_.Spend(SizeOf(file->name())));
    constant->file = ViewOf(file->name());
    constant->bytes = {buffer.offset(), buffer.size()};
    if (SizeOf(buffer.packing()) > 0) {
      constant->fault = Fail(Code::kUnsupported,
                             "expected plain values in an external buffer, found values packed for "
                             "one kind of hardware");
    }
    return {};
  }

  Status AddConstant(const Tensor& tensor, Range bytes, const std::string& subgraph) {
    TP_TRY(digester_.Spend(kItemOverhead + subgraph.size()));
    Constant& constant = contents_.constants.emplace_back();
    constant.name = ViewOf(tensor.name());
    constant.subgraph = subgraph;
    constant.bytes = bytes;
    if (tensor.external_buffer() != 0)
      TP_TRY(FindExternalBuffer(tensor.external_buffer(), &constant));
    Status described = DescribeConstant(tensor, &constant);
    if (constant.fault.ok()) constant.fault = std::move(described);
    if (constant.fault.ok() && !constant.file) constant.fault = CheckOutside(bytes);
    return {};
  }

  // The scales and zero points of a weight count as weights, so that they are compared with it.
  void LinkBlocks(const Subgraph& subgraph, const ListedTensors& listed) {
    std::vector<Constant>& constants = contents_.constants;
    for (const auto& [tensor, position] : listed) {
      Constant& constant = constants[position];
      if (!constant.has_other_quantization) continue;
      constant.blocks =
          FindBlocks(*subgraph.tensors()->Get(tensor), constant.shape, listed, constants);
      if (!constant.blocks) continue;
      constant.has_other_quantization = false;
      constants[constant.blocks->scales].is_weight = true;
      if (constant.blocks->zero_points) constants[*constant.blocks->zero_points].is_weight = true;
    }
  }

  Status ListSubgraph(uint32_t number) {
    const Subgraph& subgraph = *model_.subgraphs()->Get(number);
    std::string name(ViewOf(subgraph.name()));
    if (name.empty()) name = Format("subgraph {}", {number});
    for (uint32_t i = 0; i < SizeOf(subgraph.operators()); ++i) {
      TP_TRY(AddOperator(*subgraph.operators()->Get(i), ChecksumAt(number, i)));
      TP_TRY(DescribeOperator(*subgraph.operators()->Get(i), subgraph));
    }
    TP_TRY(AddPart("subgraphs", ChecksumAt(number, 0), subgraph,
                   {Subgraph::VT_TENSORS, Subgraph::VT_OPERATORS}));

    std::vector<bool> is_weight(SizeOf(subgraph.tensors()));
    ListedTensors listed_at;
    for (uint32_t i = 0; i < is_weight.size(); ++i) {
      const Tensor& tensor = *subgraph.tensors()->Get(i);
      Range bytes;
      TP_TRY(AddTensorParts(tensor, ChecksumAt(number, i)));
      TP_TRY(FindBuffer(tensor.buffer(), &bytes));
      if (bytes.size == 0 && tensor.external_buffer() == 0) continue;
      listed_at[i] = contents_.constants.size();
      TP_TRY(AddConstant(tensor, bytes, number == 0 ? "" : name));
      is_weight[i] = HoldsWeights(contents_.constants.back());
    }
    UsedWeights weights;
    TP_TRY(NameWeights(model_, subgraph, is_weight, digester_, &weights));
    for (auto& [tensor, uses] : weights) {
      Constant& constant = contents_.constants[listed_at[tensor]];
      constant.is_weight = true;
      constant.aliases = std::move(uses.aliases);
      // The weights of a later subgraph come after those of the earlier ones.
      constant.use_order = contents_.constants.size() - weights.size() + uses.rank;
    }
    for (const auto& [tensor, bias] : TraceWiring(model_, subgraph, weights, wiring_))
      contents_.constants[listed_at[tensor]].bias = bias;
    LinkBlocks(subgraph, listed_at);
    return {};
  }

  // Without a `name`, a port has its tensor's.
  Status AddPort(const Subgraph* subgraph, int64_t position, std::string_view name,
                 std::vector<ListedPort>* ports) {
    const Tensor* tensor = subgraph == nullptr ? nullptr : ItemOf(subgraph->tensors(), position);
    if (tensor == nullptr || SizeOf(tensor->shape()) > kMaxRank) return Damaged();
    const std::string_view own = ViewOf(tensor->name());
    const bool is_open = SizeOf(tensor->shape_signature()) == SizeOf(tensor->shape());
    ports->push_back({std::string(name.empty() ? own : name), std::string(own), DTypeOf(*tensor),
                      ShapeOf(is_open ? tensor->shape_signature() : tensor->shape())});
    TP_TRY(ReadScales(*tensor, ShapeOf(tensor->shape()), &ports->back().scales));
    if (const auto& scales = ports->back().scales)
      TP_TRY(digester_.Spend(scales->scales.size() * (sizeof(float) + sizeof(int64_t))));
    TP_TRY(contents_.rest.CountSignatureParts(1));
    return digester_.Spend(kItemOverhead + name.size() + 2 * own.size());
  }

  Status ListSignature(const Signature& signature) {
    const Subgraph* subgraph = ItemOf(model_.subgraphs(), signature.subgraph());
    ListedSignature& listed = contents_.signatures.emplace_back();
    listed.name = ViewOf(signature.name());
    for (const auto& [ports, to] : {std::pair(signature.inputs(), &listed.inputs),
                                    std::pair(signature.outputs(), &listed.outputs)}) {
      for (uint32_t i = 0; i < SizeOf(ports); ++i)
        TP_TRY(AddPort(subgraph, ports->Get(i)->tensor(), ViewOf(ports->Get(i)->name()), to));
    }
    TP_TRY(contents_.rest.CountSignatureParts(1));
    return AddPart("signatures", {}, signature);
  }

  // A tool may add steps around a model and leave its signature pointing at the tensors inside.
  bool SignaturesLackMainEnds() const {
    const auto are_same = [](const auto* ports, const flatbuffers::Vector<int32_t>* ends) {
      std::set<int64_t> named;
      std::set<int64_t> own;
      for (uint32_t i = 0; i < SizeOf(ports); ++i) named.insert(ports->Get(i)->tensor());
      for (uint32_t i = 0; i < SizeOf(ends); ++i) own.insert(ends->Get(i));
      return named == own;
    };
    const Subgraph& main = *model_.subgraphs()->Get(0);
    const auto& signatures = *model_.signatures();
    const auto first = std::find_if(signatures.begin(), signatures.end(),
                                    [](const Signature* each) { return each->subgraph() == 0; });
    return first == signatures.end() || !are_same(first->inputs(), main.inputs()) ||
           !are_same(first->outputs(), main.outputs());
  }

  // An interpreter that is given no signature calls a model through the ends of its first subgraph.
  Status ListMainEnds(std::string_view name) {
    const Subgraph* main = model_.subgraphs()->Get(0);
    ListedSignature& listed = contents_.signatures.emplace_back();
    listed.name = name;
    for (const auto& [ends, to] :
         {std::pair(main->inputs(), &listed.inputs), std::pair(main->outputs(), &listed.outputs)}) {
      for (uint32_t i = 0; i < SizeOf(ends); ++i) TP_TRY(AddPort(main, ends->Get(i), "", to));
    }
    return {};
  }

  Status AddMetadata(std::string_view name, uint32_t buffer) {
    Range bytes;
    TP_TRY(FindBuffer(buffer, &bytes));
    TP_TRY(CheckOutside(bytes));
    contents_.metadata.push_back({std::string(name), bytes});
    TP_TRY(CheckNameCount(contents_.metadata.size(), kNoOffset));
    return digester_.Spend(name.size() + bytes.size);
  }

  Status ListMetadata() {
    contents_.description = ViewOf(model_.description());
    for (uint32_t i = 0; i < SizeOf(model_.metadata()); ++i) {
      const Metadata& metadata = *model_.metadata()->Get(i);
      digester_.Inspect(metadata);
      TP_TRY(AddMetadata(ViewOf(metadata.name()), metadata.buffer()));
    }
    for (uint32_t i = 0; i < SizeOf(model_.unnamed_metadata()); ++i)
      TP_TRY(AddMetadata("metadata_buffer", model_.unnamed_metadata()->Get(i)));
    return {};
  }

  std::span<const uint8_t> image_;
  uint64_t file_size_;
  const Model& model_;
  Contents& contents_;
  Digester digester_;
  Crc32c wiring_;
  std::map<uint32_t, const ExternalBuffer*> external_buffers_;
};

}  // namespace

Status ListModel(std::span<const uint8_t> image, uint64_t file_size, Contents* contents) {
  flatbuffers::Verifier verifier(image.data(), image.size());
  if (!VerifyModelBuffer(verifier)) return Damaged();
  return ModelLister(image, file_size, contents).List();
}

}  // namespace tensorproto::lite

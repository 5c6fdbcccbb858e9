#include "formats/onnx/model.h"

#include <set>

#include "core/base/limits.h"
#include "core/base/protobuf_internals.h"
#include "core/wire/message.h"
#include "core/wire/numbers.h"
#include "formats/onnx/graph.h"

namespace tensorproto {
namespace {

using Graph = onnx::GraphProto;
using Model = onnx::ModelProto;

// About what the generated classes take for a field, besides its bytes.
constexpr uint64_t kFieldOverhead = 128;

OnnxValue ValueFrom(const onnx::ValueInfoProto& info) {
  const onnx::TypeProto::Tensor& type = info.type().tensor_type();
  OnnxValue value{.name = info.name(), .dtype = DTypeOfOnnx(type.elem_type())};
  if (!type.has_shape()) return value;
  Shape& shape = value.shape.emplace();
  for (const onnx::TensorShapeProto::Dimension& dim : type.shape().dim()) {
    shape.push_back(dim.has_dim_value() && dim.dim_value() >= 0 ? dim.dim_value() : kUnknownSize);
    value.dim_names.push_back(dim.dim_param());
  }
  return value;
}

Status ReadValues(MessageView graph, uint32_t number, OnnxGraphLister& lister,
                  std::vector<OnnxValue>* values) {
  return graph.Each(number, [&](MessageView stored) {
    onnx::ValueInfoProto info;
    TP_TRY(ParseMessage(stored.reader(), stored.range(), "ValueInfoProto", &info));
    const OnnxValue& value = values->emplace_back(ValueFrom(info));
    return lister.Spend(stored.range().size + (1 + value.dim_names.size()) * kFieldOverhead);
  });
}

// Older models list their initializers among their inputs.
void DropFilledInputs(OnnxModel& model) {
  std::set<std::string> filled;
  for (const OnnxRow& row : model.rows) {
    if (row.scope.empty() && !row.is_constant) filled.insert(row.header.name);
  }
  std::erase_if(model.inputs, [&](const OnnxValue& input) { return filled.contains(input.name); });
}

// A value of the metadata may be larger than ParseMessage allows, as a vocabulary is.
Status MergeField(Reader& reader, Range field, OnnxGraphLister& lister, Model* header) {
  TP_TRY(lister.Spend(field.size + kFieldOverhead));
  if (protobuf_internals::Merge(reader.ReadString(field), kMaxNesting, header)) return {};
  return FailAt(Code::kMalformed, field.offset,
                "expected a part of the model's header, found a broken one");
}

void AddHeader(Model& header, OnnxModel& model) {
  for (const onnx::StringStringEntryProto& entry : header.metadata_props())
    model.metadata.emplace_back(entry.key(), entry.value());
  for (const onnx::OperatorSetIdProto& set : header.opset_import()) {
    const std::string text = Format("{} {}", {set.domain(), set.version()});
    model.rest.AddUnlisted("operator sets", Crc32c().Add(text.data(), text.size()));
  }
  header.clear_metadata_props();
  header.clear_opset_import();
  const std::string rest = SerializeMessage(header);
  model.rest.AddUnlisted("header", Crc32c().Add(rest.data(), rest.size()));
}

}  // namespace

Status ListOnnxModel(MessageView message, OnnxModel* model) {
  OnnxGraphLister lister(model);
  bool has_graph = false;
  TP_TRY(message.Each(Model::kGraphFieldNumber, [&](MessageView graph) {
    has_graph = true;
    TP_TRY(lister.ListMainGraph(graph));
    TP_TRY(ReadValues(graph, Graph::kInputFieldNumber, lister, &model->inputs));
    return ReadValues(graph, Graph::kOutputFieldNumber, lister, &model->outputs);
  }));
  if (!has_graph)
    return Fail(Code::kWrongFormat, "expected an ONNX model, found a message without a graph");

  Model header;
  Fields field = message.fields();
  while (field.Next()) {
    if (field.Is(Model::kFunctionsFieldNumber)) {
      TP_TRY(lister.ListFunction(message.At(field.payload())));
    } else if (field.Is(Model::kTrainingInfoFieldNumber)) {
      model->rest.AddUnlisted("training graphs", Crc32c().Add(message.reader(), field.payload()));
    } else if (!field.Is(Model::kGraphFieldNumber)) {
      TP_TRY(MergeField(message.reader(), WholeField(field), lister, &header));
    }
  }
  AddHeader(header, *model);
  DropFilledInputs(*model);
  lister.Finish();
  return field.Finish();
}

uint64_t PassOnnxValues(Reader& model, uint64_t loaded, OnnxWalk& walk) {
  while (walk.offset + 2 * kMaxVarintBytes <= loaded) {
    Range rest{walk.offset, loaded - walk.offset};
    uint64_t tag = 0;
    uint64_t value = 0;
    const bool is_whole = TakeVarint(model, rest, &tag) && TakeVarint(model, rest, &value);
    const auto type = static_cast<WireType>(tag & 7);
    const uint64_t size = type == WireType::kDelimited ? value : 0;
    if (!is_whole || (type != WireType::kDelimited && type != WireType::kVarint) ||
        size > model.size() - rest.offset) {
      // The rest is loaded whole, and any fault in it is left to the listing.
      walk.offset = model.size();
      break;
    }
    const uint64_t number = type == WireType::kDelimited ? tag >> 3 : 0;
    const uint64_t end = rest.offset + size;
    const bool in_graph = walk.offset < walk.graph_end;
    const bool in_tensor = walk.offset < walk.tensor_end;
    walk.offset = end;
    if (in_tensor && number == OnnxTensor::kRawDataFieldNumber && end > loaded &&
        end <= walk.tensor_end)
      return end;
    const uint64_t inward =
        in_graph ? uint64_t{Graph::kInitializerFieldNumber} : uint64_t{Model::kGraphFieldNumber};
    if (!in_tensor && number == inward) {
      (in_graph ? walk.tensor_end : walk.graph_end) = end;
      walk.offset = rest.offset;
    }
  }
  return loaded;
}

}  // namespace tensorproto

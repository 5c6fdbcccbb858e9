#include "formats/onnx/graph.h"

#include "listing/limits.h"

namespace tensorproto {
namespace {

using Attribute = onnx::AttributeProto;
using Function = onnx::FunctionProto;
using Graph = onnx::GraphProto;
using NodeProto = onnx::NodeProto;
using Sparse = onnx::SparseTensorProto;

// A subgraph lies in an attribute, in a node, in a graph.
constexpr int kSubgraphDepth = 3;

Crc32c ChecksumOf(const std::string& text) { return Crc32c().Add(text.c_str(), text.size() + 1); }

bool IsStandard(const std::string& domain) { return domain.empty() || domain == "ai.onnx"; }

bool IsQuantizing(const std::string& op) {
  return op.ends_with("uantizeLinear") || op.starts_with("QLinear") || op.ends_with("Integer");
}

// The lists of a standard operation are its settings. Those of others, such as the coefficients of
// a linear model and the nodes of a forest, are what was learnt.
bool IsLearnt(uint64_t type, const std::string& domain) {
  if (type == Attribute::FLOATS) return !IsStandard(domain);
  return (type == Attribute::INTS || type == Attribute::STRINGS) && domain == "ai.onnx.ml";
}

bool DefinesOperation(const Fields& field) {
  return field.Is(NodeProto::kInputFieldNumber) || field.Is(NodeProto::kOutputFieldNumber) ||
         field.Is(NodeProto::kOpTypeFieldNumber) || field.Is(NodeProto::kOverloadFieldNumber);
}

}  // namespace

void AddOnnxAnnotation(Reader& reader, const Fields& field, Listing& rest) {
  // Some writers spell out a text that is empty, and others leave it off.
  if (field.payload().size == 0) return;
  rest.AddUnlisted("annotations", Crc32c().Add(reader, WholeField(field)));
}

void AddTensorAnnotations(MessageView tensor, Listing& rest) {
  for (Fields field = tensor.fields(); field.Next();) {
    const bool is_note = field.Is(OnnxTensor::kDocStringFieldNumber) ||
                         field.number() > OnnxTensor::kDataLocationFieldNumber;
    if (is_note) AddOnnxAnnotation(tensor.reader(), field, rest);
  }
}

Status OnnxGraphLister::ListGraph(MessageView graph, const Scope& scope) {
  TP_TRY(CheckNesting(scope.depth, graph.range().offset));
  TP_TRY(graph.Each(Graph::kInitializerFieldNumber,
                    [&](MessageView tensor) { return Add(tensor, {.scope = scope.path}); }));
  TP_TRY(graph.Each(Graph::kSparseInitializerFieldNumber, [&](MessageView sparse) {
    std::string name;
    TP_TRY(sparse.Each(Sparse::kValuesFieldNumber, [&](MessageView values) {
      return values.Text(OnnxTensor::kNameFieldNumber, &name);
    }));
    return AddSparse(sparse, name, scope, false);
  }));

  Crc32c ends = scope.checksum;
  Fields field = graph.fields();
  while (field.Next()) {
    if (field.Is(Graph::kInitializerFieldNumber) || field.Is(Graph::kSparseInitializerFieldNumber))
      continue;
    if (field.Is(Graph::kNodeFieldNumber)) {
      TP_TRY(ListNode(graph.At(field.payload()), scope));
    } else if (field.Is(Graph::kInputFieldNumber) || field.Is(Graph::kOutputFieldNumber)) {
      ends.Add(graph.reader(), WholeField(field));
    } else {
      AddOnnxAnnotation(graph.reader(), field, model_.rest);
    }
  }
  model_.rest.AddUnlisted(scope.depth == 0 ? "signatures" : "subgraphs", ends);
  return field.Finish();
}

Status OnnxGraphLister::ListFunction(MessageView function) {
  Scope scope{.depth = 1};
  TP_TRY(function.Text(Function::kNameFieldNumber, &scope.path));
  scope.checksum = ChecksumOf(scope.path);
  Crc32c rest;
  Fields field = function.fields();
  while (field.Next()) {
    const MessageView part = function.At(field.payload());
    if (field.Is(Function::kNodeFieldNumber)) {
      TP_TRY(ListNode(part, scope));
    } else if (field.Is(Function::kAttributeProtoFieldNumber)) {
      TP_TRY(ListAttribute(part, {.label = "default"}, scope, rest));
    } else {
      rest.Add(function.reader(), WholeField(field));
    }
  }
  model_.rest.AddUnlisted("functions", rest);
  return field.Finish();
}

Status OnnxGraphLister::ListNode(MessageView message, const Scope& scope) {
  Node node;
  std::string op;
  TP_TRY(message.Text(NodeProto::kOpTypeFieldNumber, &op));
  TP_TRY(message.Text(NodeProto::kDomainFieldNumber, &node.domain));
  TP_TRY(message.Text(NodeProto::kOutputFieldNumber, &node.output));
  TP_TRY(message.Text(NodeProto::kNameFieldNumber, &node.label));
  if (node.label.empty()) node.label = node.output;
  node.is_constant = op == "Constant" && IsStandard(node.domain);
  if (IsQuantizing(op)) TP_TRY(NoteQuantizing(message));

  Crc32c operation = scope.checksum;
  operation.Add(node.domain.c_str(), node.domain.size() + 1);
  uint32_t attributes = 0;  // They come in any order.
  Fields field = message.fields();
  while (field.Next()) {
    if (field.Is(NodeProto::kAttributeFieldNumber)) {
      Crc32c rest;
      TP_TRY(ListAttribute(message.At(field.payload()), node, scope, rest));
      attributes += rest.masked();
    } else if (DefinesOperation(field)) {
      operation.Add(message.reader(), WholeField(field));
    } else if (!field.Is(NodeProto::kDomainFieldNumber)) {
      AddOnnxAnnotation(message.reader(), field, model_.rest);
    }
  }
  model_.rest.AddUnlisted("operations", operation.Add(&attributes, sizeof attributes));
  return field.Finish();
}

Status OnnxGraphLister::NoteQuantizing(MessageView node) {
  return node.Each(NodeProto::kInputFieldNumber, [&](MessageView input) {
    std::string name;
    TP_TRY(input.AsText(&name));
    quantizing_inputs_.insert(name);
    return Spend(sizeof(std::string) + name.size());
  });
}

Status OnnxGraphLister::ListAttribute(MessageView attribute, const Node& node, const Scope& scope,
                                      Crc32c& rest) {
  std::string key;
  Range reference;
  uint64_t type = 0;
  TP_TRY(attribute.Text(Attribute::kNameFieldNumber, &key));
  TP_TRY(attribute.Bytes(Attribute::kRefAttrNameFieldNumber, &reference));
  TP_TRY(attribute.Varint(Attribute::kTypeFieldNumber, &type));
  const std::string label = Format("{}/{}", {node.label, key});
  const std::string& name = node.is_constant ? node.output : label;

  const bool is_plain_constant = node.is_constant && key.starts_with("value_");
  // In a function, the value may be one that its caller gives.
  if (reference.size == 0 && (is_plain_constant || IsLearnt(type, node.domain))) {
    rest.Add(key.c_str(), key.size() + 1);
    return Add(attribute, {.scope = scope.path, .is_constant = true, .is_attribute = true}, name);
  }

  int position = 0;
  const auto next_name = [&] { return Format("{}/{}", {name, position++}); };
  Fields field = attribute.fields();
  while (field.Next()) {
    const MessageView value = attribute.At(field.payload());
    if (field.Is(Attribute::kTFieldNumber)) {
      TP_TRY(Add(value, {.scope = scope.path, .is_constant = true}, name));
    } else if (field.Is(Attribute::kTensorsFieldNumber)) {
      TP_TRY(Add(value, {.scope = scope.path, .is_constant = true}, next_name()));
    } else if (field.Is(Attribute::kSparseTensorFieldNumber)) {
      TP_TRY(AddSparse(value, name, scope, true));
    } else if (field.Is(Attribute::kSparseTensorsFieldNumber)) {
      TP_TRY(AddSparse(value, next_name(), scope, true));
    } else if (field.Is(Attribute::kGFieldNumber) || field.Is(Attribute::kGraphsFieldNumber)) {
      TP_TRY(ListSubgraph(value, label, scope));
    } else {
      rest.Add(attribute.reader(), WholeField(field));
    }
  }
  return field.Finish();
}

Status OnnxGraphLister::ListSubgraph(MessageView graph, const std::string& label,
                                     const Scope& scope) {
  const std::string path = scope.path.empty() ? label : Format("{}/{}", {scope.path, label});
  TP_TRY(Spend(path.size()));
  return ListGraph(graph, {path, scope.depth + kSubgraphDepth, ChecksumOf(path)});
}

Status OnnxGraphLister::AddSparse(MessageView sparse, const std::string& name, const Scope& scope,
                                  bool is_constant) {
  Crc32c shape = ChecksumOf(name);
  Fields field = sparse.fields();
  while (field.Next()) {
    const bool is_values = field.Is(Sparse::kValuesFieldNumber);
    if (is_values || field.Is(Sparse::kIndicesFieldNumber)) {
      TP_TRY(Add(sparse.At(field.payload()), {.scope = scope.path, .is_constant = is_constant},
                 name + (is_values ? "/values" : "/indices")));
    } else {
      shape.Add(sparse.reader(), WholeField(field));
    }
  }
  model_.rest.AddUnlisted("shapes of sparse tensors", shape);
  return field.Finish();
}

Status OnnxGraphLister::Add(MessageView message, OnnxRow row, const std::string& name) {
  row.message = message.range();
  row.fault = (row.is_attribute ? ReadOnnxAttribute : ReadOnnxHeader)(message, &row.header);
  if (!name.empty()) row.header.name = name;
  TP_TRY(Spend(sizeof row + row.scope.size() + row.header.name.size() +
               row.header.shape.size() * sizeof(int64_t)));
  if (!row.is_attribute) AddTensorAnnotations(message, model_.rest);
  model_.rows.push_back(std::move(row));
  return {};
}

void OnnxGraphLister::Finish() {
  for (OnnxRow& row : model_.rows)
    row.is_quantization = quantizing_inputs_.contains(row.header.name);
}

Status OnnxGraphLister::Spend(uint64_t bytes) {
  spent_ += bytes;
  if (spent_ <= kMaxTextBytes) return {};
  return Fail(Code::kLimitExceeded, "the list of the model's tensors passes the limit of {} bytes",
              {kMaxTextBytes});
}

}  // namespace tensorproto

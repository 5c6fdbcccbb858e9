#include "formats/onnx/model.h"

#include "formats/common/limits.h"
#include "wire/numbers.h"

namespace tensorproto {
namespace {

enum ModelField : uint8_t { kGraph = 7, kFunctions = 25 };
enum GraphField : uint8_t { kNode = 1, kInitializer = 5, kSparseInitializer = 15 };
enum FunctionField : uint8_t { kFunctionName = 1, kFunctionNode = 7 };
enum NodeField : uint8_t { kOutput = 2, kNodeName = 3, kOpType = 4, kAttribute = 5, kDomain = 7 };
enum AttributeField : uint8_t {
  kAttributeName = 1,
  kTensor = 5,
  kSubgraph = 6,
  kSubgraphs = 11,
  kReference = 21,
  kSparseTensor = 22,
};

// A subgraph lies in an attribute, in a node, in a graph.
constexpr int kSubgraphDepth = 3;

struct Scope {
  std::string path;
  int depth = 0;
};

class ModelLister {
 public:
  explicit ModelLister(std::vector<OnnxRow>* rows) : rows_(*rows) {}

  Status ListGraph(MessageView graph, const Scope& place) {
    TP_TRY(CheckNesting(place.depth, graph.range().offset));
    TP_TRY(graph.Each(kInitializer,
                      [&](MessageView tensor) { return Add(tensor, {.scope = place.path}); }));
    TP_TRY(graph.Each(kSparseInitializer, [&](MessageView sparse) {
      std::string name;
      TP_TRY(sparse.Each(1, [&](MessageView values) { return values.Text(kOnnxName, &name); }));
      return AddSparse(sparse, name, place, false);
    }));
    return graph.Each(kNode, [&](MessageView node) { return ListNode(node, place); });
  }

  Status ListNode(MessageView node, const Scope& place) {
    std::string op;
    std::string domain;
    std::string output;
    TP_TRY(node.Text(kOpType, &op));
    TP_TRY(node.Text(kDomain, &domain));
    TP_TRY(node.Text(kOutput, &output));
    if (op == "Constant" && (domain.empty() || domain == "ai.onnx"))
      return node.Each(kAttribute,
                       [&](MessageView one) { return AddConstant(one, output, place); });
    std::string name;
    TP_TRY(node.Text(kNodeName, &name));
    return node.Each(kAttribute, [&](MessageView attribute) {
      return ListSubgraphs(attribute, name.empty() ? output : name, place);
    });
  }

 private:
  Status ListSubgraphs(MessageView attribute, const std::string& node, const Scope& place) {
    std::string name;
    TP_TRY(attribute.Text(kAttributeName, &name));
    const auto list = [&](MessageView graph) {
      const std::string scope =
          Format("{}{}{}/{}", {place.path, place.path.empty() ? "" : "/", node, name});
      TP_TRY(Spend(scope.size()));
      return ListGraph(graph, {scope, place.depth + kSubgraphDepth});
    };
    TP_TRY(attribute.Each(kSubgraph, list));
    return attribute.Each(kSubgraphs, list);
  }

  Status AddConstant(MessageView attribute, const std::string& output, const Scope& place) {
    Fields field = attribute.fields();
    while (field.Next()) {
      const MessageView value = attribute.At(field.payload());
      // In a function, the value may be one that its caller gives.
      if (field.Is(kReference) && field.payload().size != 0) return {};
      if (field.Is(kTensor)) return Add(value, {.scope = place.path, .is_constant = true}, output);
      if (field.Is(kSparseTensor)) return AddSparse(value, output, place, true);
    }
    TP_TRY(field.Finish());
    return Add(attribute, {.scope = place.path, .is_constant = true, .is_attribute = true}, output);
  }

  Status AddSparse(MessageView sparse, const std::string& name, const Scope& place,
                   bool is_constant) {
    for (const uint32_t number : {1, 2}) {
      const std::string part = name + (number == 1 ? "/values" : "/indices");
      TP_TRY(sparse.Each(number, [&](MessageView tensor) {
        return Add(tensor, {.scope = place.path, .is_constant = is_constant}, part);
      }));
    }
    return {};
  }

  // Without a `name`, the tensor keeps its own.
  Status Add(MessageView message, OnnxRow row, const std::string& name = "") {
    row.message = message.range();
    row.fault = (row.is_attribute ? ReadOnnxAttribute : ReadOnnxHeader)(message, &row.header);
    if (!name.empty()) row.header.name = name;
    TP_TRY(Spend(sizeof row + row.scope.size() + row.header.name.size() +
                 row.header.shape.size() * sizeof(int64_t)));
    rows_.push_back(std::move(row));
    return {};
  }

  Status Spend(uint64_t bytes) {
    spent_ += bytes;
    if (spent_ <= kMaxTextBytes) return {};
    return Fail(Code::kLimitExceeded,
                "the list of the model's tensors passes the limit of {} bytes", {kMaxTextBytes});
  }

  std::vector<OnnxRow>& rows_;
  uint64_t spent_ = 0;
};

}  // namespace

Status ListOnnxModel(MessageView model, std::vector<OnnxRow>* rows) {
  ModelLister lister(rows);
  bool has_graph = false;
  TP_TRY(model.Each(kGraph, [&](MessageView graph) {
    has_graph = true;
    return lister.ListGraph(graph, {});
  }));
  if (!has_graph)
    return Fail(Code::kWrongFormat, "expected an ONNX model, found a message without a graph");
  return model.Each(kFunctions, [&](MessageView function) {
    Scope place;
    TP_TRY(function.Text(kFunctionName, &place.path));
    return function.Each(kFunctionNode,
                         [&](MessageView node) { return lister.ListNode(node, place); });
  });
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
    if (in_tensor && number == kOnnxRawData && end > loaded && end <= walk.tensor_end) return end;
    if (!in_tensor && number == (in_graph ? uint64_t{kInitializer} : uint64_t{kGraph})) {
      (in_graph ? walk.tensor_end : walk.graph_end) = end;
      walk.offset = rest.offset;
    }
  }
  return loaded;
}

}  // namespace tensorproto

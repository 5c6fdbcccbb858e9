#include "formats/graph/list.h"

namespace tensorproto {
namespace {

constexpr uint32_t kName = 1, kOp = 2, kInput = 3, kAttr = 5;                 // Of a NodeDef.
constexpr uint32_t kList = 1, kTensor = 8, kPlaceholder = 9, kFunction = 10;  // Of an AttrValue.

// Whether an attribute is the same each time a model is traced. Hints are not, and the names of
// functions and resources carry counters.
bool IsStable(const std::string& key, MessageView value) {
  constexpr uint32_t kFunctionInList = 9;
  if (key.starts_with('_') || key.ends_with("_name") || key == "config_proto") return false;
  Fields field = value.fields();
  if (!field.Next()) return true;
  if (!field.Is(kList)) return !field.Is(kFunction);
  Fields item = field.Nested();
  return !item.Next() || !item.Is(kFunctionInList);
}

// A checksum of what the node computes, and from what.
Status AddOperation(MessageView node, const std::string& op, Listing& listing) {
  Crc32c content;
  content.Add(op.c_str(), op.size() + 1);
  for (const uint32_t number : {kName, kInput}) {
    TP_TRY(node.Each(number, [&](MessageView text) {
      content.Add(node.reader(), text.range()).Add("", 1);
      return Status();
    }));
  }
  // A map's entries come in any order.
  uint32_t attributes = 0;
  TP_TRY(node.Each(kAttr, [&](MessageView entry) -> Status {
    std::string key;
    Range value;
    TP_TRY(entry.Text(1, &key));
    TP_TRY(entry.Bytes(2, &value));
    if (!IsStable(key, node.At(value))) return {};
    attributes += Crc32c().Add(key.data(), key.size()).Add(node.reader(), value).masked();
    return {};
  }));
  listing.AddUnlisted("operations", content.Add(&attributes, sizeof attributes));
  return {};
}

// Whether a graph's operations are the model's own, or only load and save it. TF2 writes those in
// an order that changes from one run to the next.
enum class Role : uint8_t { kModel, kPlumbing };

Status ListNode(MessageView node, Role role, Row place, Listing& listing) {
  std::string op;
  TP_TRY(node.Text(kOp, &op));
  listing.has_variables |= op == "VarHandleOp" || op == "VariableV2" || op == "Variable";
  if (op != "Const" && op != "HostConst") {
    return role == Role::kModel ? AddOperation(node, op, listing) : Status();
  }
  std::string name;
  TP_TRY(node.Text(kName, &name));
  place.name = listing.Intern(name);

  NamedRanges attributes;
  Range tensor{node.range().offset, 0};
  Range placeholder;
  Status status = node.ReadMap(kAttr, &attributes);
  for (const auto& [key, value] : attributes.list()) {
    if (key != "value") continue;
    if (status.ok()) status = node.At(value).Bytes(kTensor, &tensor);
    if (status.ok()) status = node.At(value).Bytes(kPlaceholder, &placeholder);
  }
  const Row row = place.With(Source::kConst, tensor);
  if (!status.ok()) return listing.AddBroken(row, std::move(status));
  // A function's caller supplies such a value.
  if (placeholder.size != 0) return {};
  return listing.AddProto(node.reader(), row);
}

Status ReadFunctionName(MessageView function, std::string* name) {
  constexpr uint32_t kSignature = 1;
  return function.Each(kSignature,
                       [&](MessageView signature) { return signature.Text(kName, name); });
}

Role RoleOf(const std::string& function) {
  return function.starts_with("__inference__traced_") ? Role::kPlumbing : Role::kModel;
}

Status ListFunction(MessageView function, Row place, Listing& listing) {
  constexpr uint32_t kNodeDef = 3;
  std::string name;
  TP_TRY(ReadFunctionName(function, &name));
  place.function = listing.Intern(name);
  const Role role = RoleOf(name);
  return function.Each(kNodeDef,
                       [&](MessageView node) { return ListNode(node, role, place, listing); });
}

Status ReadMetaInfo(MessageView info, Listing& listing) {
  constexpr uint32_t kTags = 4, kTensorFlowVersion = 5;
  MetaGraph& meta_graph = listing.meta_graphs.back();
  TP_TRY(info.Each(kTags, [&](MessageView tag) -> Status {
    TP_TRY(listing.CountSignatureParts(1));
    return tag.AsText(&meta_graph.tags.emplace_back());
  }));
  return info.Text(kTensorFlowVersion, &meta_graph.version);
}

}  // namespace

Status ListGraph(MessageView graph, Row place, Listing& listing) {
  constexpr uint32_t kNode = 1, kLibrary = 2, kLibraryFunction = 1;
  const auto each_function = [&](const auto& visit) {
    return graph.Each(kLibrary,
                      [&](MessageView library) { return library.Each(kLibraryFunction, visit); });
  };
  // In a TF2 SavedModel the main graph only binds variables to the functions, which do the work.
  Role role = Role::kModel;
  TP_TRY(each_function([&](MessageView function) -> Status {
    std::string name;
    TP_TRY(ReadFunctionName(function, &name));
    if (RoleOf(name) == Role::kPlumbing) role = Role::kPlumbing;
    return {};
  }));
  TP_TRY(graph.Each(kNode, [&](MessageView node) { return ListNode(node, role, place, listing); }));
  return each_function(
      [&](MessageView function) { return ListFunction(function, place, listing); });
}

Status ListConstantsOfMetaGraph(MessageView meta_graph, Row place, Listing& listing) {
  constexpr uint32_t kGraphDef = 2;
  return meta_graph.Each(kGraphDef,
                         [&](MessageView graph) { return ListGraph(graph, place, listing); });
}

Status ListSignatures(Reader& reader, std::vector<SignatureOutline> signatures, Row place,
                      Listing& listing) {
  place.meta_graph = listing.meta_graphs.size();
  for (const SignatureOutline& signature : signatures) {
    place.signature = listing.Intern(signature.name);
    TP_TRY(listing.AddProtos(reader, signature.defaults, Source::kDefault, place));
  }
  listing.meta_graphs.push_back({.signatures = std::move(signatures)});
  return listing.CountSignatureParts(1);
}

Status ListMetaGraph(MessageView meta_graph, Row place, Listing& listing) {
  constexpr uint32_t kMetaInfo = 1, kSignatureDef = 5;
  place.meta_graph = listing.meta_graphs.size();
  TP_TRY(ListConstantsOfMetaGraph(meta_graph, place, listing));
  NamedRanges definitions;
  TP_TRY(meta_graph.ReadMap(kSignatureDef, &definitions));
  std::vector<SignatureOutline> signatures;
  for (const auto& [name, range] : definitions.list()) {
    SignatureOutline& signature = signatures.emplace_back();
    signature.name = name;
    TP_TRY(InEntry("signature", name, OutlineSignature(meta_graph.reader(), range, &signature)));
    TP_TRY(listing.CountSignatureParts(1 + signature.inputs.list().size() +
                                       signature.outputs.list().size() +
                                       signature.defaults.list().size()));
  }
  TP_TRY(ListSignatures(meta_graph.reader(), std::move(signatures), place, listing));
  return meta_graph.Each(kMetaInfo, [&](MessageView info) { return ReadMetaInfo(info, listing); });
}

Status ListSavedModel(MessageView model, Row place, Listing& listing) {
  constexpr uint32_t kMetaGraphs = 2;
  TP_TRY(model.Each(kMetaGraphs, [&](MessageView meta_graph) {
    return ListMetaGraph(meta_graph, place, listing);
  }));
  if (!listing.meta_graphs.empty()) return {};
  return Fail(Code::kTruncated, "expected a meta graph, found none in its {}",
              {Plural(model.range().size, "byte")});
}

}  // namespace tensorproto

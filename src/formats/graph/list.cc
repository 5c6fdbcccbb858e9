#include "formats/graph/list.h"

#include "formats/graph/operations.h"
#include "tensorflow/graph.pb.h"

namespace tensorproto {
namespace {

namespace tf = tensorflow;
using MetaInfo = tf::MetaGraphDef::MetaInfoDef;

// Whether a graph's operations are the model's own, or only load and save it. TF2 writes those in
// an order that changes from one run to the next.
enum class Role : uint8_t { kModel, kPlumbing };

// `scope` is the checksum of the name of the function that holds the node.
Status ListNode(MessageView node, Role role, Crc32c scope, Row place, Listing& listing) {
  std::string op;
  TP_TRY(node.Text(tf::NodeDef::kOpFieldNumber, &op));
  listing.has_variables |= op == "VarHandleOp" || op == "VariableV2" || op == "Variable";
  if (op != "Const" && op != "HostConst") {
    return role == Role::kModel ? AddOperation(node, scope, listing) : Status();
  }
  std::string name;
  TP_TRY(node.Text(tf::NodeDef::kNameFieldNumber, &name));
  place.name = listing.Intern(name);

  NamedRanges attributes;
  Range tensor{node.range().offset, 0};
  Range placeholder;
  Status status = node.ReadMap(tf::NodeDef::kAttrFieldNumber, &attributes);
  for (const auto& [key, value] : attributes.list()) {
    if (key != "value") continue;
    if (status.ok()) status = node.At(value).Bytes(tf::AttrValue::kTensorFieldNumber, &tensor);
    if (status.ok())
      status = node.At(value).Bytes(tf::AttrValue::kPlaceholderFieldNumber, &placeholder);
  }
  const Row row = place.With(Source::kConst, tensor);
  if (!status.ok()) return listing.AddBroken(row, std::move(status));
  // A function's caller supplies such a value.
  if (placeholder.size != 0) return {};
  return listing.AddProto(node.reader(), row);
}

Status ReadFunctionName(MessageView function, std::string* name) {
  return function.Each(tf::FunctionDef::kSignatureFieldNumber, [&](MessageView signature) {
    return signature.Text(tf::OpDef::kNameFieldNumber, name);
  });
}

Role RoleOf(const std::string& function) {
  return function.starts_with("__inference__traced_") ? Role::kPlumbing : Role::kModel;
}

Status ListFunction(MessageView function, Row place, Listing& listing) {
  std::string name;
  TP_TRY(ReadFunctionName(function, &name));
  place.function = listing.Intern(name);
  const Role role = RoleOf(name);
  const Crc32c scope = ChecksumOfFunctionName(name);
  if (role == Role::kModel) TP_TRY(AddFunctionEnds(function, scope, listing));
  return function.Each(tf::FunctionDef::kNodeDefFieldNumber, [&](MessageView node) {
    return ListNode(node, role, scope, place, listing);
  });
}

Status ReadMetaInfo(MessageView info, Listing& listing) {
  MetaGraph& meta_graph = listing.meta_graphs.back();
  TP_TRY(info.Each(MetaInfo::kTagsFieldNumber, [&](MessageView tag) -> Status {
    TP_TRY(listing.CountSignatureParts(1));
    return tag.AsText(&meta_graph.tags.emplace_back());
  }));
  return info.Text(MetaInfo::kTensorflowVersionFieldNumber, &meta_graph.version);
}

}  // namespace

Status ListGraph(MessageView graph, Row place, Listing& listing) {
  const auto each_function = [&](const auto& visit) {
    return graph.Each(tf::GraphDef::kLibraryFieldNumber, [&](MessageView library) {
      return library.Each(tf::FunctionDefLibrary::kFunctionFieldNumber, visit);
    });
  };
  // In a TF2 SavedModel the main graph only binds variables to the functions, which do the work.
  Role role = Role::kModel;
  TP_TRY(each_function([&](MessageView function) -> Status {
    std::string name;
    TP_TRY(ReadFunctionName(function, &name));
    if (RoleOf(name) == Role::kPlumbing) role = Role::kPlumbing;
    return {};
  }));
  TP_TRY(graph.Each(tf::GraphDef::kNodeFieldNumber,
                    [&](MessageView node) { return ListNode(node, role, {}, place, listing); }));
  return each_function(
      [&](MessageView function) { return ListFunction(function, place, listing); });
}

Status ListConstantsOfMetaGraph(MessageView meta_graph, Row place, Listing& listing) {
  return meta_graph.Each(tf::MetaGraphDef::kGraphDefFieldNumber,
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
  place.meta_graph = listing.meta_graphs.size();
  TP_TRY(ListConstantsOfMetaGraph(meta_graph, place, listing));
  TP_TRY(AddCollections(meta_graph, listing));
  TP_TRY(AddTrainableFlags(meta_graph, listing));
  NamedRanges definitions;
  TP_TRY(meta_graph.ReadMap(tf::MetaGraphDef::kSignatureDefFieldNumber, &definitions));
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
  return meta_graph.Each(tf::MetaGraphDef::kMetaInfoDefFieldNumber,
                         [&](MessageView info) { return ReadMetaInfo(info, listing); });
}

Status ListSavedModel(MessageView model, Row place, Listing& listing) {
  TP_TRY(model.Each(tf::SavedModel::kMetaGraphsFieldNumber, [&](MessageView meta_graph) {
    return ListMetaGraph(meta_graph, place, listing);
  }));
  if (!listing.meta_graphs.empty()) return {};
  return Fail(Code::kTruncated, "expected a meta graph, found none in its {}",
              {Plural(model.range().size, "byte")});
}

}  // namespace tensorproto

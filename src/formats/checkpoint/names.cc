#include "formats/checkpoint/names.h"

#include <utility>

#include "core/wire/message.h"
#include "listing/limits.h"
#include "tensorflow/checkpoint.pb.h"

namespace tensorproto {
namespace {

using Graph = tensorflow::TrackableObjectGraph;
using Node = Graph::TrackableObject;

// A graph may have very many nodes, so only one attribute or slot at a time is brought into the
// heap.
Status ParsePart(MessageView part, const char* what, google::protobuf::MessageLite* message) {
  constexpr uint64_t kMaxPartBytes = 3 * kMaxNameBytes;
  if (part.range().size > kMaxPartBytes)
    return Fail(Code::kLimitExceeded, "a {} is past the limit of {} bytes", {what, kMaxPartBytes});
  return ParseMessage(part.reader(), part.range(), what, message);
}

class Names {
 public:
  explicit Names(ObjectGraph* objects) : objects_(objects) {}

  Status ReadNode(MessageView node) {
    Alias variable;
    TP_TRY(node.Each(Node::kAttributesFieldNumber, [&](MessageView stored) -> Status {
      Node::SerializedTensor attribute;
      TP_TRY(ParsePart(stored, "SerializedTensor", &attribute));
      if (attribute.name() == "VARIABLE_VALUE")
        variable = {attribute.checkpoint_key(), attribute.full_name()};
      return {};
    }));
    TP_TRY(node.Each(Node::kChildrenFieldNumber,
                     [&](MessageView child) { return ReadReference(child); }));
    TP_TRY(Spend(variable.key.size() + variable.name.size()));
    objects_->keys.push_back(variable.key);
    variables_.push_back(std::move(variable));
    return {};
  }

  // An optimizer's slot is named after the variable that it belongs to.
  Status ReadSlot(MessageView stored) {
    Node::SlotVariableReference slot;
    TP_TRY(ParsePart(stored, "SlotVariableReference", &slot));
    const auto original = static_cast<size_t>(slot.original_variable_node_id());
    const auto own = static_cast<size_t>(slot.slot_variable_node_id());
    if (original >= variables_.size() || own >= variables_.size()) {
      return Fail(Code::kMalformed, "expected a slot of one of the {}, found another",
                  {Plural(variables_.size(), "object")});
    }
    if (variables_[original].name.empty()) return {};
    return Add({variables_[own].key, variables_[original].name + "/" + slot.slot_name()});
  }

  Status AddOwnNames() {
    for (Alias& variable : variables_) TP_TRY(Add(std::move(variable)));
    return {};
  }

 private:
  Status ReadReference(MessageView stored) {
    uint64_t object = 0;
    std::string name;
    TP_TRY(stored.Varint(Node::ObjectReference::kNodeIdFieldNumber, &object));
    TP_TRY(stored.Text(Node::ObjectReference::kLocalNameFieldNumber, &name));
    TP_TRY(Spend(name.size()));
    objects_->references.push_back(
        {static_cast<uint32_t>(variables_.size()), static_cast<uint32_t>(object), std::move(name)});
    return {};
  }

  Status Add(Alias alias) {
    if (alias.key.empty() || alias.name.empty()) return {};
    TP_TRY(Spend(alias.key.size() + alias.name.size()));
    objects_->aliases.push_back(std::move(alias));
    return {};
  }

  Status Spend(size_t text_bytes) {
    spent_ += sizeof(Alias) + text_bytes;
    if (spent_ <= kMaxTextBytes) return {};
    return Fail(Code::kLimitExceeded, "its names are past the limit of {} bytes", {kMaxTextBytes});
  }

  ObjectGraph* objects_;
  std::vector<Alias> variables_;  // One for each node; empty if that is no variable.
  uint64_t spent_ = 0;
};

}  // namespace

Status ReadObjectGraph(MessageView graph, ObjectGraph* objects) {
  Names names(objects);
  TP_TRY(
      graph.Each(Graph::kNodesFieldNumber, [&](MessageView node) { return names.ReadNode(node); }));
  TP_TRY(graph.Each(Graph::kNodesFieldNumber, [&](MessageView node) {
    return node.Each(Node::kSlotVariablesFieldNumber,
                     [&](MessageView slot) { return names.ReadSlot(slot); });
  }));
  return names.AddOwnNames();
}

}  // namespace tensorproto
